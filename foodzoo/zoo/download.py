"""Getting a backbone from the Hugging Face hub, or from the mirror in FOODZOO_REPO."""

import json
import os
import re
from itertools import groupby
from pathlib import Path

import numpy as np
import requests
from tqdm import tqdm

from foodzoo.errors import WeightsError
from foodzoo.runtime import log
from foodzoo.zoo import convert
from foodzoo.zoo.config import Backbone
from foodzoo.zoo.tensors import Tensors, read_tensors, write_tensors

TIMEOUT_SECONDS = 30


def _stream(url: str, target: Path, size: int, start: int | None = None) -> Path:
    """Save `size` bytes of `url`: all of it, or a range from `start`."""
    headers = {} if start is None else {"Range": f"bytes={start}-{start + size - 1}"}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if response.status_code != (200 if start is None else 206):
            raise WeightsError(f"the server answered {response.status_code} {response.reason}")
        with target.open("wb") as file, tqdm(total=size, unit="B", unit_scale=True, delay=2, disable=None) as bar:
            for block in response.iter_content(1 << 20):
                bar.update(file.write(block))
                if file.tell() > size:
                    break
    if target.stat().st_size != size:
        raise WeightsError(f"the server sent something other than the {size} bytes expected")
    return target


def read_ranges(url: str, pattern: str, scratch: Path) -> Tensors:
    """The float32 tensors of a remote safetensors file whose names match, without the rest of the file."""
    length = int.from_bytes(_stream(url, scratch / "length", 8, 0).read_bytes(), "little")
    header = json.loads(_stream(url, scratch / "header", length, 8).read_bytes())
    header.pop("__metadata__", None)
    in_file_order = sorted(header, key=lambda name: header[name]["data_offsets"])
    tensors = {}
    for wanted, neighbours in groupby(in_file_order, lambda name: bool(re.match(pattern, name))):
        if wanted:  # one request for each unbroken run of tensors
            offsets = {name: header[name]["data_offsets"] for name in neighbours}
            first, last = min(offsets.values())[0], max(offsets.values())[1]
            span = np.memmap(_stream(url, scratch / f"from-{first}", last - first, 8 + length + first), np.float32, "r")
            for name, (start, end) in offsets.items():
                tensors[name] = span[(start - first) // 4 : (end - first) // 4].reshape(header[name]["shape"])
    return tensors


def _from_hub(backbone: Backbone, scratch: Path) -> Path:
    import huggingface_hub as hub
    from huggingface_hub import constants

    target = scratch / backbone.file
    where = (backbone.repo, backbone.filename)
    if constants.HF_HUB_OFFLINE:
        raise WeightsError("HF_HUB_OFFLINE is set")
    url = hub.hf_hub_url(*where, revision=backbone.revision)
    # The hub's client retries a dead network for minutes; one bounded request finds that out first.
    requests.head(url, timeout=TIMEOUT_SECONDS).raise_for_status()
    if backbone.only:
        tensors = read_ranges(url, backbone.only, scratch)
    else:
        original = Path(hub.hf_hub_download(*where, revision=backbone.revision, local_dir=scratch / "hub"))
        if not backbone.convert:
            return original.replace(target)
        tensors = read_tensors(original)
    write_tensors(target, convert.CONVERTERS[str(backbone.convert)](tensors))
    return target


def download(backbone: Backbone, scratch: Path) -> Path:
    """Make the backbone's file inside the empty folder `scratch`."""
    mirror = os.environ.get("FOODZOO_REPO")
    log.info("downloading %s (%.0f MB), once", backbone.name, backbone.bytes / 1e6)
    try:
        if mirror:
            return _stream(f"{mirror.rstrip('/')}/{backbone.file}", scratch / backbone.file, backbone.bytes)
        return _from_hub(backbone, scratch)
    except requests.RequestException as error:  # its text is a page long, and may hold a mirror's password
        status = getattr(error.response, "status_code", None)
        raise WeightsError(
            f"the server answered {status}" if status else f"no answer ({type(error).__name__})"
        ) from error
    except (WeightsError, OSError):
        raise
    except Exception as error:  # the hub's client, and a converter given the wrong file, raise many types
        raise WeightsError(f"{type(error).__name__}: {' '.join(str(error).split())}") from error
