"""Box the cups, glasses, bottles and bowls in the corpus's training photos with DETR.

Writes CORPUS/boxes/tableware/train.json, the model-labelled set that dishnet's recipe reads.
"""

import argparse
import json
import os
import random
from pathlib import Path

from detr import Detr
from tqdm import tqdm

TABLEWARE = {"cup": "cup", "wine glass": "glass", "bottle": "bottle", "bowl": "bowl"}


def training_photos(corpus: Path, extra: int) -> list[Path]:
    """The boxed photos that show tables, then `extra` photos of Food-101's train split."""
    photos = []
    for name in ("food-101", "canteen-trays"):
        folder = corpus / "boxes" / name
        images = json.loads((folder / "train.json").read_text())["images"]
        photos += [(folder / image["file_name"]).resolve() for image in images]
    rows = (corpus / "uecfood100/train_list.txt").read_text().splitlines()[1:]
    paths = [corpus / "uecfood100" / row.split()[0] for row in rows]
    photos += {path.name: path for path in reversed(paths)}.values()
    names = (corpus / "food-101/meta/train.txt").read_text().split()
    photos += [corpus / f"food-101/images/{name}.jpg" for name in random.Random(0).sample(names, extra)]
    return list(dict.fromkeys(photos))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--extra", type=int, default=2500)
    args = parser.parse_args()
    corpus = args.corpus.resolve()
    folder = corpus / "boxes/tableware"
    # Tableware is large in photos of meals, so a small input finds it at a sixth of the cost.
    detr = Detr(shortest_edge=320, bfloat16=True)
    ids = {label: number for number, label in enumerate(TABLEWARE, 1)}
    images, annotations = [], []
    for number, path in enumerate(tqdm(training_photos(corpus, args.extra)), 1):
        images.append({"id": number, "file_name": os.path.relpath(path, folder)})
        annotations += [
            {"image_id": number, "category_id": ids[label], "bbox": box, "score": score}
            for label, score, box in detr.detect(path, threshold=0.8)
            if label in TABLEWARE
        ]
    categories = [{"id": ids[label], "name": name} for label, name in TABLEWARE.items()]
    folder.mkdir(exist_ok=True)
    coco = {"images": images, "annotations": annotations, "categories": categories}
    (folder / "train.json").write_text(json.dumps(coco))


if __name__ == "__main__":
    main()
