"""int8 through oneDNN. Only a model's body is quantised; its preprocessing and heads stay in float."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from foodzoo.errors import UsageError
from foodzoo.inference.graphs import INPUT, Traced, renamed, trace_for_rounding
from foodzoo.models.base import Graph
from foodzoo.runtime import Tensor, mx

BACKEND = "MKLDNN_QUANTIZE"
SAMPLED_VALUES = 50_000


def calibrated_parts(block: Any) -> list[Any]:
    """The models in `block`, itself included, whose configs have int8 ranges."""
    found = []
    block.apply(lambda part: found.append(part) if hasattr(part, "config") and part.config.int8.get("ranges") else None)
    return found


def _plan(net: Any, keep_float: Sequence[str]) -> tuple[Traced, Any, list[str]]:
    """-> (the fused float body, its quantised symbol, the tensors of the former that need a range)."""
    body = trace_for_rounding(net.body)
    body.symbol = renamed(body.symbol.get_backend_symbol(BACKEND), {})
    nodes = [node for node in body.symbol.get_internals() if node.name not in body.params]
    excluded = [node.name for node in nodes if any(re.search(pattern, node.name) for pattern in keep_float)]
    excluded += [node.name for node in nodes if node.attr("dim") == "0"]  # MXNet would skip these too, noisily
    symbol, needed = mx.contrib.quantization._quantize_symbol(
        body.symbol,
        mx.cpu(),
        excluded_symbols=excluded,
        excluded_operators=["elemwise_add", "elemwise_mul", "_sg_mkldnn_selfatt_qk", "_sg_mkldnn_selfatt_valatt"],
        offline_params=list(body.params),
        quantized_dtype="auto",
        quantize_granularity="channel-wise",
    )
    return body, symbol, needed


def quantized_body(net: Any, prefix: str) -> Traced:
    """`net.body` in int8, with `prefix` before the names of its parameters."""
    settings = net.config.int8
    body, symbol, needed = _plan(net, settings.get("keep_float", []))
    ranges: Mapping[str, Sequence[float]] = settings["ranges"]
    if set(needed) - set(ranges):
        raise UsageError(f"the int8 ranges of {net.config.name} are for another graph; use --precision float32")
    quantization = mx.contrib.quantization
    symbol = quantization._calibrate_quantized_sym(symbol, ranges)
    params = quantization._quantize_params(symbol, body.params, ranges) | body.params
    symbol = symbol.get_backend_symbol(BACKEND)
    names = {name: prefix + name for name in params}
    return Traced(renamed(symbol, names, prefix), {names[name]: value for name, value in params.items()})


def _best_limit(values: np.ndarray, peak: float) -> float:
    """The clipping limit with the least squared error. The peak itself wastes the levels on outliers."""
    levels = 127 if values.min() < 0 else 255
    limits = max(peak, 1e-6) * np.geomspace(1, 0.05, 24)
    steps = (limits / levels).astype(np.float32)
    errors = [np.square(np.rint(values / step).clip(-levels, levels) * step - values).sum() for step in steps]
    return float(limits[np.argmin(errors)])


def calibrate(net: Any, batches: Iterable[Tensor], keep_float: Sequence[str], clip: bool) -> dict[str, list[float]]:
    """The range of each quantised tensor of `net.body`, over same-sized batches of photos."""
    body, _, needed = _plan(net, keep_float)
    internals = body.symbol.get_internals()
    probe = Traced(mx.sym.Group([internals[name] for name in needed if name != INPUT]), body.params).compiled(mx.cpu())
    names = [INPUT, *(name for name in needed if name != INPUT)]
    preprocess, rng = Graph(net.preprocess), np.random.default_rng(0)
    samples: dict[str, list[np.ndarray]] = {name: [] for name in names}
    peaks = dict.fromkeys(names, 0.0)
    for batch in batches:
        x = preprocess(batch)
        for name, output in zip(names, [x, *probe(x)], strict=True):
            values = output.asnumpy().ravel()
            samples[name].append(values[rng.integers(len(values), size=SAMPLED_VALUES)])
            peaks[name] = max(peaks[name], float(np.abs(values).max()))
    ranges = {}
    for name in needed:
        values = np.concatenate(samples[name])
        limit = float(f"{_best_limit(values, peaks[name]) if clip else peaks[name]:.4g}")
        ranges[name] = [-limit if values.min() < 0 else 0.0, limit]
    return ranges
