"""PASCAL VOC's XML boxes, which ImageNet's localisation data uses too. Split 80/20, as in the paper."""

from pathlib import Path
from xml.etree import ElementTree

from foodzoo.data.dataset import EIGHTY_TWENTY, Dataset, Sample, seeded_split
from foodzoo.data.folders import photos_in


def matches(path: Path) -> bool:
    return (path / "Annotations").is_dir()


def read(path: Path, split: str) -> Dataset:
    photos = {
        photo.stem: photo
        for name in ("JPEGImages", "Data")
        if (path / name).is_dir()
        for photo in photos_in(path / name)
    }
    dataset = Dataset([], has_boxes=True)
    for file in sorted((path / "Annotations").rglob("[!.]*.xml")):
        sample = Sample(photos.get(file.stem, path / "JPEGImages" / f"{file.stem}.jpg"), id=file.stem)
        try:
            for item in ElementTree.parse(file).iterfind("object"):
                box = [float(item.findtext(f"bndbox/{side}", "")) for side in ("xmin", "ymin", "xmax", "ymax")]
                dataset.add_box(sample, box, item.findtext("name", "").strip())
        except (ElementTree.ParseError, ValueError):
            dataset.problems["unreadable annotation files"] += 1
            continue
        dataset.samples.append(sample)
    dataset.classes = sorted({label for sample in dataset.samples for label in sample.box_labels})
    if split != "test":
        dataset.samples = seeded_split(dataset.samples, EIGHTY_TWENTY)[split]
    return dataset
