"""Engines run a model's member graphs. Everything around those graphs is the same for all of them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from foodzoo import __version__, runtime
from foodzoo.errors import UsageError
from foodzoo.files import replacing
from foodzoo.inference import int8
from foodzoo.inference.graphs import INPUT, ROUNDED, Traced, bodies, trace
from foodzoo.runtime import Context, Tensor, mx, optional
from foodzoo.zoo.store import cache_root

Runner = Callable[[Tensor], list[Tensor]]


class Engine:
    """Call it with a member block and a batch. On the CPU, each member is compiled for one photo at a time.

    One shape keeps oneDNN's caches from growing, and no answer can depend on the rest of its batch.
    """

    name: str
    #: Photos that the predictor hands over at once, for each device.
    batch = 8
    #: Whether the runner spreads a batch over the cores itself.
    splits_batches = False
    precisions: tuple[str, ...] = ("auto", "float32")

    def __init__(self, precision: str, ctx: list[Context], root: str | Path | None) -> None:
        if precision not in self.precisions:
            raise UsageError(f"this engine and device can't run {precision}; they run {', '.join(self.precisions)}")
        self.precision, self.ctx, self.root = precision, ctx, root
        #: The precisions that have really run.
        self.used: set[str] = set()
        self.on_gpu = ctx[0].device_type == "gpu"
        self._runners: dict[tuple[Any, Context], Runner] = {}

    def compile(self, member: Any, images: Tensor) -> Runner:
        raise NotImplementedError

    def __call__(self, member: Any, images: Tensor) -> Any:
        key = (member, images.context)
        if key not in self._runners:
            self._runners[key] = self.compile(member, images)
        parts = (
            [images] if self.on_gpu or self.splits_batches else [images[row : row + 1] for row in range(len(images))]
        )
        results = [self._runners[key](part.astype("float32", copy=False)) for part in parts]
        outputs = [mx.nd.concat(*column, dim=0) for column in zip(*results, strict=True)]
        return outputs if len(outputs) > 1 else outputs[0]


class MXNetEngine(Engine):
    name = "mxnet"

    def __init__(self, precision: str, ctx: list[Context], root: str | Path | None) -> None:
        if ctx[0].device_type == "gpu":
            self.precisions += ("float16",)
        elif runtime.has_vnni():
            self.precisions += ("int8",)
        super().__init__(precision, ctx, root)

    def compile(self, member: Any, images: Tensor) -> Runner:
        if self.on_gpu:
            self.used.add("float16" if self.precision == "float16" else "float32")
            graph = half_precision(member) if self.precision == "float16" else trace(member)
            return graph.compiled(images.context, static=False)
        parts = int8.calibrated_parts(member) if "int8" in self.precisions and self.precision != "float32" else []
        parts = [part for part in parts if self.precision == "int8" or part.config.int8.get("default")]
        self.used.add("int8" if parts else "float32")
        graph = trace(
            member, {int8.quantized_part(part): int8.quantized_body(part, f"int8_{n}.") for n, part in enumerate(parts)}
        )
        return Traced(graph.symbol.get_backend_symbol("MKLDNN"), graph.params).compiled(images.context)


def half_precision(member: Any) -> Traced:
    """The member with its bodies in mixed precision."""
    from mxnet.contrib import amp

    graphs = bodies(member)
    for graph in graphs.values():
        graph.symbol = amp.convert_symbol(graph.symbol, "float16", data_names=[INPUT]).astype("float32")
    return trace(member, graphs)


class OnnxEngine(Engine):
    """Runs each member's exported graph, which is kept in the cache."""

    may_round = False

    def open(self, model: Path | bytes, size: int) -> Callable[[Any], list[Any]]:
        raise NotImplementedError

    def compile(self, member: Any, images: Tensor) -> Runner:
        graph = trace(member, bodies(member) if self.may_round and self.precision == "auto" else None)
        size = images.shape[1]
        path = cache_root(self.root) / "exports" / f"{graph.fingerprint()}-{size}-{__version__}.onnx"
        session = None
        with suppress(Exception):  # absent or damaged, for which each engine has its own errors
            session = self.open(path, size) if path.exists() else None
        if session is None:
            from foodzoo.inference.onnx_graph import to_onnx

            exported = to_onnx(graph, size).SerializeToString()
            with suppress(OSError), replacing(path) as scratch:  # the cache may be read-only or full
                scratch.write_bytes(exported)
            session = self.open(exported, size)
        return lambda batch: [mx.nd.array(output) for output in session(batch.asnumpy())]


