"""Drawn photos, tiny models and small data sets that the tests share."""

import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import foodzoo  # noqa: F401  (readies the process for MXNet)
from foodzoo.data.input import Input
from foodzoo.models.base import Graph
from foodzoo.models.foldable import tensors_of
from foodzoo.runtime import mx
from foodzoo.zoo.config import ModelConfig
from foodzoo.zoo.folders import write_model
from foodzoo.zoo.parameters import load_into, parameters
from foodzoo.zoo.registry import build

ROOT = Path(__file__).parents[1]
COLOURS = {"tomato": (220, 40, 30), "peas": (50, 190, 60), "Käsespätzle": (235, 210, 70)}
TINY = {"width": 64, "depth": 1}


def both_ways(function, *arrays):
    """A function's outputs, once imperative, hybridized and on a second device have been seen to agree."""

    def listed(outputs):
        return [o.asnumpy() for o in (outputs if isinstance(outputs, tuple | list) else [outputs])]

    imperative = listed(function(mx.nd, *(mx.nd.array(a, dtype=a.dtype) for a in arrays)))
    graph = Graph(function)
    graph.hybridize()
    for a, b in zip(imperative, listed(graph(*(mx.nd.array(a, mx.cpu(1), a.dtype) for a in arrays))), strict=True):
        np.testing.assert_allclose(a, b, rtol=1e-5, atol=1e-4)
    return imperative if len(imperative) > 1 else imperative[0]


def picture(seed=0, size=(96, 64)):
    """Smooth coloured blobs, with no symmetry."""
    pixels = np.random.default_rng(seed).integers(0, 256, (4, 6, 3), dtype=np.uint8)
    return Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC)


def dish(name, seed):
    """-> (a coloured disc on grey, its box)."""
    x, y, side = np.random.default_rng(seed).integers((2, 2, 30), (25, 15, 45)).tolist()
    image = Image.new("RGB", (80, 64), (120, 120, 120))
    ImageDraw.Draw(image).ellipse((x, y, x + side, y + side), COLOURS[name])
    return image, [x, y, side, side]


def write_dishes(folder, count=6, first_seed=0):
    """Class folders under `folder`, and their boxes as COCO beside it."""
    coco = {"images": [], "annotations": [], "categories": [{"id": n, "name": c} for n, c in enumerate(COLOURS)]}
    for category, name in enumerate(COLOURS):
        (folder / name).mkdir(parents=True)
        for seed in range(first_seed + category * count, first_seed + (category + 1) * count):
            image, box = dish(name, seed)
            image.save(folder / name / f"{seed}.png")
            coco["images"].append({"id": seed, "file_name": f"{folder.name}/{name}/{seed}.png"})
            coco["annotations"].append({"image_id": seed, "category_id": category, "bbox": box})
    folder.with_suffix(".json").write_text(json.dumps(coco))
    return folder


def tiny_config(architecture, name=None, **changes):
    size = {"dinov2": 56, "dishnet": 112, "siglip": 64}.get(architecture, 64)
    fields = {"classes": list(COLOURS), "input": Input(size, "stretch")}
    if architecture in ("dinov2", "siglip"):
        fields["options"] = TINY | {"size": changes.get("input", fields["input"]).size}
    if architecture == "dishnet":
        fields |= {"classes": [*COLOURS, "cup", "food"], "options": TINY | {"channels": 16, "tableware": ["cup"]}}
    return ModelConfig(name or f"tiny_{architecture}", architecture, **(fields | changes))


def write_random(config, folder, **overrides):
    """A model folder with random weights. Its members must be in `folder` already."""
    folder.mkdir(parents=True, exist_ok=True)
    config.folder = folder
    mx.random.seed(0)
    net = build(config)
    load_into(net, {}, [mx.cpu()], partial=True)
    if any(parameter._deferred_init for parameter in parameters(net).values()):
        net(mx.nd.zeros((1, config.input.size, config.input.size, 3)))
    own = {name: t for name, t in tensors_of(net).items() if name.split(".")[0] not in config.members}
    write_model(config, own | {name: np.float32(value) for name, value in overrides.items()}, folder, "float32")
    return folder
