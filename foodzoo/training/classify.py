"""The `classify` task: train a classifier's body and head on labels and a teacher's soft labels."""

from typing import Any

import numpy as np

from foodzoo.models.base import Graph, Stages
from foodzoo.runtime import Ops, Tensor, mx
from foodzoo.training import features
from foodzoo.training.augment import random_view
from foodzoo.training.examples import Examples, gather
from foodzoo.training.loop import run_stage
from foodzoo.training.recipe import Job, Stage

SMOOTHING = 0.05


def cross_entropy(F: Ops, logits: Tensor, targets: Tensor) -> Tensor:
    return -F.sum(targets * F.log_softmax(logits), axis=-1)


def soft_targets(job: Job, stage: Stage, net: Any, examples: Examples) -> np.ndarray:
    """(photos, classes): each label, mixed with the teacher's opinion or else smoothed."""
    targets = np.eye(len(net.classes), dtype=np.float32)[examples.labels]
    if stage.teacher:
        return (1 - stage.distil) * targets + stage.distil * features.soft_labels(job, stage.teacher, net.classes, examples.samples)
    return (1 - SMOOTHING) * targets + SMOOTHING / len(net.classes)


def frozen_part(net: Any, stage: Stage) -> tuple[Graph, Stages]:
    """-> (photos to the output of the frozen stages, the stages that train)."""
    frozen, trained = net.body.split(stage.freeze)

    def freeze_statistics(block: Any) -> None:
        if isinstance(block, mx.gluon.nn.BatchNorm):
            block._kwargs["use_global_stats"] = True

    frozen.apply(freeze_statistics)
    for parameter in frozen.collect_params().values():
        parameter.grad_req = "null"
    return Graph(lambda F, images: frozen(net.preprocess(F, images)), frozen), trained


def classify(job: Job, stage: Stage, net: Any) -> None:
    examples = gather(job, stage, net, "train")
    targets = soft_targets(job, stage, net, examples)
    size = stage.size or net.input.size
    front, trained = frozen_part(net, stage)
    views = [features.of_photos(job, front, net.input, examples.samples, view) for view in range(stage.cache)]

    def batches(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        rows = examples.draw(stage.batch, rng)
        if views:
            return np.stack([views[rng.integers(len(views))][row] for row in rows]), targets[rows]
        images = []
        for position in range(len(rows)):
            while (image := examples.readable(rows[position], size)) is None:
                examples.chance[rows[position]] = 0
                examples.chance /= examples.chance.sum()
                [rows[position]] = examples.draw(1, rng)
            images.append(random_view(image, size, stage.min_crop, stage.jitter, rng))
        return np.stack(images), targets[rows]

    def loss(F: Ops, inputs: Tensor, target: Tensor) -> Tensor:
        return cross_entropy(F, net.output(trained(inputs if views else front(inputs))), target)

    run_stage(job, stage, Graph(loss, trained, net.output, *([] if views else [front])), batches, len(examples.samples))
