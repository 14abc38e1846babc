"""Running a model over a data set: each photo beside its result, and a count of all that was left out."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from foodzoo.data.dataset import Dataset, Sample
from foodzoo.data.labels import label_index
from foodzoo.data.layouts.coco import corners, read_json
from foodzoo.data.photos import Photo
from foodzoo.errors import UsageError
from foodzoo.inference.predictor import Predictor
from foodzoo.inference.results import Guess, Result
from foodzoo.parallel import progress


@dataclass
class Outcomes:
    model: str
    data: str
    pairs: list[tuple[Sample, Result]]
    left_out: Counter[str]
    #: The model's classes, the places of their keys and synonyms, and which of them are tableware.
    classes: list[str] = field(default_factory=list)
    index: dict[str, int] = field(default_factory=dict)
    tableware: frozenset[str] = frozenset()
    #: Whether both the data set and the model have boxes.
    has_boxes: bool = False
    seconds: float = 0.0
    ran_as: str = ""


@dataclass
class Darkened(Sample):
    brightness: float = 1.0

    def load(self, at_least: int | None = None) -> Photo:
        photo = super().load(at_least)
        return replace(photo, image=photo.image.point(lambda level: round(level * self.brightness)))


def _paired(dataset: Dataset, samples: Sequence[Sample], results: Iterable[Result]) -> list[tuple[Sample, Result]]:
    pairs = []
    for sample, result in zip(samples, results, strict=True):
        if result.error:
            dataset.unreadable(sample, result.error)
        else:
            pairs.append((dataset.inside(sample, result.width, result.height), result))
    if not pairs:
        raise UsageError(f"no photo of {dataset.name} could be read")
    return pairs


def run_model(predictor: Predictor, dataset: Dataset, brightness: float = 1.0) -> Outcomes:
    """A classifier that meets a data set with boxes is given each box's crop, as in the first paper's Table I."""
    net, dataset = predictor.net, replace(dataset, problems=dataset.problems.copy())
    has_boxes = dataset.has_boxes and net.threshold is not None
    samples = dataset.samples if has_boxes else dataset.crops()
    if brightness != 1:
        samples = [Darkened(**vars(sample), brightness=brightness) for sample in samples]
    list(predictor.stream(samples[:1], "report"))  # compiles the graph, which is no part of the rate
    started = time.perf_counter()
    pairs = _paired(dataset, samples, progress(predictor.stream(samples, "report"), len(samples), dataset.name))
    return Outcomes(
        model=str(net.config.folder or net.config.name),
        data=dataset.name,
        pairs=pairs,
        left_out=dataset.problems,
        classes=net.classes,
        index=label_index(net.classes, net.config.synonyms),
        tableware=net.tableware,
        has_boxes=has_boxes,
        seconds=time.perf_counter() - started,
        ran_as=f"{predictor.engine.name} {'+'.join(sorted(predictor.engine.used))}",
    )


def read_results(path: Path, dataset: Dataset) -> Outcomes:
    """Anyone's boxes, as a COCO results file. `image_id` is the photo's COCO id, or its file name."""
    dataset = replace(dataset, problems=dataset.problems.copy())
    samples = [sample for sample in map(dataset.checked, dataset.samples) if sample]
    by_key = {str(key): row for row, s in enumerate(samples) for key in (s.path.name, s.id)}
    found: list[list[list[float]]] = [[] for _ in samples]
    try:
        for entry in read_json(path):
            if str(entry["image_id"]) in by_key:
                found[by_key[str(entry["image_id"])]].append([*corners(entry["bbox"]), float(entry.get("score", 1))])
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{path} is not a COCO results file, a list of image_id, bbox and score: {error!r}") from error
    if not dataset.has_boxes or not any(found):
        raise UsageError(f"{path} has no box for a photo of {dataset.name}, or that set has no boxes")
    pairs = []
    for sample, rows in zip(samples, found, strict=True):
        table, count = np.array(rows, np.float32).reshape(-1, 5), len(rows)
        result = Result(str(sample.path), xyxy=table[:, :4], confidence=table[:, 4], class_id=np.zeros(count, int))
        result.kinds, result.guesses = ["food"] * count, [[Guess(label="", score=1.0)]] * count
        pairs.append((sample, result))
    return Outcomes(path.stem, dataset.name, pairs, dataset.problems, has_boxes=True)


def combined(parts: Sequence[Outcomes]) -> Outcomes:
    """One model's outcomes on several data sets, as if they were one."""
    return replace(
        parts[0],
        data="combined",
        pairs=[pair for part in parts for pair in part.pairs],
        left_out=sum((part.left_out for part in parts), Counter()),
        has_boxes=all(part.has_boxes for part in parts),
        seconds=sum(part.seconds for part in parts),
    )
