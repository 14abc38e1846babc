"""Pretrained models that find and name the food in photos."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from foodzoo import runtime
from foodzoo.errors import FoodzooError, PhotoError, UsageError, WeightsError

if TYPE_CHECKING:
    from foodzoo.inference.predictor import Predictor, load_batch, predict
    from foodzoo.inference.results import Result
    from foodzoo.zoo.config import get_model_list
    from foodzoo.zoo.registry import get_model

__version__ = "0.1.0"
__all__ = [
    "FoodzooError",
    "PhotoError",
    "Predictor",
    "Result",
    "UsageError",
    "WeightsError",
    "get_model",
    "get_model_list",
    "load_batch",
    "predict",
]

# Imported on first use, because most of them bring in MXNet, which takes seconds.
_HOMES = {
    "Predictor": "inference.predictor",
    "Result": "inference.results",
    "get_model": "zoo.registry",
    "get_model_list": "zoo.config",
    "load_batch": "inference.predictor",
    "predict": "inference.predictor",
}

runtime.prepare_process()


def __getattr__(name: str) -> Any:
    if name == "functional":
        return import_module("foodzoo.functional")
    if name in _HOMES:
        return getattr(import_module(f"foodzoo.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'foodzoo' has no attribute {name!r}")
