"""Writing model folders: `model.yaml` beside a weights file that has its hash in its name."""

from dataclasses import replace
from pathlib import Path

from foodzoo.zoo.config import ModelConfig, Weights
from foodzoo.zoo.tensors import Tensors, compact, sha256, write_tensors


def write_hashed(tensors: Tensors, folder: Path, name: str) -> Weights:
    unnamed = folder / f".{name}.safetensors"
    write_tensors(unnamed, tensors)
    digest = sha256(unnamed)
    return Weights(unnamed.replace(folder / f"{name}-{digest[:12]}.safetensors").name, digest)


def remove_outdated(folder: Path, name: str, current: Weights) -> None:
    for file in folder.glob(f"{name}-{'[0-9a-f]' * 12}.safetensors"):
        if file.name != current.file:
            file.unlink()


def write_model(config: ModelConfig, tensors: Tensors, folder: Path, storage: str) -> ModelConfig:
    """Store `tensors` on top of the sources that `config.weights` already lists."""
    entry = write_hashed(compact(tensors, storage), folder, config.name)
    config = replace(config, weights=[*(config.weights or []), entry], folder=folder)
    config.save(folder)
    remove_outdated(folder, config.name, entry)  # last, so that a kill leaves a folder that loads
    return config
