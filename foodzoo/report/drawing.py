"""Boxes, names and the heat map, drawn on a photo. Drawings carry none of the photo's metadata."""

import base64
import hashlib
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from foodzoo.data.dataset import Box
from foodzoo.data.photos import Source, load_photo
from foodzoo.files import replacing
from foodzoo.inference.results import Result

COLOURS = {"food": (0, 102, 235), "tableware": (110, 110, 110), "true": (0, 190, 60)}
HEAT = (255, 60, 0)


def _font_files() -> Iterator[str]:
    """matplotlib's DejaVu Sans, as Pillow's own font has only ASCII. Then the machine's, for other scripts."""
    import matplotlib

    yield str(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))
    from matplotlib.font_manager import findSystemFonts

    yield from sorted(findSystemFonts(), key=lambda path: ("Regular" not in path, path))


@lru_cache(maxsize=1024)
def _font_file(letters: frozenset[str]) -> str:
    """The first font that has all the `letters`, or else the first of all."""
    from matplotlib.ft2font import FT2Font

    for path in _font_files():
        with suppress(OSError, RuntimeError):  # FreeType can't read it
            font = FT2Font(path)
            if font.scalable and all(font.get_char_index(ord(letter)) for letter in letters):
                return path
    return next(_font_files())


def _tag(image: Image.Image, corner: Sequence[float], parts: Sequence[str], colour: tuple[int, int, int]) -> None:
    """Each part has a font of its own, as the font for a name may have no digits for its score."""
    pen, size = ImageDraw.Draw(image), max(11, max(image.size) // 48)
    texts = [" ".join(part.split()) for part in parts]  # on one line
    runs = [(text, ImageFont.truetype(_font_file(frozenset(text)), size)) for text in texts]
    widths = [font.getlength(text) + size / 3 for text, font in runs]
    width, height = sum(widths), 1.4 * size
    left, top = max(0, min(corner[0], image.width - width)), max(0, min(corner[1], image.height - height))
    pen.rectangle((left, top, left + width, top + height), colour)
    for (text, font), start in zip(runs, accumulate(widths, initial=left + size / 6), strict=False):
        pen.text((start, top + 1.05 * size), text, "white", font, anchor="ls")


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
        _tag(image, box * scale, (label, f"{score:.2f}"), COLOURS[kind])
    if not len(result.xyxy):
        top = [result.top[0]["label"], f"{result.top[0]['score']:.2f}"] if result.top else ["no dish"]
        _tag(image, (0, 0), ["not food"] if result.is_food is False else top, COLOURS["food"])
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
