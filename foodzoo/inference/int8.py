"""int8 through oneDNN. Only a model's body is quantised; its preprocessing and heads stay in float."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from foodzoo.errors import UsageError
from foodzoo.inference.bfloat16 import halved_dense_layers
from foodzoo.inference.graphs import INPUT, Traced, renamed, trace_for_rounding
from foodzoo.models.base import Graph
from foodzoo.runtime import Tensor, has_bfloat16, mx

BACKEND = "MKLDNN_QUANTIZE"


def calibrated_parts(block: Any) -> list[Any]:
    """The models in `block`, itself included, whose configs have int8 ranges."""
    found = []
    block.apply(lambda part: found.append(part) if hasattr(part, "config") and part.config.int8.get("ranges") else None)
    return found


def choices(settings: Mapping[str, Any]) -> dict[str, Any]:
    """What a person wrote in an int8 record. The rest is measured, and new weights outdate it."""
    return {key: settings[key] for key in ("keep_float", "bfloat16") if key in settings}


def quantized_part(net: Any) -> Any:
    """Of a transformer's body only the encoder, which is nearly all of its work."""
    return net.body._children.get("encoder", net.body)


def _stays_float(layer: str, keep_float: Sequence[str]) -> bool:
    return any(re.search(pattern, layer) for pattern in keep_float)


def _plan(net: Any, keep_float: Sequence[str]) -> tuple[Traced, Any, list[str]]:
    """-> (the fused float body, its quantised symbol, the tensors of the former that need a range)."""
    body = trace_for_rounding(quantized_part(net))
    body.symbol = renamed(body.symbol.get_backend_symbol(BACKEND), {})
    nodes = [node for node in body.symbol.get_internals() if node.name not in body.params]
    excluded = [node.name for node in nodes if _stays_float(node.name, keep_float)]
    excluded += [node.name for node in nodes if node.attr("global_pool") == "True"]  # means are far below the peak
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


def dense_ranges(net: Any) -> dict[str, Sequence[float]]:
    """For other engines: the range of the input of each quantised dense layer, by the name of its weight."""
    settings = net.config.int8
    nodes = json.loads(_plan(net, settings.get("keep_float", []))[0].symbol.tojson())["nodes"]
    found = {}
    for node in nodes:
        if node["op"].endswith("fully_connected") and not _stays_float(node["name"], settings.get("keep_float", [])):
            source, weight = (nodes[entry[0]]["name"] for entry in node["inputs"][:2])
            found[weight] = settings["ranges"].get(f"{source}_output")
    return {weight: limits for weight, limits in found.items() if limits}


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
    graph = Traced(renamed(symbol, names, prefix), {names[name]: value for name, value in params.items()})
    return halved_dense_layers(graph) if settings.get("bfloat16") and has_bfloat16() else graph


def calibrate(net: Any, batches: Iterable[Tensor], keep_float: Sequence[str]) -> dict[str, list[float]]:
    """The range of each quantised tensor of `net.body`, over same-sized batches of photos."""
    body, _, needed = _plan(net, keep_float)
    internals = body.symbol.get_internals()
    probe = Traced(mx.sym.Group([internals[name] for name in needed if name != INPUT]), body.params).compiled(mx.cpu())
    names = [INPUT, *(name for name in needed if name != INPUT)]
    preprocess = Graph(net.preprocess)
    lows, highs = dict.fromkeys(names, 0.0), dict.fromkeys(names, 0.0)
    for batch in batches:
        x = preprocess(batch)
        x = x if quantized_part(net) is net.body else net.body["embed"](x)
        for name, output in zip(names, [x, *probe(x)], strict=True):
            values = output.asnumpy()
            lows[name], highs[name] = min(lows[name], float(values.min())), max(highs[name], float(values.max()))
    return {name: [float(f"{limit:.4g}") for limit in (lows[name], highs[name])] for name in needed}
