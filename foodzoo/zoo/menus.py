"""Any list of dishes as a classifier's head: SigLIP 2's text embedding of each name."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import safetensors

from foodzoo.data.labels import TABLEWARE, label_key
from foodzoo.errors import WeightsError
from foodzoo.models.transformers import siglip_text
from foodzoo.runtime import mx
from foodzoo.zoo import store
from foodzoo.zoo.config import CONFIGS, SHIPPED, backbone, read_yaml
from foodzoo.zoo.parameters import load_into
from foodzoo.zoo.tensors import read_tensors, write_tensors

NAMER = "siglip2_b16_food101"
RECORD = CONFIGS / "menus" / "shipped.yaml"
PROMPT = "a photo of {}, a type of food."
OBJECT_PROMPT = "a photo of an empty {}."
TOKENS, BATCH = 64, 16


def prompt(name: str) -> str:
    key = label_key(name)
    return (OBJECT_PROMPT if key in TABLEWARE else PROMPT).format(key)


def encode(texts: Sequence[str], root: str | Path | None = None) -> np.ndarray:
    """Run the text tower -> (N, 768), each row of length 1."""
    import sentencepiece

    tokenizer = sentencepiece.SentencePieceProcessor(str(store.fetch(backbone("siglip2_tokenizer"), root)))
    tower = siglip_text()
    load_into(tower, read_tensors(store.fetch(backbone("siglip2_b16_text"), root)), [mx.cpu()])
    tower.hybridize()
    rows = []
    with safetensors.safe_open(store.fetch(backbone("siglip2_b16_tokens"), root), "numpy") as file:
        table = file.get_slice("tokens")
        for start in range(0, len(texts), BATCH):
            ids = [
                [*row[: TOKENS - 1], tokenizer.eos_id()] for row in tokenizer.encode(list(texts[start : start + BATCH]))
            ]
            ids = [row + [tokenizer.pad_id()] * (TOKENS - len(row)) for row in ids]
            embedded = np.stack([np.concatenate([table[token : token + 1] for token in row]) for row in ids])
            rows.append(tower(mx.nd.array(embedded)).asnumpy())
    return np.concatenate(rows)


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


def embeddings(names: Sequence[str], root: str | Path | None = None) -> np.ndarray:
    """-> (N, 768), from the package, else from the cache, else from the text tower."""
    record = read_yaml(RECORD)
    known = read_tensors(store.checked(SHIPPED / record["file"], record["sha256"]))
    texts = {text_key(prompt(name)): prompt(name) for name in names}
    files = {key: store.cache_root(root) / "menus" / f"{key}.safetensors" for key in texts if key not in known}
    for file in files.values():
        with suppress(WeightsError):
            known |= read_tensors(file)
    # A damaged row is unlikely to still have length 1.
    missing = [key for key in files if key not in known or not abs(np.linalg.norm(known[key]) - 1) < 1e-3]
    for key, row in zip(missing, encode([texts[key] for key in missing], root) if missing else [], strict=True):
        known[key] = row
        with suppress(OSError, safetensors.SafetensorError):  # the cache may be read-only or full
            write_tensors(files[key], {key: row})
    return np.stack([known[text_key(prompt(name))] for name in names])
