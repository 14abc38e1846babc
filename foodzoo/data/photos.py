"""Decoding: any photo, however it is handed over, becomes the same upright sRGB pixels."""

import io
import os
import threading
import warnings
from contextlib import ContextDecorator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import TypeAlias

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageFile, ImageOps

from foodzoo.errors import PhotoError

Source: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | np.ndarray

MAX_PIXELS = 300_000_000
# Pillow knows formats that are no photos, some of which run other programs (EPS runs Ghostscript).
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")
# Shrinking in whole steps stops this far above the wanted size, so that the last resize still filters.
HEADROOM = 1.4

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Web photos often have a damaged tag or two, which costs nothing here.
warnings.filterwarnings("ignore", ".*(Corrupt EXIF|Skipping tag|Truncated File Read)", module="PIL.TiffImagePlugin")
# Pillow refuses twice its limit and warns between the two; its default would refuse a 200-megapixel phone.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


@dataclass
class Photo:
    """`image` is upright RGB, perhaps shrunk. `width` and `height` are those of the upright original."""

    image: Image.Image
    width: int
    height: int
    taken: datetime | None = None


def describe(source: object) -> str:
    """How results and errors name a photo."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"<{type(source).__name__}>"


class _WholeFilesOnly(ContextDecorator):
    """GluonCV and others make Pillow fill cut-off files with grey, process-wide. Not while any of our decodes runs."""

    def __init__(self) -> None:
        self.lock, self.decodes, self.theirs = threading.Lock(), 0, False

    def __enter__(self) -> None:
        with self.lock:
            self.decodes += 1
            self.theirs |= ImageFile.LOAD_TRUNCATED_IMAGES
            ImageFile.LOAD_TRUNCATED_IMAGES = False

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.decodes -= 1
            if not self.decodes:
                ImageFile.LOAD_TRUNCATED_IMAGES, self.theirs = self.theirs, False


@_WholeFilesOnly()
def load_photo(source: Source, at_least: int | None = None) -> Photo:
    """Decode a photo. With `at_least`, it may come back smaller, with both sides that long or longer."""
    try:
        if isinstance(source, np.ndarray):
            return _decode(_from_array(source), at_least)
        if isinstance(source, Image.Image):
            return _decode(source, at_least)
        if not isinstance(source, str | os.PathLike | bytes):
            raise ValueError("expected a path, bytes, a PIL image or a numpy array")
        if not isinstance(source, bytes) and os.path.exists(source) and not os.path.isfile(source):
            raise ValueError("not a regular file")
        with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source, formats=FORMATS) as image:
            return _decode(image, at_least, ours=True)
    except Image.UnidentifiedImageError as error:
        raise PhotoError(f"{describe(source)}: empty, or not a photo in {', '.join(FORMATS)}") from error
    except Image.DecompressionBombError as error:
        raise PhotoError(f"{describe(source)}: over the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except Exception as error:  # Pillow's decoders raise a dozen types on damaged files
        reason = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
        raise PhotoError(f"{describe(source)}: {reason}") from error


def _from_array(array: np.ndarray) -> Image.Image:
    pixels = array[..., 0] if array.ndim == 3 and array.shape[2] == 1 else array
    channels_last = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (3, 4))
    if not channels_last or pixels.dtype not in (np.uint8, np.uint16) or not pixels.size:
        raise ValueError(
            "expected a uint8 array from 0 to 255 (or uint16), shaped (H, W), (H, W, 1), (H, W, 3) RGB or "
            f"(H, W, 4) RGBA, got {array.dtype} of shape {array.shape}"
        )
    return Image.fromarray(pixels if pixels.dtype == np.uint8 else (pixels >> 8).astype(np.uint8))


def _decode(image: Image.Image, at_least: int | None, ours: bool = False) -> Photo:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError
    step = 1
    while at_least and min(width, height) / (2 * step) >= at_least * HEADROOM:
        step *= 2
    if ours and image.format in ("JPEG", "MPO"):
        image.draft(None, (width // step, height // step))
        step //= round(width / image.width)
    image.load()
    if image.format == "TIFF":  # turned upright, and so resized, by `load`
        width, height = image.size
    exif = image.getexif()
    if exif.get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        width, height = height, width
    profile = image.info.get("icc_profile")
    small = _to_8_bit(image)
    small = _to_srgb(small.reduce(step) if step > 1 else small, profile)
    # Only the orientation travels on: other tags may be damaged, and may hold the GPS position.
    upright = Image.Exif()
    upright[ExifTags.Base.Orientation] = exif.get(ExifTags.Base.Orientation, 1)
    small = small.copy() if small is image else small
    small.info = {"exif": upright.tobytes()}
    ImageOps.exif_transpose(small, in_place=True)
    small.info = {}
    return Photo(small, width, height, _taken(exif))


def _to_8_bit(image: Image.Image) -> Image.Image:
    """-> L, RGB or CMYK, with transparency shown on white."""
    if image.mode == "F":
        raise ValueError("floating-point pixels have no agreed scale; save the photo with 8 or 16 bits")
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


@lru_cache(maxsize=16)
def _srgb_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        # Without its one-pixel cache, a transform can be shared between threads.
        return ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
        )
    except ImageCms.PyCMSError:  # damaged, or for another colour space; browsers ignore it too
        return None


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    transform = _srgb_transform(profile, image.mode) if profile else None
    if transform:
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


def _taken(exif: Image.Exif) -> datetime | None:
    text = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal) or exif.get(ExifTags.Base.DateTime)
    try:
        return datetime.strptime(str(text).strip("\0 ")[:19].replace("-", ":").replace("T", " "), "%Y:%m:%d %H:%M:%S")
    except ValueError:
        return None


def fit(image: Image.Image, size: int, resize: str, crop: float = 1.0) -> np.ndarray:
    """-> (size, size, 3) uint8. `stretch` takes it all; `center` takes a square, `crop` of the short side."""
    box = (0.0, 0.0, float(image.width), float(image.height))
    if resize == "center":
        side = min(image.size) * crop
        left, top = (image.width - side) / 2, (image.height - side) / 2
        box = (left, top, left + side, top + side)
    return np.asarray(image.resize((size, size), Image.Resampling.BILINEAR, box))
