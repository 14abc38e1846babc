"""From an engine's name and the devices that a user named, to the engine."""

from pathlib import Path
from typing import Any

from foodzoo import runtime
from foodzoo.errors import UsageError
from foodzoo.inference.engines import Engine, MXNetEngine
from foodzoo.inference.onnx_engines import OnnxRuntimeEngine, OpenVinoEngine
from foodzoo.runtime import mx


def make_engine(name: str, precision: str = "auto", ctx: Any = None, root: str | Path | None = None) -> Engine:
    """`engine.ctx` is where the model and its batches belong."""
    if name == "mxnet":
        return MXNetEngine(precision, runtime.contexts(ctx), root)
    if name not in runtime.ENGINES:
        raise UsageError(f"unknown engine {name!r}; expected one of {', '.join(runtime.ENGINES)}")
    named = runtime.named_contexts(ctx)
    if len(named) > 1 or (name == "openvino" and named and named[0].device_type == "gpu"):
        raise UsageError(f"the {name} engine runs on one device{', the CPU' * (name == 'openvino')}")
    if name == "openvino":
        return OpenVinoEngine(precision, [mx.cpu()], root)
    device = f"{named[0].device_type}:{named[0].device_id}" if named else None
    return OnnxRuntimeEngine(precision, [mx.cpu()], root, device)
