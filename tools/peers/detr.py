"""DETR, the generic detector behind the tableware labels and the Faster R-CNN baseline."""

from collections.abc import Iterator
from pathlib import Path

import torch
from PIL import Image, ImageOps
from transformers import AutoImageProcessor, AutoModelForObjectDetection

REPO = "facebook/detr-resnet-50"
REVISION = "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"


class Detr:
    def __init__(self, shortest_edge: int = 800, bfloat16: bool = False) -> None:
        size = {"shortest_edge": shortest_edge, "longest_edge": shortest_edge * 5 // 3}
        self.processor = AutoImageProcessor.from_pretrained(REPO, revision=REVISION, size=size)
        self.model = AutoModelForObjectDetection.from_pretrained(REPO, revision=REVISION).eval()
        self.bfloat16 = bfloat16

    def detect(self, path: Path, threshold: float) -> Iterator[tuple[str, float, list[float]]]:
        """Yield (label, score, [x, y, width, height]) in pixels of the upright photo."""
        photo = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
        with torch.inference_mode(), torch.autocast("cpu", enabled=self.bfloat16):
            output = self.model(**self.processor(photo, return_tensors="pt"))
        output.logits, output.pred_boxes = output.logits.float(), output.pred_boxes.float()
        [found] = self.processor.post_process_object_detection(output, threshold, [photo.size[::-1]])
        for label, score, box in zip(found["labels"], found["scores"], found["boxes"], strict=True):
            x1, y1, x2, y2 = box.clamp(min=0).tolist()
            extent = [min(x2, photo.width) - x1, min(y2, photo.height) - y1]
            yield self.model.config.id2label[int(label)], float(score), [x1, y1, *extent]
