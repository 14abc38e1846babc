import cv2
import numpy as np
import pytest
from helpers import both_ways
from hypothesis import given
from hypothesis import strategies as st

from foodzoo import functional
from foodzoo.runtime import mx


@st.composite
def batches(draw):
    shape = [draw(st.integers(1, limit)) for limit in (3, 40, 40)]
    low, high = sorted(draw(st.integers(0, 255)) for _ in range(2))
    return np.random.default_rng(draw(st.integers(0, 999))).integers(low, high + 1, (*shape, 3), dtype=np.uint8)


def hsv(images):
    return np.stack([cv2.cvtColor(np.float32(image), cv2.COLOR_RGB2HSV) for image in images])


@given(batches())
def test_equalised_value_is_opencvs_and_the_colour_stays(images):
    result = both_ways(functional.equalize_value, images)
    value = np.stack([cv2.equalizeHist(image.max(2)) for image in images])
    np.testing.assert_allclose(result.max(3), value, atol=1e-3)
    lit = value > 0
    np.testing.assert_allclose(
        (result / value.clip(1)[..., None])[lit], (images / images.max(3, keepdims=True).clip(1))[lit], atol=1e-5
    )


def test_a_graph_that_knows_its_batch_size_equalises_alike():
    images = mx.nd.array(np.random.default_rng(0).integers(20, 200, (3, 9, 7, 3)))
    graphs = [functional.equalize_value(mx.sym, mx.sym.var("x", shape=shape)) for shape in (None, images.shape)]
    assert ["one_hot" in graph.tojson() for graph in graphs] == [True, False]
    np.testing.assert_array_equal(*(graph.eval(x=images)[0].asnumpy() for graph in graphs))


@given(batches())
def test_hsv_is_opencvs_and_comes_back(images):
    converted = both_ways(functional.rgb_to_hsv, images)
    np.testing.assert_allclose(converted, hsv(images), atol=2e-3)
    np.testing.assert_allclose(both_ways(functional.hsv_to_rgb, converted), images, atol=1e-2)


@pytest.mark.parametrize("equalize", [False, True])
@given(batches())
def test_normalize(equalize, images):
    mean, std = np.array([0.4, 0.5, 0.6]), np.array([0.2, 0.3, 0.4])
    source = both_ways(functional.equalize_value, images) if equalize else images
    result = both_ways(lambda F, x: functional.normalize(F, x, mean.tolist(), std.tolist(), equalize), images)
    np.testing.assert_allclose(result, ((source / 255 - mean) / std).transpose(0, 3, 1, 2), atol=1e-4)


@given(batches(), st.integers(2, 50), st.integers(2, 50))
def test_resize_is_opencvs(images, height, width):
    expected = np.stack([cv2.resize(np.float32(image), (width, height)) for image in images])
    np.testing.assert_allclose(
        both_ways(lambda F, x: functional.resize(F, x, height, width), images), expected, atol=0.02
    )


def test_crops_come_from_their_own_photos():
    images = np.random.default_rng(0).uniform(0, 255, (2, 20, 30, 3)).astype(np.float32)
    boxes = np.float32([[[2, 3, 10, 11], [0, 0, 16, 16]]] * 2)
    crops = both_ways(lambda F, x, b: functional.crop(F, x, b, 8), images, boxes)
    np.testing.assert_allclose(crops[[0, 2]], images[:, 3:11, 2:10], atol=1e-3)
    np.testing.assert_allclose(
        crops[3], cv2.resize(images[1, :16, :16], (8, 8), interpolation=cv2.INTER_AREA), atol=1e-3
    )
    np.testing.assert_array_equal(
        both_ways(lambda F, x: functional.center_crop(F, x, 2), images), images[:, 2:-2, 2:-2]
    )


def test_a_box_without_area_can_be_cropped():
    boxes = np.float32([[[-1] * 4, [3, 3, 3, 3], [5, 5, 2, 2]]])
    assert np.isfinite(both_ways(lambda F, x, b: functional.crop(F, x, b, 4), np.ones((1, 8, 8, 3), "f4"), boxes)).all()
