"""Writing model folders: `model.yaml` beside a weights file that has its hash in its name."""

from dataclasses import replace
from pathlib import Path

from foodzoo.zoo.config import ModelConfig, Weights
from foodzoo.zoo.tensors import Tensors, compact, sha256, write_tensors


def write_model(config: ModelConfig, tensors: Tensors, folder: Path, storage: str) -> ModelConfig:
    """Store `tensors` on top of the sources that `config.weights` already lists."""
    unnamed = folder / f".{config.name}.safetensors"
    write_tensors(unnamed, compact(tensors, storage))
    digest = sha256(unnamed)
    file = unnamed.replace(folder / f"{config.name}-{digest[:12]}.safetensors")
    config = replace(config, weights=[*(config.weights or []), Weights(file.name, digest)], folder=folder)
    config.save(folder)
    for outdated in set(folder.glob(f"{config.name}-{'[0-9a-f]' * 12}.safetensors")) - {file}:
        outdated.unlink()
    return config
