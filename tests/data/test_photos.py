import io
import os
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from helpers import picture
from PIL import Image, ImageCms

from foodzoo import PhotoError
from foodzoo.data.folders import expand
from foodzoo.data.photos import fit, load_photo

CLEAN = picture()
T = Image.Transpose
STORED = {
    1: None,
    2: T.FLIP_LEFT_RIGHT,
    3: T.ROTATE_180,
    4: T.FLIP_TOP_BOTTOM,
    5: T.TRANSPOSE,
    6: T.ROTATE_90,
    7: T.TRANSVERSE,
    8: T.ROTATE_270,
}


def encoded(image, format, **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def difference(source, expected=CLEAN):
    photo = load_photo(source)
    assert (photo.width, photo.height) == photo.image.size == expected.size and photo.image.mode == "RGB"
    return np.abs(np.float32(photo.image) - np.float32(expected.convert("RGB"))).mean()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(format, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    stored = CLEAN if orientation == 1 else CLEAN.transpose(STORED[orientation])
    data = encoded(stored, format, exif=exif.tobytes())
    assert difference(data) < 6 and difference(Image.open(io.BytesIO(data))) < 6


@pytest.mark.parametrize(
    "source",
    [
        encoded(CLEAN, "JPEG", progressive=True),
        encoded(CLEAN.convert("CMYK"), "JPEG"),
        encoded(CLEAN, "MPO", save_all=True, append_images=[picture(1)]),
        encoded(CLEAN, "GIF", save_all=True, append_images=[picture(1)]),
        encoded(CLEAN.quantize(), "PNG"),
        encoded(CLEAN, "PNG", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()),
        encoded(CLEAN, "PNG", icc_profile=b"damaged"),
        np.asarray(CLEAN.convert("RGBA")),
        np.asarray(CLEAN).astype(np.uint16) * 257,
    ],
    ids=["progressive", "cmyk", "mpo", "gif", "palette", "profile", "damaged-profile", "rgba", "uint16"],
)
def test_one_picture_is_the_same_however_it_is_saved(source):
    assert difference(source) < 9


def test_grey_in_every_form():
    grey = np.asarray(CLEAN.convert("L"))
    for source in (grey, grey[..., None], encoded(Image.fromarray(grey.astype(np.uint16) * 257), "PNG")):
        assert difference(source, CLEAN.convert("L")) == 0


def test_transparency_is_shown_on_white():
    clear = Image.new("RGBA", (4, 4), (0, 0, 0, 0))
    for source in (clear, encoded(clear, "PNG"), encoded(clear, "GIF"), clear.convert("LA")):
        assert np.asarray(load_photo(source).image).min() == 255


@pytest.mark.parametrize(
    "array", [np.zeros((9, 9, 3), np.float32), np.zeros((3, 9, 9), np.uint8), np.zeros((0, 9, 3), np.uint8)]
)
def test_an_unclear_array_says_what_is_wanted(array):
    with pytest.raises(PhotoError, match=r"expected a uint8 array.*\(H, W, 3\)"):
        load_photo(array)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF"])
@pytest.mark.parametrize("share", [0, 0.01, 0.7])
def test_half_a_file_is_an_error_that_names_it(format, share, tmp_path, monkeypatch):
    monkeypatch.setattr("PIL.ImageFile.LOAD_TRUNCATED_IMAGES", True)  # as importing GluonCV leaves it
    data = encoded(picture(size=(400, 300)), format)
    (tmp_path / "lunch.jpg").write_bytes(data[: int(len(data) * share)])
    with pytest.raises(PhotoError, match="lunch.jpg"):
        load_photo(tmp_path / "lunch.jpg", 50)


@pytest.mark.parametrize("size", [(1, 1), (20000, 40), (3, 5000)])
@pytest.mark.parametrize("rule", ["center", "stretch"])
def test_extreme_shapes(size, rule):
    photo = load_photo(encoded(Image.new("RGB", size, "red"), "JPEG"), 224)
    assert (photo.width, photo.height) == size and fit(photo.image, 224, rule, 0.875)[..., 0].min() > 240


@pytest.mark.parametrize("side", [17400, 60000])
def test_too_many_pixels_are_refused_from_the_header(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\1IDAT"
    with pytest.raises(PhotoError, match="300 megapixels"):
        load_photo(png)


def test_a_200_megapixel_jpeg_loads_in_little_memory(tmp_path):
    Image.new("L", (16320, 12240), 90).save(tmp_path / "big.jpg")
    code = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
from foodzoo.data.photos import load_photo
print(load_photo(sys.argv[1], 280).width)
"""
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "big.jpg"], env=one_thread, capture_output=True, timeout=60
    )
    assert done.stdout == b"16320\n" and not done.stderr


def test_folders_skip_litter_and_loops(tmp_path):
    wanted = [tmp_path / "A.JPG", tmp_path / "昼ご飯" / "b.heic"]
    for path in (*wanted, *(tmp_path / name for name in (".DS_Store", "._A.JPG", "Thumbs.db", "__MACOSX/A.JPG"))):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"")
    (tmp_path / "昼ご飯" / "up").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to(tmp_path / "self")
    assert list(expand(tmp_path)) == wanted


def test_every_public_test_file_decodes(sample):
    photos = list(expand(sample / "formats"))
    assert len(photos) > 10 and all(min(load_photo(path, 224).image.size) > 0 for path in photos)
