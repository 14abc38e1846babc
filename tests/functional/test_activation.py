import cv2
import numpy as np
import pytest
from helpers import both_ways
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from foodzoo import functional

seeds = st.integers(0, 9999).map(np.random.default_rng)
EIGHT = np.ones((3, 3))


def same_regions(mask):
    ours = both_ways(lambda F, x: functional.connected_regions(F, x, len(mask)), np.float32([mask]))[0]
    theirs, count = ndimage.label(mask, EIGHT)
    return len(set(zip(ours, theirs.ravel(), strict=True)) - {(0, 0)}) == len(set(ours) - {0}) == count


@given(seeds, st.floats(0.1, 0.9))
def test_regions_are_scipys(rng, density):
    assert same_regions(rng.random((56, 56)) < density)


def test_a_winding_region_is_one():
    snake = np.zeros((56, 56), bool)
    snake[::2], snake[1::4, -1], snake[3::4, 0] = True, True, True
    assert same_regions(snake) and same_regions(snake.T)


def test_the_map_is_equation_1():
    rng = np.random.default_rng(0)
    features, weights = rng.normal(size=(2, 5, 3, 4)).astype(np.float32), rng.normal(size=5).astype(np.float32)
    np.testing.assert_allclose(
        both_ways(functional.activation_map, features, weights), np.einsum("nkhw,k->nhw", features, weights), atol=1e-5
    )


def papers_boxes(heat, t, s, e):
    heat = cv2.resize(heat, (56, 56))
    labels, _ = ndimage.label(heat >= t * heat.max(), EIGHT)
    for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        if (labels == number).mean() >= s:
            low, high = np.array([columns.start, rows.start]), np.array([columns.stop, rows.stop])
            margin = (high - low) * e / 2
            yield heat[labels == number].mean(), *np.clip([*(low - margin), *(high + margin)], 0, 56) * 4


@given(seeds, st.sampled_from([0.2, 0.4, 0.6]), st.sampled_from([0.02, 0.1]), st.sampled_from([0, 0.2, 1]))
def test_boxes_follow_the_papers_four_steps(rng, t, s, e):
    maps = np.float32([cv2.resize(rng.normal(0.5, 1, (5, 5)), (14, 14)) for _ in range(2)])
    scores, boxes = both_ways(lambda F, x: functional.boxes_from_map(F, x, 224, t, s, e), maps)
    for heat, score, box in zip(maps, scores, boxes, strict=True):
        found = sorted(np.column_stack([score, box])[score >= 0].tolist())
        np.testing.assert_allclose(found, sorted(papers_boxes(heat, t, s, e)), atol=1e-3)


@pytest.mark.parametrize(("level", "count"), [(0, 0), (-2, 0), (3, 1)])
def test_flat_maps_give_no_nan(level, count):
    scores, boxes = both_ways(functional.boxes_from_map, np.full((1, 14, 14), level, np.float32))
    assert np.isfinite(boxes).all() and (scores >= 0).sum() == count and (boxes[scores < 0] == -1).all()
