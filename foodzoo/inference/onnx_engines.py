"""The engines that run exported graphs: ONNX Runtime and OpenVINO."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from foodzoo import __version__, runtime
from foodzoo.errors import UsageError
from foodzoo.files import replacing
from foodzoo.inference import int8
from foodzoo.inference.engines import Compiled, Engine, Runner
from foodzoo.inference.graphs import INPUT, ROUNDED, Traced, bodies, trace
from foodzoo.runtime import Context, Tensor, mx, optional
from foodzoo.zoo.parameters import parameters
from foodzoo.zoo.store import cache_root

Session = Callable[[np.ndarray], list[np.ndarray]]
#: Dense layers to run in int8, by the name of their weight: (the peak of each row, the range of the input).
Quantized = dict[str, tuple[np.ndarray, Sequence[float]]]


class OnnxEngine(Engine):
    """Runs each member's exported graph, which is kept in the cache."""

    may_round = False

    def open(self, model: Path | bytes, size: int, quantized: Quantized) -> Callable[[], Session]:
        """-> what makes the session of one lane."""
        raise NotImplementedError

    def _quantized(self, member: Any, stand_ins: dict[Any, Traced]) -> Quantized:
        layers = {}
        for part in self.int8_parts(member) if stand_ins else ():
            # A traced graph holds its block's own arrays, under names of its own.
            names = {id(array): name for name, array in stand_ins[part.body].params.items()}
            weights = parameters(int8.quantized_part(part))
            for name, limits in int8.dense_ranges(part).items():
                weight = weights[name].list_data()[0]
                layers[names[id(weight)]] = np.abs(weight.asnumpy()).max(1, keepdims=True) + 1e-12, limits
        return layers

    def compile(self, member: Any, images: Tensor) -> Compiled:
        stand_ins = bodies(member) if self.may_round and self.precision == "auto" else {}
        graph, size, quantized = trace(member, stand_ins), images.shape[1], self._quantized(member, stand_ins)
        path = cache_root(self.root) / "exports" / f"{graph.fingerprint()}-{size}-{__version__}.onnx"
        new_session = None
        with suppress(Exception):  # absent or damaged, for which each engine has its own errors
            new_session = self.open(path, size, quantized) if path.exists() else None
        if new_session is None:
            from foodzoo.inference.onnx_graph import to_onnx

            exported = to_onnx(graph, size).SerializeToString()
            with suppress(OSError), replacing(path) as scratch:  # the cache may be read-only or full
                scratch.write_bytes(exported)
            new_session = self.open(exported, size, quantized)

        def runner(ctx: Context) -> Runner:
            session = new_session()
            return lambda batch: [mx.nd.array(output, ctx) for output in session(batch.asnumpy())]

        return runner


class OnnxRuntimeEngine(OnnxEngine):
    name = "onnxruntime"
    takes_lanes = False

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

    def open(self, model: Path | bytes, size: int, quantized: Quantized) -> Callable[[], Session]:
        options = self.library.SessionOptions()
        options.intra_op_num_threads = runtime.thread_count()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # photos decode meanwhile
        cuda = [("CUDAExecutionProvider", {"device_id": self.gpu})] if self.on_gpu else []
        session = self.library.InferenceSession(model, options, providers=[*cuda, "CPUExecutionProvider"])
        if self.must_use_gpu and "CUDAExecutionProvider" not in session.get_providers():
            raise UsageError(f"ONNX Runtime can't use gpu:{self.gpu}")
        self.used.add("float32")
        return lambda: lambda batch: session.run(None, {INPUT: batch})


def import_openvino() -> Any:
    """OpenVINO without its model converter, whose import sends a telemetry event."""
    with runtime.hidden("openvino.tools.ovc"):
        return optional("openvino", extra="openvino")


def _quantize(node: Any, peak: np.ndarray, limits: Sequence[float]) -> None:
    """Mark a dense layer for int8: one scale for its input, with a level at zero, and one for each row of weights."""
    fake_quantize = import_openvino().opset13.fake_quantize
    step = (limits[1] - limits[0]) / 255
    low = round(limits[0] / step) * step
    spans = np.array([low, low + 255 * step], np.float32), np.stack([-peak, peak])
    for place, (span, levels) in enumerate(zip(spans, (256, 255), strict=True)):
        rounded = fake_quantize(node.input_value(place), *span, *span, levels)
        node.input(place).replace_source_output(rounded.output(0))


def _queued(compiled: Any) -> Session:
    queue = import_openvino().AsyncInferQueue(compiled)
    queue.set_callback(lambda request, outputs: outputs.extend(t.data.copy() for t in request.output_tensors))

    def run(batch: np.ndarray) -> list[np.ndarray]:
        rows: list[list[np.ndarray]] = [[] for _ in batch]
        for photo, outputs in zip(batch, rows, strict=True):
            queue.start_async(photo[None], outputs)
        queue.wait_all()
        return [np.concatenate(column) for column in zip(*rows, strict=True)]

    return run


class OpenVinoEngine(OnnxEngine):
    name = "openvino"
    may_round = splits_batches = True

    def open(self, model: Path | bytes, size: int, quantized: Quantized) -> Callable[[], Session]:
        core = import_openvino().Core()
        graph = core.read_model(model)
        graph.reshape([1, size, size, 3])
        for node in graph.get_ops():
            if not node.friendly_name.startswith(ROUNDED):
                node.get_rt_info()["precise_0"] = ""
            layer = node.friendly_name.rpartition(".")[0]
            if node.get_type_name() == "MatMul" and f"{layer}.weight" in quantized:
                _quantize(node, *quantized[f"{layer}.weight"])
                self.used.add("int8")
        settings: dict[str, Any] = {"INFERENCE_NUM_THREADS": runtime.thread_count(), "ENABLE_CPU_PINNING": False}
        # One photo for each core at a time is quicker than all cores on one photo.
        settings["NUM_STREAMS"] = runtime.thread_count()
        if self.precision == "float32":
            settings["INFERENCE_PRECISION_HINT"] = "f32"
        compiled = core.compile_model(graph, "CPU", settings)
        self.used.add(compiled.get_property("INFERENCE_PRECISION_HINT").get_type_name().replace("f", "float"))
        return lambda: _queued(compiled)
