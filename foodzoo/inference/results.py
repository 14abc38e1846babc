"""One result a photo, in that photo's own pixels."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypedDict

import numpy as np

from foodzoo.data.labels import NON_FOOD

ALTERNATIVES = 3
#: A name with a lower probability is unsure.
SURE = 0.5


class Guess(TypedDict):
    label: str
    score: float


def _empty(*shape: int, dtype: type = np.float32) -> Any:
    return field(default_factory=lambda: np.zeros((0, *shape), dtype))


@dataclass(eq=False)
class Result:
    source: str
    width: int = 0
    height: int = 0
    #: None for a plain classifier, which can't tell.
    is_food: bool | None = None
    #: Names for the photo's main dish, best first.
    top: list[Guess] = field(default_factory=list)
    #: From here to `guesses`, one entry a box, surest first.
    xyxy: np.ndarray = _empty(4)
    confidence: np.ndarray = _empty()
    class_id: np.ndarray = _empty(dtype=np.int64)
    kinds: list[str] = field(default_factory=list)
    #: Each box's name, then its alternatives.
    guesses: list[list[Guess]] = field(default_factory=list)
    #: What `top` was taken from: one probability for each of the model's classes.
    probabilities: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32), repr=False)
    #: The Food Activation Map, stretched over the whole photo, from the models that have one.
    heat: np.ndarray | None = field(default=None, repr=False)
    #: Whether the cascade asked its large model.
    handed_on: bool | None = None
    taken: datetime | None = None
    #: Why the photo could not be read. Nothing else is set then.
    error: str | None = None

    @property
    def labels(self) -> list[str]:
        return [guesses[0]["label"] for guesses in self.guesses]

    def to_dict(self) -> dict[str, Any]:
        """The form that `--json` prints."""
        if self.error:
            return {"source": self.source, "error": self.error}
        boxes = [
            {
                "xyxy": [round(corner, 1) for corner in box.tolist()],
                "label": name["label"],
                "score": round(float(score), 4),
                "label_score": name["score"],
                "kind": kind,
                "alternatives": others,
            }
            for box, score, kind, (name, *others) in zip(
                self.xyxy, self.confidence, self.kinds, self.guesses, strict=True
            )
        ]
        size = {"width": self.width, "height": self.height}
        return {"source": self.source, **size, "is_food": self.is_food, "top": self.top, "boxes": boxes}

    def to_json(self) -> str:
        # A file name that is not valid Unicode is escaped; any other text stays readable.
        return json.dumps(self.to_dict(), ensure_ascii=False).encode(errors="backslashreplace").decode()


class Reader:
    """Turns one photo's row of a model's findings into a result."""

    def __init__(self, net: Any, top: int, threshold: float | None) -> None:
        self.classes, self.size, self.top_is_a_box = net.classes, net.input.size, net.top_is_a_box
        self.top, self.threshold = top, threshold or 0.0
        self.is_tableware = np.array([name in net.tableware for name in net.classes])
        self.is_dish = ~self.is_tableware & np.array([name != NON_FOOD for name in net.classes])

    def _guesses(self, probabilities: np.ndarray, count: int) -> list[Guess]:
        best = np.argsort(-probabilities, kind="stable")[:count]
        return [
            Guess(label=self.classes[i], score=round(float(probabilities[i]), 4)) for i in best if probabilities[i] > 0
        ]

    def _add_boxes(self, result: Result, scores: np.ndarray, boxes: np.ndarray, names: np.ndarray) -> None:
        kept = [row for row in np.argsort(-scores, kind="stable") if scores[row] >= self.threshold]
        scale = np.array([result.width, result.height] * 2, np.float32)
        result.xyxy, result.confidence = (boxes[kept] / self.size).clip(0, 1) * scale, scores[kept]
        result.class_id = names[kept].argmax(axis=1)
        result.kinds = ["tableware" if self.is_tableware[index] else "food" for index in result.class_id]
        result.guesses = [self._guesses(names[row], 1 + ALTERNATIVES) for row in kept]
        if self.top_is_a_box and kept:
            # Larger counts for more, so a sure side salad doesn't name the meal.
            standing = np.prod(boxes[kept, 2:] - boxes[kept, :2], axis=1) * scores[kept] * self.is_dish[result.class_id]
            if standing.any():
                result.probabilities = names[kept[standing.argmax()]]
            elif (result.probabilities * self.is_dish).max() < SURE:  # only tableware, and no dish that it missed
                result.probabilities = np.zeros_like(result.probabilities)

    def fill(self, result: Result, found: dict[str, np.ndarray]) -> Result:
        result.probabilities, result.heat = found["names"], found.get("heat")
        if "handed_on" in found:
            result.handed_on = bool(found["handed_on"])
        if "food" in found:
            result.is_food = bool(found["food"] >= 0.5)
        if result.is_food is False:
            result.probabilities = np.zeros_like(result.probabilities)
        elif "boxes" in found:
            self._add_boxes(result, found["scores"], found["boxes"], found["box_names"])
        result.probabilities = result.probabilities * self.is_dish
        result.top = self._guesses(result.probabilities, self.top)
        if "boxes" not in found:
            result.top = [guess for guess in result.top if guess["score"] >= self.threshold]
        return result
