"""Data set readers, one layout a module. Each has `matches(path)` and `read(path, split)`."""

from pathlib import Path

from foodzoo.data.dataset import Dataset
from foodzoo.data.layouts import class_folders, coco, food101, uec, voc
from foodzoo.errors import UsageError

SPLITS = ("train", "val", "test")


def read_dataset(path: Path | str, split: str = "test") -> Dataset:
    """Read one split of the data set at `path`, whose layout is recognised from its files."""
    path = Path(path)
    if split not in SPLITS:
        raise UsageError(f"unknown split {split!r}; expected one of {', '.join(SPLITS)}")
    if not path.exists():
        raise UsageError(f"{path} does not exist")
    layout = next(layout for layout in (food101, uec, coco, voc, class_folders) if layout.matches(path))
    dataset = layout.read(path, split)
    dataset.name = path.resolve().name
    if not dataset.samples:
        raise UsageError(
            f"{path} has no photos in its {split} split; expected the layout of Food-101, UEC or "
            "PASCAL VOC, COCO JSON, or one folder a class"
        )
    return dataset
