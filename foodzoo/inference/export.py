"""Exporting a model as ONNX, or as MXNet's symbol and parameters. A file is kept only if it agrees with Gluon."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from foodzoo.errors import FoodzooError, UsageError
from foodzoo.files import replacing, write_text
from foodzoo.inference.graphs import INPUT, Traced, trace
from foodzoo.models.base import RoutedModel
from foodzoo.models.cascade import Cascade
from foodzoo.models.pipelines import LocaliseAndRecognise
from foodzoo.runtime import mx, optional

OUTPUTS = {1: ["logits"], 2: ["logits", "map"], 3: ["ids", "scores", "bboxes"]}


def metadata(net: Any) -> dict[str, Any]:
    spec = {key: value for key, value in asdict(net.input).items() if key in ("size", "resize", "crop")}
    boxes = {"threshold": net.threshold, "tableware": sorted(net.tableware)} if net.threshold is not None else {}
    return {"labels": net.classes, **spec, **boxes}


def _test_pictures(size: int) -> np.ndarray:
    """Three pictures of coloured blobs, so that a batch size other than the traced one is tried."""
    rng = np.random.default_rng(0)
    seeds = [Image.fromarray(rng.integers(0, 256, (side, side, 3), dtype=np.uint8)) for side in (4, 9, 30)]
    return np.array([seed.resize((size, size), Image.Resampling.BICUBIC) for seed in seeds], np.float32)


def _require_agreement(graph: Traced, pictures: np.ndarray, outputs: Sequence[np.ndarray]) -> None:
    for expected, got in zip(graph.compiled(mx.cpu())(mx.nd.array(pictures)), outputs, strict=True):
        expected = expected.asnumpy()
        if expected.shape != got.shape or not np.abs(expected - got).max() <= 2e-3 * max(np.abs(expected).max(), 1):
            raise FoodzooError("the exported graph does not agree with Gluon, so it was not kept")


def _write_onnx(net: Any, path: Path, notes: dict[str, Any]) -> None:
    from foodzoo.inference.onnx_graph import onnx, to_onnx

    session, pictures = optional("onnxruntime", extra="onnx").InferenceSession, _test_pictures(net.input.size)
    graph = trace(net)
    model = to_onnx(graph, net.input.size, OUTPUTS[len(graph.symbol)])
    onnx.helper.set_model_props(model, {key: json.dumps(value) for key, value in notes.items()})
    checks = [(graph, model.SerializeToString())]
    if hasattr(net, "whole"):  # the test pictures are not food, so dishnet's own outputs are only padding
        inner = trace(net.whole)
        checks.append((inner, to_onnx(inner, net.input.size).SerializeToString()))
    for traced, exported in checks:
        outputs = session(exported, providers=["CPUExecutionProvider"]).run(None, {INPUT: pictures})
        _require_agreement(traced, pictures, outputs)
    with replacing(path) as scratch:
        scratch.write_bytes(checks[0][1])


def _write_mxnet(net: Any, path: Path, notes: dict[str, Any]) -> None:
    graph, pictures = trace(net), _test_pictures(net.input.size)
    symbol, params, labels = _files(path)
    with replacing(symbol) as new_symbol, replacing(params) as new_params:
        graph.symbol.save(str(new_symbol))
        auxiliary = set(graph.symbol.list_auxiliary_states())
        mx.nd.save(str(new_params), {f"{'aux' if n in auxiliary else 'arg'}:{n}": v for n, v in graph.params.items()})
        outputs = mx.gluon.SymbolBlock.imports(str(new_symbol), [INPUT], str(new_params))(mx.nd.array(pictures))
        _require_agreement(
            graph, pictures, [o.asnumpy() for o in (outputs if isinstance(outputs, list) else [outputs])]
        )
    write_text(labels, json.dumps(notes))


def _parts(net: Any, path: Path) -> dict[Path, Any]:
    """A model that routes photos between members is written member by member, with each role in the name."""
    if not isinstance(net, RoutedModel):
        return {path: net}
    return {path.with_stem(f"{path.stem}-{role}"): member for role, member in net._children.items()}


def _files(path: Path) -> list[Path]:
    if path.suffix.lower() == ".onnx":
        return [path]
    return [Path(f"{path}{end}") for end in ("-symbol.json", "-0000.params", "-metadata.json")]


def targets(net: Any, path: Path) -> list[Path]:
    """The files that `export` writes."""
    return [file for part in _parts(net, path) for file in _files(part)]


def export(net: Any, path: Path) -> None:
    """Write ONNX if `path` ends in .onnx, and else MXNet's files with `path` as their prefix."""
    is_onnx = _files(path) == [path]
    if is_onnx and isinstance(net, LocaliseAndRecognise):
        raise UsageError("ONNX can't express this pipeline's connected regions; export its two members, or to MXNet")
    notes = {"hand_on_below": float(net.sure.list_data()[0].asscalar())} if isinstance(net, Cascade) else {}
    for part, member in _parts(net, path).items():
        (_write_onnx if is_onnx else _write_mxnet)(member, part, metadata(member) | notes)
