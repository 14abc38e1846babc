"""What is installed, what works, and the fix for each usual fault."""

import os
import platform
from importlib import metadata
from pathlib import Path

from foodzoo import __version__, runtime
from foodzoo.errors import FoodzooError
from foodzoo.zoo.config import backbones
from foodzoo.zoo.store import cache_root

PACKAGES = (
    "numpy",
    "gluoncv",
    "pillow",
    "pillow-heif",
    "onnx",
    "onnxruntime",
    "onnxruntime-gpu",
    "openvino",
    "distributed",
)
#: A piece of an import error, and its fix.
FIXES = {
    "libquadmath": "install libquadmath: `apt install libquadmath0`, or `dnf install libquadmath`",
    "libgomp": "install OpenMP: `apt install libgomp1`, or `dnf install libgomp`",
    "libGL.": "install libGL: `apt install libgl1`. Only GluonCV's own ImageNet downloads need it",
    "libcuda.so": "mxnet-cu112 needs NVIDIA's driver; install that, or reinstall foodzoo without FOODZOO_MXNET",
    "libcu": "a CUDA library is missing; reinstall foodzoo with FOODZOO_MXNET=cu112",
    "libnccl": "a CUDA library is missing; reinstall foodzoo with FOODZOO_MXNET=cu112",
    "distutils": "run `pip install setuptools`",
    "numpy": "MXNet needs numpy 1: run `pip install 'numpy<2'`",
    "No module named 'mxnet'": "run `pip install mxnet==1.9.1`",
}


def _version(package: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=package)), None)


def fix_for(error: BaseException) -> str:
    cause = str(error.__cause__ or error)
    return next((f"{cause}: {fix}" for sign, fix in FIXES.items() if sign in cause), cause)


def diagnose(root: Path | None = None) -> tuple[dict[str, object], list[str]]:
    """-> (facts, faults)."""
    cache, faults = cache_root(root), []
    facts: dict[str, object] = {
        "foodzoo": __version__,
        "python": f"{platform.python_version()} on {platform.platform()}",
    }
    facts |= {name: version for name in (*runtime.MXNET_BUILDS, *PACKAGES) if (version := _version(name))}
    facts["threads"] = runtime.thread_count()
    try:
        if not str(facts.get("numpy")).startswith("1."):
            raise FoodzooError(f"numpy is {facts.get('numpy')}")
        features = runtime.import_mxnet().runtime.Features()
        facts["mxnet build"] = ", ".join(
            name for name in ("CUDA", "CUDNN", "MKLDNN", "OPENMP") if features.is_enabled(name)
        )
        facts["int8"] = (
            "yes" if runtime.has_vnni() else "no: this processor has no AVX-512 VNNI, so models run in float32"
        )
        facts["usable GPUs"] = ", ".join(map(str, runtime.usable_gpus())) or "none"
        runtime.import_gluoncv()
    except FoodzooError as error:
        faults.append(fix_for(error))
    nearest = next(folder for folder in (cache.absolute(), *cache.absolute().parents) if folder.exists())
    facts["cache"] = f"{cache}{'' if os.access(nearest, os.W_OK) else ' (read-only)'}"
    facts["downloaded"] = (
        ", ".join(name for name, part in backbones().items() if (cache / part.file).exists()) or "nothing"
    )
    return facts, faults
