import numpy as np
import pytest
from helpers import both_ways
from hypothesis import given
from hypothesis import strategies as st

from foodzoo import functional
from foodzoo.runtime import mx

seeds = st.integers(0, 9999).map(np.random.default_rng)


def random_boxes(rng, count):
    corner = rng.integers(0, 6, (2, count, 2))
    return np.float32(np.concatenate([corner, corner + rng.integers(4, 9, (2, count, 2))], axis=2))


def counted_iou(first, second):
    a, b = (
        {(x, y) for x in range(int(x1), int(x2)) for y in range(int(y1), int(y2))} for x1, y1, x2, y2 in (first, second)
    )
    return len(a & b) / len(a | b)


@given(seeds)
def test_iou_counts_pixels(rng):
    first, second = random_boxes(rng, 3), random_boxes(rng, 4)
    expected = [[[counted_iou(a, b) for b in second[n]] for a in first[n]] for n in range(2)]
    np.testing.assert_allclose(both_ways(functional.iou, first, second), expected, atol=1e-6)


@given(seeds)
def test_nms_is_greedy(rng):
    boxes, scores = random_boxes(rng, 9), np.float32(rng.uniform(0.1, 1, (2, 9)))
    _, _, indices = both_ways(lambda F, s, b: functional.nms(F, s, b, 0.5, 9), scores, boxes)
    for n in range(2):
        kept = []
        for index in np.argsort(-scores[n]):
            if all(counted_iou(boxes[n, index], boxes[n, other]) <= 0.5 for other in kept):
                kept.append(index)
        assert indices[n].tolist() == kept + [-1] * (9 - len(kept))


@given(seeds)
def test_matching_is_pascals(rng):
    boxes, true_boxes, scores = random_boxes(rng, 8), random_boxes(rng, 4), np.float32(rng.random((2, 8)))
    ids, true_ids = np.float32(rng.integers(-1, 2, (2, 8))), np.float32(rng.integers(-1, 2, (2, 4)))
    hits = both_ways(functional.match_boxes, ids, scores, boxes, true_ids, true_boxes)
    for n in range(2):
        taken = set()
        for index in np.argsort(-scores[n]):
            overlaps = [counted_iou(boxes[n, index], box) for box in true_boxes[n]] * (true_ids[n] == ids[n, index])
            hit = ids[n, index] >= 0 and overlaps.max() >= 0.5 and overlaps.argmax() not in taken
            taken |= {overlaps.argmax()} if hit else set()
            assert hits[n, index] == hit


@given(seeds, st.integers(1, 7))
def test_top_k_with_ties(rng, k):
    scores, labels = np.float32(rng.integers(0, 3, (9, 6))), np.float32(rng.integers(0, 6, 9))
    expected = [label in np.argsort(-row, kind="stable")[:k] for row, label in zip(scores, labels, strict=True)]
    assert both_ways(lambda F, s, y: functional.top_k_hits(F, s, y, k), scores, labels).tolist() == expected


def test_top_k_overall_and_per_class():
    metric = functional.TopK(1)
    metric.update([mx.nd.array([0, 0, 0, 1])], [mx.nd.array([[1, 0]] * 4, mx.cpu(1))])
    assert isinstance(metric, mx.metric.EvalMetric) and metric.get() == (["top1", "top1_per_class"], [0.75, 0.5])


@pytest.mark.parametrize(
    ("by_class", "expected"), [(False, [2 / 3, 1, 2 / 3]), (True, [1 / 3, 1 / 2, 1 / 4, 1 / 6, 1 / 2, 1 / 6])]
)
def test_a_second_box_on_one_dish_is_a_false_positive(by_class, expected):
    left, right, padding = [0, 0, 4, 4], [5, 5, 9, 9], [-1] * 4
    truth = mx.nd.array([[0, 1, -1]]), mx.nd.array([[left, right, padding]])
    found = [
        mx.nd.array([rows], mx.cpu(1)) for rows in ([0, 0, 0, -1], [0.9, 0.8, 0.7, -1], [left, left, right, padding])
    ]
    metric = functional.BoxAccuracy(by_class=by_class)
    metric.update(truth, found)
    assert metric.get()[1][: len(expected)] == pytest.approx(expected)
