"""Engines run a model's member graphs. Everything around those graphs is the same for all of them."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from foodzoo import runtime
from foodzoo.errors import UsageError
from foodzoo.inference import int8
from foodzoo.inference.graphs import INPUT, Traced, bodies, trace
from foodzoo.runtime import Context, Tensor, mx

Runner = Callable[[Tensor], list[Tensor]]
#: Makes the runner of one lane.
Compiled = Callable[[Context], Runner]

# Tracing changes blocks for a moment, and lanes share them.
_compiling = threading.Lock()


class Engine:
    """Call it with a member block and a batch. On the CPU, each member is compiled for one photo at a time.

    One shape keeps oneDNN's caches from growing, and no answer can depend on the rest of its batch.
    """

    name: str
    #: Photos that the predictor hands to a lane at once.
    batch = 8
    #: Whether the runner spreads a batch over the cores itself.
    splits_batches = False
    #: Whether the predictor divides the processor into lanes.
    takes_lanes = True
    precisions: tuple[str, ...] = ("auto", "float32")

    def __init__(self, precision: str, ctx: list[Context], root: str | Path | None) -> None:
        if precision not in self.precisions:
            raise UsageError(f"this engine and device can't run {precision}; they run {', '.join(self.precisions)}")
        self.precision, self.ctx, self.root = precision, ctx, root
        #: The precisions that have really run.
        self.used: set[str] = set()
        self.on_gpu = ctx[0].device_type == "gpu"
        self._compiled: dict[Any, Compiled] = {}
        self._runners: dict[tuple[Any, Context], Runner] = {}

    def compile(self, member: Any, images: Tensor) -> Compiled:
        raise NotImplementedError

    def int8_parts(self, member: Any) -> list[Any]:
        """The models inside `member` whose bodies are to run in int8."""
        if self.precision == "float32" or not runtime.has_vnni():
            return []
        calibrated = int8.calibrated_parts(member)
        return [part for part in calibrated if self.precision == "int8" or part.config.int8.get("default")]

    def __call__(self, member: Any, images: Tensor) -> Any:
        key = (member, images.context)
        if key not in self._runners:
            with _compiling:
                if member not in self._compiled:
                    self._compiled[member] = self.compile(member, images)
                self._runners[key] = self._compiled[member](images.context)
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

    def compile(self, member: Any, images: Tensor) -> Compiled:
        if self.on_gpu:
            self.used.add("float16" if self.precision == "float16" else "float32")
            graph = half_precision(member) if self.precision == "float16" else trace(member)
            return partial(graph.compiled, static=False)
        parts = self.int8_parts(member)
        if parts:
            self.used.add("int8")
        if not parts or parts != int8.calibrated_parts(member):
            self.used.add("float32")
        quantized = {int8.quantized_part(part): int8.quantized_body(part, f"int8_{n}.") for n, part in enumerate(parts)}
        graph = trace(member, quantized, shape=(1, *images.shape[1:]))
        return Traced(graph.symbol.get_backend_symbol("MKLDNN"), graph.params).compiled


def half_precision(member: Any) -> Traced:
    """The member with its bodies in mixed precision."""
    from mxnet.contrib import amp

    graphs = bodies(member)
    for graph in graphs.values():
        graph.symbol = amp.convert_symbol(graph.symbol, "float16", data_names=[INPUT]).astype("float32")
    return trace(member, graphs)
