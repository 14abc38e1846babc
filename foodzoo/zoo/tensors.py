"""Weight files: safetensors, which hold no code, with large tensors as per-channel int8 or float16."""

import hashlib
from pathlib import Path
from typing import TypeAlias

import numpy as np
import safetensors
import safetensors.numpy

from foodzoo.errors import WeightsError
from foodzoo.files import replacing

Tensors: TypeAlias = dict[str, np.ndarray]

SCALE = ":scale"
# Smaller tensors cost little, and the first layers, which are small, suffer most from rounding.
SMALLEST_COMPACTED = 16384


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def compact(tensors: Tensors, storage: str) -> Tensors:
    """Shrink the large tensors to `storage`: int8, float16 or float32."""
    stored = {}
    for name, tensor in tensors.items():
        if tensor.size < SMALLEST_COMPACTED:
            stored[name] = tensor
        elif storage == "int8":
            peak = np.abs(tensor).max(axis=tuple(range(1, tensor.ndim)), keepdims=True)
            stored[name + SCALE] = (np.maximum(peak, 1e-20) / 127).astype(np.float32)
            stored[name] = np.rint(tensor / stored[name + SCALE]).astype(np.int8)
        else:
            stored[name] = tensor.astype(storage)
    return stored


def write_tensors(path: Path, tensors: Tensors) -> None:
    with replacing(path) as scratch:
        scratch.touch()
        mode = scratch.stat().st_mode  # safetensors makes files that only their owner can read
        safetensors.numpy.save_file({name: np.ascontiguousarray(t) for name, t in tensors.items()}, scratch)
        scratch.chmod(mode)


def read_tensors(path: Path) -> Tensors:
    """Every tensor of a file, as float32."""
    try:
        stored = safetensors.numpy.load_file(path)
    except (OSError, TypeError, safetensors.SafetensorError) as error:
        raise WeightsError(f"{path} is not a readable weights file: {error}") from error
    return {
        name: tensor * stored[name + SCALE] if name + SCALE in stored else tensor.astype(np.float32, copy=False)
        for name, tensor in stored.items()
        if not name.endswith(SCALE)
    }


def under(prefix: str, tensors: Tensors) -> Tensors:
    return {prefix + name: tensor for name, tensor in tensors.items()}
