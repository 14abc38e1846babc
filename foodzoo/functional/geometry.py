"""Resizing and cropping batches laid out as (N, H, W, C)."""

from foodzoo.runtime import Ops, Tensor


def _planar(F: Ops, images: Tensor) -> Tensor:
    return F.transpose(F.cast(images, "float32"), (0, 3, 1, 2))


def resize(F: Ops, images: Tensor, height: int, width: int) -> Tensor:
    """Bilinear, as `cv2.resize` does it."""
    resized = F.contrib.BilinearResize2D(_planar(F, images), height=height, width=width, align_corners=False)
    return F.transpose(resized, (0, 2, 3, 1))


def center_crop(F: Ops, images: Tensor, margin: int) -> Tensor:
    """Take `margin` pixels off each side."""
    end = -margin or None
    return F.slice(images, begin=(None, margin, margin), end=(None, end, end))


def crop(F: Ops, images: Tensor, boxes: Tensor, size: int) -> Tensor:
    """Cut (N, K, 4) boxes out of their photos and stretch each to a square -> (N * K, size, size, C).

    A box larger than `size` is averaged down, not sampled, so fine patterns don't alias.
    """
    photo = F.reshape(F.contrib.arange_like(boxes, axis=0), (-1, 1, 1))
    photo = F.broadcast_like(photo, F.slice_axis(boxes, axis=2, begin=0, end=1))
    low, high = F.split(boxes, axis=2, num_outputs=2)
    # ROIAlign aborts the process on a box without area, such as padding.
    regions = F.reshape(F.concat(photo, low, F.maximum(high, low + 0.01), dim=2), (-1, 5))
    crops = F.contrib.ROIAlign(_planar(F, images), regions, (size, size), 1.0, aligned=True)
    return F.transpose(crops, (0, 2, 3, 1))
