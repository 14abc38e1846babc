"""A recipe from a model's YAML: where training starts, and its stages."""

import json
import time
from collections import defaultdict
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from foodzoo.data.dataset import Dataset, Sample, shuffled
from foodzoo.data.layouts import read_dataset
from foodzoo.errors import UsageError
from foodzoo.runtime import Context, log
from foodzoo.zoo.config import ModelConfig


@dataclass
class Data:
    """One data set of a stage. `path` is relative to `--data`."""

    path: str = "."
    #: Share of each batch, relative to the other sets.
    weight: float = 1.0
    #: Replaces every label of the set.
    label: str | None = None
    #: At most this many photos of each class.
    per_class: int | None = None
    #: Keep only boxes of these classes.
    keep: list[str] | None = None
    #: Train on this many random crops of each photo, in place of its boxes.
    proposals: int | None = None
    #: Whether every dish in a photo has a box.
    complete: bool = False
    #: What the boxes are: food or tableware.
    kind: str = "food"
    #: Whether the labels are names of dishes.
    named: bool = True
    #: The share of the stage's teacher in this set's targets.
    distil: float = 0.0
    #: The photos differ as a whole, such as in sharpness. The `head` task moves their features' mean onto the rest's.
    shifted: bool = False


@dataclass
class Stage:
    task: str
    data: list[Data] = field(default_factory=lambda: [Data()])
    size: int | None = None
    steps: int | None = None
    epochs: float | None = None
    batch: int = 32
    optimizer: str = "muon"
    rate: float = 1e-3
    weight_decay: float = 0.0
    decay: float | None = None
    decay_every: int | None = None
    #: The last stage of the body that stays as it is.
    freeze: str | None = None
    #: Cache the frozen part's output for this many views of each photo, or this many scenes.
    cache: int = 0
    #: The least share of a photo's area that a random crop keeps.
    min_crop: float = 0.4
    jitter: float = 0.2
    #: 1 draws every class equally often, 0 every photo.
    balance: float = 1.0
    #: Let the loss allow for classes that are still drawn unevenly, so that the model learns no prior.
    even_prior: bool = False
    #: Run the convolutions in bfloat16, on processors that have it.
    bfloat16: bool = False
    teacher: str | None = None
    #: Options of the task itself.
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass
class Recipe:
    stages: list[Stage]
    #: Start from one of: a hub backbone, another model's body, or GluonCV's ImageNet weights of that name.
    backbone: str | None = None
    parent: str | None = None
    imagenet: str | None = None
    #: A part of the parent that starts anew.
    reset: str | None = None
    #: Architecture options that hold while training.
    options: dict[str, Any] = field(default_factory=dict)
    #: Changes to the model's `options` and `input` sections, which the trained model keeps.
    architecture_options: dict[str, Any] = field(default_factory=dict)
    input: dict[str, Any] = field(default_factory=dict)
    #: Take the class names from the training data, and add these.
    classes_from_data: list[str] | None = None
    storage: str = "int8"
    #: Store the backbone's tensors too, so that the model needs no download.
    standalone: bool = False
    #: Refer to the parent's body, and store only what changed. For the zoo's own models, which are retrained together.
    shares_body: bool = False


def read_stage(record: dict[str, Any]) -> Stage:
    return replace(Stage(**record), data=[Data(**data) for data in record.get("data", [{}])])


def read_recipe(config: ModelConfig, name: str | None) -> Recipe:
    """The recipe of that name, or the model's first."""
    name = name or next(iter(config.recipes), "")
    if name not in config.recipes:
        raise UsageError(f"{config.name} has no recipe {name!r}; it has: {', '.join(config.recipes) or 'none'}")
    try:
        record = dict(config.recipes[name])
        return Recipe([read_stage(stage) for stage in record.pop("stages")], **record)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UsageError(f"the recipe {name!r} of {config.name} is damaged: {error}") from error


class OutOfTime(Exception):
    """The time budget is spent, and everything so far is saved."""


@dataclass
class Job:
    """One training run: where its files are, and what it runs on."""

    data: Path
    work: Path
    ctx: list[Context]
    root: Path | None = None
    #: Runs the frozen parts and the teachers.
    engine: str = "mxnet"
    deadline: float = float("inf")
    stage: int = 0
    #: Where features are kept, if not in `work`. Runs that share the folder share a teacher's outputs.
    cache: Path | None = None
    _datasets: dict[str, Dataset] = field(default_factory=dict)

    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def record(self, **metrics: Any) -> None:
        log.info("stage %d: %s", self.stage, ", ".join(f"{k} {v:.4g}" for k, v in metrics.items()))
        with (self.work / "metrics.jsonl").open("a") as file:
            print(json.dumps({"stage": self.stage} | {k: float(v) for k, v in metrics.items()}), file=file)

    def dataset(self, data: Data, split: str) -> Dataset:
        """Read once a run, as checking the photos takes a while."""
        key = repr((data.path, data.keep, data.per_class, data.label, split))
        if key not in self._datasets:
            self._datasets[key] = self._read(data, split)
        return replace(self._datasets[key], samples=[copy(sample) for sample in self._datasets[key].samples])

    def _read(self, data: Data, split: str) -> Dataset:
        dataset = read_dataset(self.data / data.path, split)
        present = dataset.samples
        if data.keep is not None:
            for sample in present:
                pairs = [pair for pair in zip(sample.boxes, sample.box_labels, strict=True) if pair[1] in data.keep]
                sample.boxes, sample.box_labels = [box for box, _ in pairs], [label for _, label in pairs]
        if data.per_class:
            by_class: dict[str | None, list[Sample]] = defaultdict(list)
            for sample in shuffled(present):
                by_class[sample.label].append(sample)
            present = [sample for members in by_class.values() for sample in members[: data.per_class]]
        # Checked now, so that one bad file can't end hours of training.
        present = [sample for sample in map(dataset.checked, present) if sample]
        for reason, count in dataset.problems.items():
            log.warning("%s (%s): left out %d %s", dataset.name, split, count, reason)
        if data.label:
            present = [replace(s, label=data.label, box_labels=[data.label] * len(s.boxes)) for s in present]
        return replace(dataset, samples=present)
