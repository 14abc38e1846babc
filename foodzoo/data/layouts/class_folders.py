"""One folder a class, with or without `train/`, `val/` and `test/` above them."""

from pathlib import Path

from foodzoo.data.dataset import EIGHTY_TWENTY, Dataset, Sample, seeded_split
from foodzoo.data.folders import photos_in, subfolders
from foodzoo.errors import UsageError


def matches(path: Path) -> bool:
    return True


def read_all(folder: Path, flat_label: str | None = None) -> Dataset:
    """Every photo under its class folder's name. Without class folders, under `flat_label`."""
    samples = [Sample(photo, child.name) for child in subfolders(folder) for photo in photos_in(child)]
    everything = list(photos_in(folder))
    if not samples and flat_label:
        samples = [Sample(photo, flat_label) for photo in everything]
    dataset = Dataset(list(dict.fromkeys(str(sample.label) for sample in samples)), samples)
    if len(everything) > len(samples):
        dataset.problems["photos outside any class folder"] = len(everything) - len(samples)
    return dataset


def read(path: Path, split: str) -> Dataset:
    label = path.resolve().name
    if not any((path / name).is_dir() for name in ("train", "test")):
        dataset = read_all(path, label)
        if split == "test":  # a bare folder that is handed over for scoring is scored whole
            return dataset
    elif split == "test" or (path / "val").is_dir():
        if not (path / split).is_dir():
            raise UsageError(f"{path} has no {split} folder")
        return read_all(path / split, label)
    else:
        dataset = read_all(path / "train", label)
    dataset.samples = seeded_split(dataset.samples, EIGHTY_TWENTY)[split]
    return dataset
