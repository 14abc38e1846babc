"""Scoring boxes, alone and with their names, and the grid search for the activation map's t, s and e."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from foodzoo import runtime
from foodzoo.data.labels import label_key
from foodzoo.errors import UsageError
from foodzoo.evaluation.outcomes import Outcomes
from foodzoo.evaluation.recognition import interval
from foodzoo.functional.activation import SIDE, expanded, least_pixels, regions_from_map
from foodzoo.functional.boxes import area, overlap
from foodzoo.functional.metrics import BOX_RATES, BoxAccuracy, box_rates
from foodzoo.models.localiser import GoogLeNetGAP
from foodzoo.runtime import Tensor, mx

IOUS = tuple(step / 10 for step in range(1, 10))
THRESHOLDS = (0.2, 0.4, 0.6, 0.8, 1.0)
MIN_SIZES = (0.0, 0.02, 0.04, 0.06, 0.08, 0.1)
EXPANSIONS = (0.0, *THRESHOLDS)
#: Pairs of boxes that are compared at once. Generic proposals come by the thousand.
MOST_PAIRS = 250_000


def _stacked(rows: Sequence[Any], *shape: int) -> Tensor:
    """Rows of any length -> one array, padded with -1."""
    table = np.full((len(rows), max(1, *map(len, rows)), *shape), -1, np.float32)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = np.reshape(row, (-1, *shape))
    return mx.nd.array(table)


def _merged(found: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Boxes that lie inside one true box become the one box around them, and the others' class -1."""
    if not len(found) or not len(true):
        return found
    boxes = mx.nd.array(found[None, :, 2:])
    inside = overlap(mx.nd, boxes, mx.nd.array(true[None])).asnumpy()[0] / (area(mx.nd, boxes).asnumpy().T + 1e-9)
    owners = np.where(inside.max(1) > 0.8, inside.argmax(1), -1)
    for owner in set(owners) - {-1}:
        first, *others = group = np.flatnonzero(owners == owner)
        found[first, 2:], found[others] = [*found[group, 2:4].min(0), *found[group, 4:].max(0)], -1
    return found


def _arrays(outcomes: Outcomes, merge: bool = False) -> tuple[list[Tensor], list[Tensor]]:
    """-> the metrics' labels and predictions. A class that the model lacks gets an id of its own."""
    ids = dict(outcomes.index)
    true_ids = [
        [ids.setdefault(label_key(name), len(ids) + len(outcomes.classes)) for name in s.box_labels]
        for s, _ in outcomes.pairs
    ]
    tableware = {ids[label_key(name)] for name in outcomes.tableware}
    labels_tableware = any(tableware & set(row) for row in true_ids)
    rows = []
    for sample, result in outcomes.pairs:
        table = np.column_stack([result.class_id, result.confidence, result.xyxy])
        table = table[np.array([labels_tableware or kind == "food" for kind in result.kinds], bool)]
        rows.append(_merged(table, np.array(sample.boxes)) if merge else table)
    found = _stacked(rows, 6)
    return [_stacked(true_ids), _stacked([s.boxes for s, _ in outcomes.pairs], 4)], [
        found[:, :, 0],
        found[:, :, 1],
        found[:, :, 2:],
    ]


def _measured(truth: Sequence[Tensor], found: Sequence[Tensor], min_iou: float, by_class: bool) -> BoxAccuracy:
    metric = BoxAccuracy(min_iou, by_class)
    step = max(1, MOST_PAIRS // (truth[0].shape[1] * found[0].shape[1]))
    for start in range(0, len(truth[0]), step):
        rows = slice(start, min(start + step, len(truth[0])))
        metric.update([array[rows] for array in truth], [array[rows] for array in found])
    return metric


def _summary(metric: BoxAccuracy) -> dict[str, Any]:
    counts = metric.of_photos
    scores = {name: value for name, value in metric.get_name_value() if metric.by_class or name in BOX_RATES}
    return scores | {"interval": interval(lambda rows: float(box_rates(counts[rows].sum(0))[2]), len(counts))}


def box_scores(outcomes: Outcomes, merge: bool = False) -> dict[str, Any]:
    """`localisation` ignores names, and `joint` needs them right. Both are at IoU 0.5."""
    truth, found = _arrays(outcomes, merge)
    metrics = {iou: _measured(truth, found, iou, by_class=False) for iou in IOUS}
    labels = [label_key(name) for sample, _ in outcomes.pairs for name in sample.box_labels]
    by_iou = {str(iou): dict(metric.get_name_value()[:3]) for iou, metric in metrics.items()}
    scores = {"localisation": {"boxes": len(labels), **_summary(metrics[0.5]), "by_iou": by_iou}}
    if known := sum(label in outcomes.index for label in labels):
        voc = runtime.gluoncv_module("utils.metrics.voc_detection").VOCMApMetric()
        voc.update(found[2], found[0], found[1], truth[1], truth[0])
        joint = _summary(_measured(truth, found, 0.5, by_class=True))
        scores["joint"] = joint | {
            "voc_map": float(voc.get()[1]),
            "boxes_of_classes_that_the_model_lacks": len(labels) - known,
        }
    return scores


def grid_search(outcomes: Outcomes) -> list[dict[str, float]]:
    """Every t, s and e of the paper's grid, and e = 0, best first by accuracy averaged over IoU 0.1 to 0.9."""
    if not outcomes.has_boxes or outcomes.pairs[0][1].heat is None:
        raise UsageError("the grid search needs a model with an activation map, and data with boxes")
    unit = [np.reshape(s.boxes, (-1, 4)) / ([r.width, r.height] * 2) for s, r in outcomes.pairs]
    truth = [_stacked([[0] * len(boxes) for boxes in unit]), _stacked(unit, 4)]
    maps = mx.nd.array(np.stack([np.asarray(result.heat) * bool(result.is_food) for _, result in outcomes.pairs]))
    # The regions depend on t alone, so every s and e of one t is scored in one long batch.
    settings = list(product(MIN_SIZES, EXPANSIONS))
    truth = [array.tile((len(settings), *[1] * (array.ndim - 1))) for array in truth]
    rows = []
    for threshold in THRESHOLDS:
        scores, boxes, pixels = regions_from_map(mx.nd, maps, threshold, 0, GoogLeNetGAP.max_boxes)
        each = [((pixels >= least_pixels(s, SIDE)) - 1, scores, expanded(mx.nd, boxes, e)) for s, e in settings]
        found = [mx.nd.concat(*column, dim=0) for column in zip(*each, strict=True)]
        counts = np.stack([_measured(truth, found, iou, by_class=False).of_photos for iou in IOUS])
        accuracies = box_rates(counts.reshape(len(IOUS), len(settings), -1, 3).sum(2))[..., 2]
        for (min_size, expansion), by_iou in zip(settings, accuracies.T.tolist(), strict=True):
            setting = {"threshold": threshold, "min_size": min_size, "expansion": expansion}
            rows.append(setting | {"mean_accuracy": float(np.mean(by_iou)), "accuracy": by_iou[IOUS.index(0.5)]})
    return sorted(rows, key=lambda row: -row["mean_accuracy"])
