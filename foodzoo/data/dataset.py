"""A data set, whatever its layout on disk, and the papers' seeded splits."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

from foodzoo.data.photos import Photo, load_photo
from foodzoo.errors import PhotoError
from foodzoo.runtime import log

Box: TypeAlias = tuple[float, float, float, float]

EIGHTY_TWENTY = {"train": 0.8, "val": 0.2}
SEVENTY_TEN_TWENTY = {"train": 0.7, "val": 0.1, "test": 0.2}


@dataclass
class Sample:
    """A photo with one label, or with boxes and a label for each. `region` narrows it to a crop."""

    path: Path
    label: str | None = None
    boxes: list[Box] = field(default_factory=list)
    box_labels: list[str] = field(default_factory=list)
    region: Box | None = None
    id: int | str | None = None

    def __fspath__(self) -> str:
        return str(self.path)

    def load(self, at_least: int | None = None) -> Photo:
        if self.region is None:
            return load_photo(self.path, at_least)
        photo = load_photo(self.path)
        x1, y1, x2, y2 = self.region
        box = (max(0, int(x1)), max(0, int(y1)), min(photo.width, math.ceil(x2)), min(photo.height, math.ceil(y2)))
        if box[0] >= box[2] or box[1] >= box[3]:
            raise PhotoError(f"{self.path}: the box {self.region} lies outside the photo")
        crop = photo.image.crop(box)
        return Photo(crop, crop.width, crop.height)


@dataclass
class Dataset:
    classes: list[str]
    samples: list[Sample] = field(default_factory=list)
    has_boxes: bool = False
    name: str = ""
    #: What was left out while reading, by reason.
    problems: Counter[str] = field(default_factory=Counter)

    def add_box(self, sample: Sample, box: Sequence[float], label: str) -> None:
        x1, y1, x2, y2 = box
        if not all(map(math.isfinite, box)) or x2 <= max(x1, 0) or y2 <= max(y1, 0):
            self.problems["impossible boxes"] += 1
        elif ((x1, y1, x2, y2), label) not in zip(sample.boxes, sample.box_labels, strict=True):
            sample.boxes.append((x1, y1, x2, y2))
            sample.box_labels.append(label)

    def inside(self, sample: Sample, width: int, height: int) -> Sample:
        """The sample with its boxes cut to the photo. Those wholly outside it are counted as problems."""
        cut = replace(sample, boxes=[], box_labels=[])
        for (x1, y1, x2, y2), label in zip(sample.boxes, sample.box_labels, strict=True):
            self.add_box(cut, (max(x1, 0), max(y1, 0), min(x2, width), min(y2, height)), label)
        return cut

    def checked(self, sample: Sample) -> Sample | None:
        """As `inside`, or None, and one more problem, if the photo can't be read."""
        try:
            photo = load_photo(sample.path, at_least=16)
        except PhotoError as error:
            self.unreadable(sample, error)
            return None
        return self.inside(sample, photo.width, photo.height)

    def unreadable(self, sample: Sample, error: object) -> None:
        log.warning("%s", error)
        self.problems["unreadable photos" if sample.path.exists() else "missing photos"] += 1

    def crops(self) -> list[Sample]:
        """One labelled sample a box, as the paper trains its recogniser. Without boxes, the photos."""
        if not self.has_boxes:
            return self.samples
        pairs = [(s, pair) for s in self.samples for pair in zip(s.boxes, s.box_labels, strict=True)]
        return [Sample(sample.path, label, region=box) for sample, (box, label) in pairs]


def shuffled(samples: Sequence[Sample]) -> list[Sample]:
    """A fixed random order that depends only on file names, so it is the same on every machine."""
    return sorted(samples, key=lambda sample: hashlib.sha256(bytes(Path(sample.path.name))).digest())


def seeded_split(samples: Sequence[Sample], shares: Mapping[str, float]) -> dict[str, list[Sample]]:
    """Split each class by `shares`. A photo with several classes goes with its rarest, so it is on one side only."""
    counts = Counter(label for sample in samples for label in sample.box_labels)
    by_class = defaultdict(list)
    for sample in shuffled(samples):
        by_class[min(sorted(sample.box_labels), key=counts.__getitem__, default=sample.label)].append(sample)
    parts: dict[str, list[Sample]] = {name: [] for name in shares}
    for members in by_class.values():
        start, reached = 0, 0.0
        for name, share in shares.items():
            reached += share
            end = max(1, round(reached * len(members)))
            parts[name] += members[start:end]
            start = end
    return parts
