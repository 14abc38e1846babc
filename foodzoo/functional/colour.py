"""Colour operators on batches laid out as (N, H, W, 3), RGB, 0 to 255."""

from collections.abc import Sequence

from foodzoo.runtime import Ops, Tensor


def _known_batch(x: Tensor) -> int:
    """The length of an array, or of a symbol whose inputs have declared shapes. Otherwise 0."""
    if not hasattr(x, "list_inputs"):
        return len(x)
    declared = x.attr_dict()
    if not all("__shape__" in declared.get(name, {}) for name in x.list_inputs()):
        return 0  # some operators raise when they are asked for a shape too early
    return x.infer_shape_partial()[1][0][0]


def _histogram(F: Ops, levels: Tensor, bins: Tensor) -> Tensor:
    """(N, P) whole numbers from 0 to 255, and those plus 256 for each photo before theirs -> (N, 256) counts.

    `F.histogram` does not hybridize, and `foreach` corrupts memory in a statically allocated graph.
    Scatter-add needs the batch size and does not export. The product of the two 4-bit halves is slower, and does.
    """
    if batch := _known_batch(levels):
        places = F.reshape(bins, (1, -1))
        counts = F._internal._backward_gather_nd(F.reshape(F.ones_like(bins), (-1,)), places, shape=(batch * 256,))
        return F.reshape(counts, (batch, 256))
    high = F.floor(levels / 16)
    return F.reshape(F.batch_dot(F.one_hot(high, 16), F.one_hot(levels - high * 16, 16), transpose_a=True), (0, 256))


def _round_half_even(F: Ops, x: Tensor) -> Tensor:
    """As OpenCV rounds; neither `round` nor `rint` does."""
    nearest = F.floor(x + 0.5)
    odd = nearest - 2 * F.floor(nearest / 2)
    return nearest - odd * (nearest - x == 0.5)


def _equalizing_table(F: Ops, counts: Tensor, levels: Tensor) -> Tensor:
    """(N, 256) counts -> the (N, 256) table of `cv2.equalizeHist`."""
    at_or_below = F.broadcast_greater_equal(F.transpose(levels), levels)
    cumulative = F.FullyConnected(counts, at_or_below, no_bias=True, num_hidden=256)
    darkest = F.sum(counts * (cumulative - counts == 0), axis=1, keepdims=True)
    spread = F.broadcast_sub(F.slice_axis(cumulative, axis=1, begin=255, end=256), darkest)
    scaled = F.broadcast_mul(F.relu(F.broadcast_sub(cumulative, darkest)), 255 / F.maximum(spread, 1))
    # A flat photo has no spread, and stays as it is.
    return _round_half_even(F, scaled) + F.broadcast_mul(levels, spread == 0)


def _channels(F: Ops, images: Tensor) -> Tensor:
    return F.split(F.cast(images, "float32"), axis=3, num_outputs=3)


def _equalizing_gain(F: Ops, red: Tensor, green: Tensor, blue: Tensor) -> Tensor:
    """The factor that takes each pixel's V to its equalised value, in the shape of one channel.

    Scaling a pixel's three channels alike changes V and leaves hue and saturation, so the trip
    through HSV is not needed.
    """
    value = F.maximum(F.maximum(red, green), blue)
    level = F.reshape(F.floor(F.clip(value, 0, 255) + 0.5), (0, -1))
    bins = F.broadcast_add(level, F.reshape(F.contrib.arange_like(level, axis=0), (-1, 1)) * 256)
    counts = _histogram(F, level, bins)
    levels = F.reshape(F.contrib.arange_like(counts, axis=1), (1, 256))
    gains = F.broadcast_div(_equalizing_table(F, counts, levels), F.maximum(levels, 1))
    return F.reshape_like(F.take(F.reshape(gains, (-1,)), bins), value)


def equalize_value(F: Ops, images: Tensor) -> Tensor:
    """Equalise the histogram of HSV's V channel, photo by photo. (N, H, W, 3) in and out."""
    return F.broadcast_mul(F.cast(images, "float32"), _equalizing_gain(F, *_channels(F, images)))


def rgb_to_hsv(F: Ops, images: Tensor) -> Tensor:
    """RGB -> hue in degrees, saturation from 0 to 1, and value on the input's scale."""
    red, green, blue = _channels(F, images)
    value = F.maximum(F.maximum(red, green), blue)
    chroma = value - F.minimum(F.minimum(red, green), blue)
    step = 60 / F.maximum(chroma, 1e-12)
    hue = F.where(value == green, (blue - red) * step + 120, (red - green) * step + 240)
    hue = F.where(value == red, (green - blue) * step, hue)
    return F.concat(hue + 360 * (hue < 0), chroma / F.maximum(value, 1e-12), value, dim=3)


def hsv_to_rgb(F: Ops, images: Tensor) -> Tensor:
    """The inverse of `rgb_to_hsv`."""
    hue, saturation, value = _channels(F, images)
    sectors = [(hue / 60 + offset) % 6 for offset in (5, 3, 1)]
    return F.concat(*[value * (1 - saturation * F.clip(F.minimum(k, 4 - k), 0, 1)) for k in sectors], dim=3)


def normalize(F: Ops, images: Tensor, mean: Sequence[float], std: Sequence[float], equalize: bool = False) -> Tensor:
    """(N, H, W, 3), 0 to 255 -> (N, 3, H, W) for a network. `mean` and `std` are on a scale of 0 to 1.

    `equalize` does what `equalize_value` does first, on the planes, where it is quicker.
    """
    planar = F.transpose(F.cast(images, "float32"), (0, 3, 1, 2))
    planes = list(F.split(planar, axis=1, num_outputs=3))
    if equalize:
        gain = _equalizing_gain(F, *planes)
        planes = [plane * gain for plane in planes]
    return F.concat(*[planes[c] * (1 / (255 * std[c])) - mean[c] / std[c] for c in range(3)], dim=1)