class OnnxRuntimeEngine(OnnxEngine):
    name = "onnxruntime"

    def __init__(self, precision: str, ctx: list[Context], root: str | Path | None, device: str | None = None) -> None:
        super().__init__(precision, ctx, root)
        self.library = optional("onnxruntime", extra="onnx")
        self.library.disable_telemetry_events()
        has_cuda = "CUDAExecutionProvider" in self.library.get_available_providers()
        self.must_use_gpu = bool(device and device.startswith("gpu"))
        if self.must_use_gpu and not has_cuda:
            raise UsageError("this ONNX Runtime has no CUDA; install onnxruntime-gpu in place of onnxruntime")
        self.on_gpu = self.must_use_gpu or (has_cuda and device is None)
        self.gpu = (device or "").partition(":")[2] or "0"

    def open(self, model: Path | bytes, size: int) -> Callable[[Any], list[Any]]:
        options = self.library.SessionOptions()
        options.intra_op_num_threads = runtime.thread_count()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # photos decode meanwhile
        cuda = [("CUDAExecutionProvider", {"device_id": self.gpu})] if self.on_gpu else []
        session = self.library.InferenceSession(model, options, providers=[*cuda, "CPUExecutionProvider"])
        if self.must_use_gpu and "CUDAExecutionProvider" not in session.get_providers():
            raise UsageError(f"ONNX Runtime can't use gpu:{self.gpu}")
        self.used.add("float32")
        return lambda batch: session.run(None, {INPUT: batch})


def import_openvino() -> Any:
    """OpenVINO without its model converter, whose import sends a telemetry event."""
    with runtime.hidden("openvino.tools.ovc"):
        return optional("openvino", extra="openvino")


class OpenVinoEngine(OnnxEngine):
    name = "openvino"
    may_round = splits_batches = True
    batch = 32

    def open(self, model: Path | bytes, size: int) -> Callable[[Any], list[Any]]:
        library = import_openvino()
        core = library.Core()
        graph = core.read_model(model)
        graph.reshape([1, size, size, 3])
        for node in graph.get_ops():
            if not node.friendly_name.startswith(ROUNDED):
                node.get_rt_info()["precise_0"] = ""
        settings: dict[str, Any] = {"INFERENCE_NUM_THREADS": runtime.thread_count(), "ENABLE_CPU_PINNING": False}
        # One photo for each core at a time is quicker than all cores on one photo.
        settings["NUM_STREAMS"] = min(runtime.thread_count(), self.batch)
        if self.precision == "float32":
            settings["INFERENCE_PRECISION_HINT"] = "f32"
        compiled = core.compile_model(graph, "CPU", settings)
        self.used.add(compiled.get_property("INFERENCE_PRECISION_HINT").get_type_name().replace("f", "float"))
        queue = library.AsyncInferQueue(compiled)
        queue.set_callback(lambda request, outputs: outputs.extend(t.data.copy() for t in request.output_tensors))

        def run(batch: np.ndarray) -> list[np.ndarray]:
            rows: list[list[np.ndarray]] = [[] for _ in batch]
            for photo, outputs in zip(batch, rows, strict=True):
                queue.start_async(photo[None], outputs)
            queue.wait_all()
            return [np.concatenate(column) for column in zip(*rows, strict=True)]

        return run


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
