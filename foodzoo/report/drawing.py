"""Boxes, names and the heat map, drawn on a photo. Drawings carry none of the photo's metadata."""

import base64
import hashlib
import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from foodzoo.data.dataset import Box
from foodzoo.data.photos import Source, load_photo
from foodzoo.files import replacing
from foodzoo.inference.results import Result

COLOURS = {"food": (0, 102, 235), "tableware": (110, 110, 110), "true": (0, 190, 60)}
HEAT = (255, 60, 0)


@lru_cache(maxsize=8)
def _font(size: int) -> ImageFont.FreeTypeFont:
    """matplotlib's DejaVu Sans, which has accents, Greek and Cyrillic. Pillow's own font has only ASCII."""
    import matplotlib

    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), size)


def _tag(image: Image.Image, corner: Sequence[float], text: str, colour: tuple[int, int, int]) -> None:
    pen, font = ImageDraw.Draw(image), _font(max(11, max(image.size) // 48))
    *_, width, height = pen.textbbox((0, 0), text, font)
    left, top = max(0, min(corner[0], image.width - width - 6)), max(0, min(corner[1], image.height - height - 4))
    pen.rectangle((left, top, left + width + 6, top + height + 4), colour)
    pen.text((left + 3, top + 1), text, "white", font)


def draw(source: Source, result: Result, longest: int = 1600, true_boxes: Sequence[Box] = ()) -> Image.Image:
    """The upright photo, at most `longest` pixels long, with the result on it. `true_boxes` are green."""
    image = load_photo(source, longest // 2).image
    image.thumbnail((longest, longest))
    if result.heat is not None and result.is_food:
        strength = np.maximum(result.heat, 0) / max(result.heat.max(), 1e-9) * 110
        image.paste(HEAT, mask=Image.fromarray(strength.astype(np.uint8)).resize(image.size, Image.Resampling.BILINEAR))
    scale, line = (
        np.array([image.width / result.width, image.height / result.height] * 2),
        max(2, max(image.size) // 300),
    )
    for box, kind in [*((box, "true") for box in true_boxes), *zip(result.xyxy, result.kinds, strict=True)]:
        ImageDraw.Draw(image).rectangle((scale * box).tolist(), outline=COLOURS[kind], width=line)
    for box, label, score, kind in zip(result.xyxy, result.labels, result.confidence, result.kinds, strict=True):
        _tag(image, box * scale, f"{label} {score:.2f}", COLOURS[kind])
    if not len(result.xyxy):
        top = f"{result.top[0]['label']} {result.top[0]['score']:.2f}" if result.top else "no dish"
        _tag(image, (0, 0), "not food" if result.is_food is False else top, COLOURS["food"])
    return image


def save_drawing(result: Result, folder: Path) -> Path:
    """The name has a hash of the photo's path, so it is neither an input's name nor another photo's drawing's."""
    source = Path(result.source)
    target = folder / f"{source.stem[:50]}-{hashlib.sha256(bytes(source.resolve())).hexdigest()[:8]}.jpg"
    with replacing(target) as scratch:
        draw(source, result).save(scratch, quality=88)
    return target


def data_url(image: Image.Image) -> str:
    image.save(encoded := io.BytesIO(), "JPEG", quality=72)
    return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()
