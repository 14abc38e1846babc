"""A Gluon block as a symbol and its parameters, under names that are the same in every process."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from foodzoo.models.transformers import MLP
from foodzoo.runtime import Context, Tensor, mx
from foodzoo.zoo.parameters import parameters

INPUT = "images"
ROUNDED = "rounded"


@dataclass
class Traced:
    symbol: Any
    params: dict[str, Tensor]

    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.symbol.tojson().encode())
        for name in sorted(self.params):
            digest.update(self.params[name].asnumpy())
        return digest.hexdigest()[:24]

    def compiled(self, ctx: Context, static: bool = True) -> Callable[[Tensor], list[Tensor]]:
        """A function of a batch. A static one is quicker, and must always be given the same shape."""
        names = self.symbol.list_inputs()
        place = names.index(INPUT)
        flags = {"static_alloc": static, "static_shape": static, "data_indices": [place]}
        flags["param_indices"] = [index for index in range(len(names)) if index != place]
        operator = mx.nd.CachedOp(self.symbol, list(flags.items()))
        values = [self.params[name].as_in_context(ctx) for name in names if name != INPUT]

        def run(images: Tensor) -> list[Tensor]:
            outputs = operator(*values[:place], images, *values[place:])
            return outputs if isinstance(outputs, list) else [outputs]

        return run


def renamed(symbol: Any, variables: Mapping[str, str], prefix: str = "") -> Any:
    """Rename `variables`, and name each operator after its weight or else its place in the graph."""
    graph = json.loads(symbol.tojson(remove_amp_cast=False))
    nodes = graph["nodes"]
    for place, node in enumerate(nodes):
        if node["op"] == "null":
            node["name"] = variables.get(node["name"], node["name"])
            node.get("attrs", {}).pop("__init__", None)  # a constant's holds a memory address
            continue
        inputs = [nodes[source[0]] for source in node["inputs"]]
        layers = [
            i["name"].removesuffix("weight") for i in inputs if i["op"] == "null" and i["name"].endswith(".weight")
        ]
        own = f"{ROUNDED}." if node["name"].startswith(ROUNDED) else prefix
        node["name"] = f"{layers[0] if layers else own}op{place}_"
    return mx.sym.load_json(json.dumps(graph))


def trace_for_rounding(body: Any, prefix: str = "") -> Traced:
    """The graph of a body that will run in 8 or 16 bits."""
    with patch.object(MLP, "exact", False):
        return trace(body, prefix=prefix)


def bodies(block: Any) -> dict[Any, Traced]:
    """Stand-ins for every body in `block`, whose nodes' names start with `ROUNDED`.

    Only bodies may lose precision: pixel counts, places and box corners don't fit 16 bits.
    """
    found: list[Any] = []
    block.apply(lambda part: found.append(part.body) if hasattr(part, "body") else None)
    return {body: trace_for_rounding(body, f"{ROUNDED}{number}.") for number, body in enumerate(found)}


def trace(
    block: Any, stand_ins: Mapping[Any, Traced] | None = None, prefix: str = "", shape: tuple[int, ...] | None = None
) -> Traced:
    """The graph of `block`. Each key of `stand_ins` is a block inside it that is replaced by that graph.

    A graph that is told its input's `shape` takes no other, and can use quicker operators.
    """
    stand_ins = stand_ins or {}
    try:
        for inner, stand_in in stand_ins.items():
            vars(inner)["forward"] = lambda x, symbol=stand_in.symbol: symbol(**{INPUT: x})
        outputs = block(mx.sym.var(INPUT, shape=shape))
    finally:
        for inner in stand_ins:
            del vars(inner)["forward"]
    named = {prefix + name: parameter for name, parameter in parameters(block).items()}
    symbol = mx.sym.Group(list(outputs)) if isinstance(outputs, tuple | list) else outputs
    symbol = renamed(symbol, {parameter.name: name for name, parameter in named.items()}, prefix)
    values = {name: parameter.list_data()[0] for name, parameter in named.items()}
    for stand_in in stand_ins.values():
        values |= stand_in.params
    return Traced(symbol, {name: values[name] for name in symbol.list_inputs() if name != INPUT})
