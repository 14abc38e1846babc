"""Learning a user's own dishes from a few photos each, as a head on frozen features."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax

from foodzoo.data.dataset import Sample, shuffled
from foodzoo.data.labels import checked_menu, label_index, label_key
from foodzoo.data.layouts.class_folders import read_all
from foodzoo.errors import UsageError
from foodzoo.models.base import Classifier
from foodzoo.models.foldable import tensors_of
from foodzoo.training import features
from foodzoo.training.linear import Dense, balanced, fit_dense
from foodzoo.training.recipe import Job
from foodzoo.zoo.config import load_config
from foodzoo.zoo.folders import write_model
from foodzoo.zoo.registry import get_model

FEWEST_PHOTOS = 3
#: Small sets get several views of each photo, up to about this many pictures in all.
PICTURES, MOST_VIEWS = 400, 4
PENALTIES = (0.1, 0.03, 0.01, 0.003, 0.001)


@dataclass
class Lesson:
    classes: list[str]
    photos: int
    #: Mean per-class top-1 of photos that were held out of the fit.
    accuracy: float
    confusions: list[tuple[tuple[str, str], int]]
    #: (photo, the dish that it looks like)
    misfiled: list[tuple[Sample, str]]
    left_out: Counter[str]


def _prior(net: Any, classes: list[str]) -> Dense:
    """The backbone's own head, for the dishes whose names it knows. SigLIP 2 knows them all."""
    known, head = label_index(net.classes), Dense.of(net.output)
    rows = [known.get(label_key(name), -1) for name in classes]
    has = np.array(rows) >= 0
    if not has.any():
        return Dense(head.weight[rows] * 0, head.bias[rows] * 0)
    # An unknown dish starts as the mean of the known ones, so that it starts neither ahead nor behind.
    weight = np.where(has[:, None], head.weight[rows], head.weight[rows][has].mean(0))
    return Dense(weight, np.where(has, head.bias[rows], head.bias[rows][has].mean()))


def _fit(views: np.ndarray, labels: np.ndarray, prior: Dense, penalty: float) -> Dense:
    data = balanced(np.concatenate(views), np.tile(labels, len(views)), len(prior.bias))
    return fit_dense(data, penalty, prior)


def _held_out(views: np.ndarray, labels: np.ndarray, prior: Dense, penalty: float) -> np.ndarray:
    """Each photo's logits from a fit that saw none of its views."""
    folds = np.argsort(np.argsort(labels, kind="stable")) % 5
    logits = np.zeros((len(labels), len(prior.bias)), np.float32)
    for fold in np.unique(folds):
        logits[folds == fold] = _fit(views[:, folds != fold], labels[folds != fold], prior, penalty)(
            views[0, folds == fold]
        )
    return logits


def _read(folder: Path) -> tuple[list[str], list[Sample], Counter[str]]:
    dataset = read_all(folder)
    samples = [sample for sample in map(dataset.checked, shuffled(dataset.samples)) if sample]
    counts = Counter(sample.label for sample in samples)
    if len(dataset.classes) < 2:
        raise UsageError(f"{folder} needs one folder of photos for each dish, and two dishes or more")
    if thin := [f"{name} ({counts[name]})" for name in dataset.classes if counts[name] < FEWEST_PHOTOS]:
        raise UsageError(f"each dish needs {FEWEST_PHOTOS} readable photos or more: {', '.join(thin)}")
    return checked_menu(dataset.classes), samples, dataset.problems


def teach(job: Job, backbone: str, out: Path) -> Lesson:
    """Fit the dishes in `job.data`, one folder each, and write the model to the folder `out`."""
    classes, samples, left_out = _read(job.data)
    config = load_config(backbone)
    net = get_model(backbone, True, job.ctx[0], job.root, classes if config.architecture == "siglip" else None)
    if not isinstance(net, Classifier) or config.folder:
        raise UsageError(f"{backbone} is not one of the zoo's plain classifiers, so it can't be a backbone")
    count = min(max(PICTURES // len(samples), 1), MOST_VIEWS)
    views = np.stack([features.of_photos(job, features.front(net), net.input, samples, view) for view in range(count)])
    labels, prior = np.array([classes.index(str(sample.label)) for sample in samples]), _prior(net, classes)
    truth = balanced(views[0], labels, len(classes))
    trials = {penalty: _held_out(views, labels, prior, penalty) for penalty in PENALTIES}
    # When every held-out photo is right, the best temperature is zero; smoothed labels keep the scores modest.
    doubtful = replace(truth, targets=(truth.targets * len(samples) + 1 / len(classes)) / (len(samples) + 1))
    temperatures = {penalty: doubtful.temperature(logits) for penalty, logits in trials.items()}
    penalty = min(trials, key=lambda penalty: doubtful.loss(trials[penalty] / temperatures[penalty]))
    head = _fit(views, labels, prior, penalty).cooled(temperatures[penalty])

    # The folder refers only to hub backbones, which never change. Any other body is copied into it.
    sources = [entry for entry in config.weights or [] if entry.backbone]
    tensors = {"output.weight": head.weight, "output.bias": head.bias} | (
        {} if sources else tensors_of(net.body, prefix="body.")
    )
    own = replace(net.config, name="taught", summary=f"{len(classes)} dishes, taught on {config.name}", classes=classes)
    own = replace(
        own,
        weights=sources,
        data=f"{config.data}; {len(samples)} own photos",
        synonyms={},
        int8={},
        recipes={},
        scores={},
        speed=None,
    )
    write_model(own, tensors, out, "float32")

    scores = softmax(trials[penalty] / temperatures[penalty], axis=1)
    wrong = [
        (sample, classes[row.argmax()], row)
        for sample, row in zip(samples, scores, strict=True)
        if classes[row.argmax()] != sample.label
    ]
    misfiled = [
        (sample, said) for sample, said, row in wrong if row.max() > max(0.6, 5 * row[classes.index(str(sample.label))])
    ]
    confusions = Counter((str(sample.label), said) for sample, said, _ in wrong).most_common(5)
    return Lesson(classes, len(samples), truth.accuracy(scores), confusions, misfiled, left_out)
