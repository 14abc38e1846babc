"""The first paper's baselines as a COCO results file, for `foodzoo eval --boxes`."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import cv2
from tqdm import tqdm


def selective_search(path: Path, longest: int = 300) -> Iterator[tuple[str, float, list[float]]]:
    photo = cv2.imread(str(path))
    scale = min(1, longest / max(photo.shape))
    search = cv2.ximgproc.segmentation.createSelectiveSearchSegmentation()  # type: ignore[attr-defined]
    search.setBaseImage(cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    search.switchToSelectiveSearchFast()
    return (("", 1.0, (box / scale).tolist()) for box in search.process())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=("selective-search", "detr"))
    parser.add_argument("photos", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    if args.method == "detr":
        from detr import Detr

        detr = Detr(shortest_edge=480)
    results = [
        {"image_id": path.name, "category_id": 1, "bbox": box, "score": score}
        for path in tqdm({path.name: path for path in args.photos}.values())
        for _, score, box in (detr.detect(path, 0.5) if args.method == "detr" else selective_search(path))
    ]
    args.out.write_text(json.dumps(results))


if __name__ == "__main__":
    main()
