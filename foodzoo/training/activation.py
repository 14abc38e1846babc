"""The localiser's tasks: train it to say whether there is food, and its map to say where."""

from typing import Any

import numpy as np

from foodzoo.data.dataset import Sample
from foodzoo.data.photos import load_photo
from foodzoo.models.base import Graph, Stages, nn
from foodzoo.runtime import Ops, Tensor, mx
from foodzoo.training import features
from foodzoo.training.classify import cross_entropy, freeze
from foodzoo.training.dishes import distances, over_tokens, photo_tokens
from foodzoo.training.linear import Dense, Labelled, balanced, best_dense
from foodzoo.training.loop import run_stage
from foodzoo.training.recipe import Job, Stage
from foodzoo.training.scenes import Scene, Scenes
from foodzoo.training.sources import DISH, Source, Thing, read_sources
from foodzoo.zoo.registry import get_model

STRIDE = 16
#: The map's value at the middle of a dish. It falls to 0 at the dish's edge, so dishes that touch stay apart.
PEAK = 4.0


def complete_boxes(job: Job, teacher: str, sources: list[Source]) -> None:
    """Let dishnet box the dishes that their data sets left without one."""
    net = get_model(teacher, ctx=job.ctx[0], root=job.root)
    lacking = [source for source in sources if not source.complete[DISH]]

    def dishes_only(tokens: Tensor) -> tuple[Tensor, Tensor]:
        cells = net.cells(mx.nd, tokens)
        return net.select(mx.nd, cells._replace(centres=cells.centres[:, :, :1]))

    for source, scores, boxes in zip(
        lacking, *over_tokens(job, dishes_only, photo_tokens(job, net, lacking)), strict=True
    ):
        photo, given = load_photo(source.path, 16), np.array([thing.box for thing in source.boxed]).reshape(-1, 4)
        for box in boxes[scores >= net.threshold] * np.tile((photo.width, photo.height), 2):
            middle = (box[:2] + box[2:]) / 2
            if not ((given[:, :2] < middle) & (middle < given[:, 2:])).all(1).any():
                source.things.append(Thing(source.path, tuple(box), None))
        if source.boxed:
            source.things, source.complete[DISH] = source.boxed, True


def map_target(scene: Scene, grid: int) -> np.ndarray:
    """(2, grid, grid): the wanted map, and where it is known."""
    away = distances(scene.unit_boxes(), grid).min(axis=1, initial=9)
    known = scene.known_cells(grid)[:, DISH] | (away < 1)
    return np.array([PEAK * np.clip(1.2 - 1.5 * away**2, -0.15, 1), known], np.float32).reshape(2, grid, grid)


def activation(job: Job, stage: Stage, net: Any) -> None:
    sources, size = read_sources(job, stage, "train"), stage.size or net.input.size
    if stage.teacher:
        complete_boxes(job, stage.teacher, sources)
    scenes = Scenes(sources, size, whole_photos=True)
    freeze(net, stage)

    def batches(rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        drawn = [scenes.draw(rng) for _ in range(stage.batch)]
        labels = np.eye(2, dtype=np.float32)[[int(scene.is_food) for scene in drawn]]
        return (
            np.stack([np.asarray(scene.image) for scene in drawn]),
            labels,
            np.stack([map_target(s, size // STRIDE) for s in drawn]),
        )

    def loss(F: Ops, images: Tensor, labels: Tensor, maps: Tensor) -> Tensor:
        logits, heat = net(images)
        wanted, known = F.split(maps, axis=1, num_outputs=2, squeeze_axis=True)
        mapping = F.mean(F.smooth_l1(heat - wanted, scalar=1) * known, axis=(1, 2))
        return cross_entropy(F, logits, labels) + stage.settings.get("map_weight", 0.0) * mapping

    run_stage(job, stage, Graph(loss, net), batches, len(sources))


def food_decision(job: Job, stage: Stage, net: Any) -> None:
    """Refit only the non-food row, on whole photos and `cache` scenes. The food row, and so the map, stay."""
    pooled = features.front(net, Stages(body=net.body, average=nn.GlobalAvgPool2D(), flatten=nn.Flatten()))

    def examples(split: str, scene_count: int) -> Labelled:
        sources = read_sources(job, stage, split)
        maker = Scenes(sources, net.input.size, whole_photos=True)
        scenes = [maker.draw(np.random.default_rng(seed)) for seed in range(scene_count)]
        found = [
            features.of_photos(job, pooled, net.input, [Sample(source.path) for source in sources]),
            features.of_pictures(job, pooled, (np.asarray(scene.image) for scene in scenes), scene_count),
        ]
        is_food = [source.is_food for source in sources] + [scene.is_food for scene in scenes]
        return balanced(np.concatenate(found), np.array(is_food, int), 2)

    val, old = examples("val", 1), Dense.of(net.output)
    new = best_dense(examples("train", max(stage.cache, 1)), val, old)
    Dense(new.weight + old.weight[1] - new.weight[1], new.bias).store_in(net.output)
    job.record(val_before=val.accuracy(old(val.features)), val_after=val.accuracy(new(val.features)))
