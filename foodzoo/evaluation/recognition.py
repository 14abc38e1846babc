"""Scoring names: top-k, calibration, confusions, and food against non-food."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from foodzoo.data.labels import FOOD, is_non_food, label_key
from foodzoo.evaluation.outcomes import Outcomes
from foodzoo.functional.metrics import TopK, mean_per_class
from foodzoo.runtime import mx

RANKS = 10


def interval(statistic: Callable[[np.ndarray], float], count: int) -> list[float]:
    """The 95% bootstrap interval of a statistic of some of `count` photos' rows."""
    rng = np.random.default_rng(0)
    return np.quantile([statistic(rng.integers(count, size=count)) for _ in range(500)], [0.025, 0.975]).tolist()


def calibration_error(confidence: np.ndarray, hits: np.ndarray, bins: int = 15) -> float:
    """Expected calibration error: the mean gap between score and accuracy, over equally wide bins."""
    places = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, hits - confidence)).sum() / len(hits))


def food_decision(outcomes: Outcomes) -> dict[str, Any]:
    """The share of food photos called food, and of others called non-food. `balanced` is their mean."""
    pairs = [(not is_non_food(s.label), r.is_food) for s, r in outcomes.pairs if r.is_food is not None]
    if not pairs:
        return {}
    truth, said = np.array(pairs, int).T
    hits = truth == said
    scores: dict[str, Any] = {
        name: float(hits[truth == n].mean()) for n, name in enumerate(("non_food", FOOD)) if n in truth
    }
    if len(scores) == 2:
        scores["balanced"] = mean_per_class(hits, truth)
        scores["interval"] = interval(lambda rows: mean_per_class(hits[rows], truth[rows]), len(hits))
    return scores


def recognition(outcomes: Outcomes) -> dict[str, Any]:
    """Names are matched by spelling, never by position. Photos of classes that the model lacks are counted apart."""
    labelled = [(s, r) for s, r in outcomes.pairs if s.label and not is_non_food(s.label)]
    known = [(s, r) for s, r in labelled if label_key(str(s.label)) in outcomes.index]
    lacking = {"photos_of_classes_that_the_model_lacks": len(labelled) - len(known)}
    if not known:
        return lacking if labelled and len(outcomes.classes) != 2 else {}
    labels = np.array([outcomes.index[label_key(str(sample.label))] for sample, _ in known])
    scores = np.stack([result.probabilities for _, result in known])
    # A photo that was called non-food has no name. An extra column that wins all ten ranks makes it a miss.
    nameless = np.repeat(~scores.any(1, keepdims=True) * 2.0 - 1, RANKS, axis=1)
    metrics = [TopK(k) for k in range(1, RANKS + 1)]
    for metric in metrics:
        metric.update(mx.nd.array(labels), mx.nd.array(np.hstack([scores, nameless])))
    hits, confused = metrics[0].hits, defaultdict(list)
    for (sample, _), label, row in zip(known, labels, scores, strict=True):
        if row.any() and row.argmax() != label:
            confused[outcomes.classes[label], outcomes.classes[row.argmax()]].append(str(sample.path))
    commonest = sorted(confused.items(), key=lambda item: -len(item[1]))[:10]
    handed_on = [result.handed_on for _, result in known if result.handed_on is not None]
    return {
        "photos": len(known),
        **lacking,
        **{name: value for k in (1, 5, 10) for name, value in metrics[k - 1].get_name_value()},
        "interval": interval(lambda rows: mean_per_class(hits[rows], labels[rows]), len(hits)),
        "calibration_error": calibration_error(scores.max(1), hits),
        **({"handed_on": float(np.mean(handed_on))} if handed_on else {}),
        "by_rank": [metric.get()[1][1] for metric in metrics],
        "by_class": {outcomes.classes[label]: float(hits[labels == label].mean()) for label in np.unique(labels)},
        "confusions": [{"true": true, "said": said, "photos": paths} for (true, said), paths in commonest],
    }
