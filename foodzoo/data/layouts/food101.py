"""Food-101: `meta/classes.txt`, `meta/SPLIT.txt` and `images/CLASS/ID.jpg`."""

from pathlib import Path

from foodzoo.data.dataset import EIGHTY_TWENTY, Dataset, Sample, seeded_split
from foodzoo.files import read_lines


def matches(path: Path) -> bool:
    return (path / "meta/classes.txt").is_file()


def read(path: Path, split: str) -> Dataset:
    def listed(name: str) -> list[Sample]:
        rows = [line.replace("\\", "/").removesuffix(".jpg") for line in read_lines(path / f"meta/{name}.txt")]
        return [Sample(path / f"images/{row}.jpg", row.split("/")[0]) for row in dict.fromkeys(rows)]

    if split == "test" or (path / "meta/val.txt").exists():
        samples = listed(split)
    else:
        samples = seeded_split(listed("train"), EIGHTY_TWENTY)[split]
    return Dataset(read_lines(path / "meta/classes.txt"), samples)
