"""Mixed precision on the CPU: convolutions in bfloat16, with weights, statistics and losses in float32.

MXNet's own `amp` goes back to float32 for every batch norm, which costs what the convolutions gain.
"""

import json
from collections.abc import Sequence
from typing import Any

from foodzoo.runtime import mx

#: Operators that oneDNN runs forward and backward in the type of their data.
FOLLOWERS = ("BatchNorm", "Activation", "Pooling", "Concat", "elemwise_add")


def _with_casts(symbol: Any, params: Any) -> Any:
    """The same graph, with casts around each stretch of convolutions and their followers."""
    graph = json.loads(symbol.tojson())
    nodes: list[dict[str, Any]] = []
    new_place: list[int] = []
    halved: set[int] = set()
    casts: dict[tuple[int, int], int] = {}

    def source(entry: list[int], half: bool) -> list[int]:
        place, output = new_place[entry[0]], entry[1]
        if half == (place in halved):
            return [place, *entry[1:]]
        if (place, output) not in casts:
            casts[place, output] = len(nodes)
            cast = {"op": "amp_cast", "attrs": {"dtype": "bfloat16" if half else "float32"}}
            nodes.append(cast | {"name": f"cast{len(nodes)}", "inputs": [[place, output, 0]]})
        return [casts[place, output], 0, 0]

    def runs_halved(node: dict[str, Any], data: list[list[int]]) -> bool:
        if node["op"] == "Convolution":
            # On three colour planes oneDNN's bfloat16 kernel leaves a layout that slows the layers after it.
            weight = params.get(graph["nodes"][data[1][0]]["name"])
            return weight is not None and weight.shape[1] > 3
        is_mean = node.get("attrs", {}).get("global_pool") == "True"
        return node["op"] in FOLLOWERS and not is_mean and all(new_place[entry[0]] in halved for entry in data)

    for node in graph["nodes"]:
        data = node["inputs"][:1] if node["op"] == "BatchNorm" else node["inputs"]
        half = runs_halved(node, data)
        node["inputs"] = [source(entry, half and entry in data) for entry in node["inputs"]]
        new_place.append(len(nodes))
        nodes.append(node)
        if half:
            halved.add(new_place[-1])
    heads = [source(entry, False) for entry in graph["heads"]]
    variables = [place for place, node in enumerate(nodes) if node["op"] == "null"]
    record = {"nodes": nodes, "arg_nodes": variables, "heads": heads, "attrs": graph["attrs"]}
    return mx.sym.load_json(json.dumps(record))


def in_bfloat16(objective: Any, shapes: Sequence[tuple[int, ...]]) -> Any:
    """A block that computes `objective` in mixed precision, on the very same parameters."""
    variables = [mx.sym.var(f"input{number}", shape=shape, dtype="float32") for number, shape in enumerate(shapes)]
    params = objective.collect_params()
    return mx.gluon.SymbolBlock(_with_casts(objective(*variables), dict(params.items())), variables, params)
