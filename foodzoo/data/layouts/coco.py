"""COCO JSON: one file, or a folder of `train.json`, `val.json` and `test.json`."""

import json
from pathlib import Path
from typing import Any

from foodzoo.data.dataset import EIGHTY_TWENTY, Dataset, Sample, seeded_split
from foodzoo.errors import UsageError
from foodzoo.files import read_text


def matches(path: Path) -> bool:
    return path.is_file() or any((path / f"{name}.json").is_file() for name in ("train", "test"))


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} can't be read as JSON: {error}") from error


def corners(bbox: Any) -> list[float]:
    x, y, width, height = map(float, bbox)
    return [x, y, x + width, y + height]


def _read_file(path: Path) -> Dataset:
    coco = read_json(path)
    try:
        names = {str(category["id"]): category["name"].strip() for category in coco["categories"]}
        files = {str(image["id"]): image["file_name"].strip().replace("\\", "/") for image in coco["images"]}
        annotations = list(coco["annotations"])
    except (KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{path} is not a COCO data set with images, annotations and categories: {error!r}") from error
    beside = path.parent
    photos = {}
    for key, name in files.items():
        folder = beside / "images" if (beside / "images" / name).exists() else beside
        photos[key] = Sample((folder / name).resolve(), id=key)
    dataset = Dataset(list(names.values()), list(photos.values()), has_boxes=True)
    for annotation in annotations:
        try:
            sample, label = photos[str(annotation["image_id"])], names[str(annotation["category_id"])]
            dataset.add_box(sample, corners(annotation["bbox"]), label)
        except (KeyError, TypeError, ValueError):
            dataset.problems["annotations without a known photo, class or box"] += 1
    return dataset


def read(path: Path, split: str) -> Dataset:
    if split == "test" or (path / "val.json").exists():
        return _read_file(path if path.is_file() else path / f"{split}.json")
    dataset = _read_file(path if path.is_file() else path / "train.json")
    dataset.samples = seeded_split(dataset.samples, EIGHTY_TWENTY)[split]
    return dataset
