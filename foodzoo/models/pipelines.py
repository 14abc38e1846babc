"""Models that find the dishes with one member, and name a crop of each with another."""

from collections.abc import Sequence
from typing import Any

from foodzoo import functional
from foodzoo.data.input import Input
from foodzoo.data.labels import NON_FOOD, TABLEWARE, label_key
from foodzoo.errors import UsageError
from foodzoo.functional.boxes import padded
from foodzoo.models.base import Findings, HybridModel, RoutedModel, Run, detections, nn, run_all
from foodzoo.runtime import Ops, Tensor, mx


def _find(F: Ops, finder: Any, images: Tensor, size: int, run: Run) -> Findings:
    found = finder.analyse(F, functional.resize(F, images, finder.input.size, finder.input.size), run)
    found.boxes = padded(F, found.boxes * (size / finder.input.size), found.boxes >= 0)
    return found


def _name_crops(
    F: Ops, namer: Any, images: Tensor, size: int, found: Findings, whole: Tensor, run: Run
) -> tuple[Tensor, Tensor]:
    """-> logits for (N, C) whole photos, where `whole` asks for them, and for their (N, K, C) boxes."""
    zero = F.zeros_like(F.slice(found.boxes, begin=(None, 0, 0), end=(None, 1, 2)))
    boxes = F.concat(F.concat(zero, zero + size, dim=2), F.relu(found.boxes), dim=1)
    wanted = F.concat(F.reshape(whole, (-1, 1)), found.scores >= 0, dim=1)
    logits = run.crops(F, namer, images, boxes, wanted)
    logits = F.reshape_like(logits, wanted, lhs_begin=0, lhs_end=1, rhs_begin=0, rhs_end=2)
    return F.reshape(F.slice_axis(logits, axis=1, begin=0, end=1), (0, -1)), F.slice_axis(
        logits, axis=1, begin=1, end=None
    )


class _WithNonFood(HybridModel):
    """A recogniser's own logits, then one for the paper's extra class."""

    def __init__(self, recogniser: Any, non_food: Any) -> None:
        super().__init__()
        self.input, self.classes = recogniser.input, [*recogniser.classes, NON_FOOD]
        self.recogniser, self.non_food = recogniser, non_food

    def hybrid_forward(self, F: Ops, crops: Tensor) -> Tensor:
        features = self.recogniser.features(F, crops)
        return F.concat(self.recogniser.output(features), self.non_food(features), dim=1)


class LocaliseAndRecognise(HybridModel):
    """The first paper's pipeline. Photos -> (ids, scores, bboxes)."""

    threshold = 0.0

    def __init__(self, classes: Sequence[str], input: Input, localiser: Any, recogniser: Any) -> None:
        super().__init__()
        self.input, self.localiser, self.recogniser = input, localiser, recogniser
        # A recogniser from the end of the fine-tuning chain has the extra class already.
        has_extra_class = recogniser.classes[-1] == NON_FOOD
        self.classes = recogniser.classes[:-1] if has_extra_class else recogniser.classes
        if self.classes != list(classes):
            raise UsageError("a pipeline's classes are those of its recogniser, without the non-food class")
        if not has_extra_class:
            self.non_food = nn.Dense(1, in_units=recogniser.width)
        # Kept off Gluon's list of children, so that each parameter has one name.
        object.__setattr__(self, "namer", recogniser if has_extra_class else _WithNonFood(recogniser, self.non_food))

    def analyse(self, F: Ops, images: Tensor, run: Run) -> Findings:
        found = _find(F, self.localiser, images, self.input.size, run)
        whole, crops = _name_crops(F, self.namer, images, self.input.size, found, found.food >= 0.5, run)
        dishes = len(self.classes)
        keep = (found.scores >= 0) * (F.argmax(crops, axis=2) < dishes)
        box_names = F.slice_axis(F.softmax(crops), axis=2, begin=0, end=dishes)
        scores, boxes = padded(F, F.max(box_names, axis=2), keep), padded(F, found.boxes, F.expand_dims(keep, 2))
        # With one dish or none the whole photo shows it best; with several, the largest names the photo.
        names = F.softmax(F.slice_axis(whole, axis=1, begin=0, end=dishes))
        largest = F.one_hot(F.argmax(functional.area(F, boxes), axis=1, keepdims=True), self.localiser.max_boxes)
        names = F.where(
            F.sum(keep, axis=1) > 1, (F.reshape(F.batch_dot(largest, box_names), (0, -1)) + names) / 2, names
        )
        return Findings(names, found.food, scores, boxes, box_names, found.heat)

    def hybrid_forward(self, F: Ops, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return detections(F, self.analyse(F, images, run_all))


class NamedDishes(RoutedModel):
    """dishnet's boxes, named from a user's menu or by a taught model. Photos -> (ids, scores, bboxes)."""

    top_is_a_box = True
    #: Added to the finder's own probabilities, so that they can favour a name a hundredfold and no more.
    doubt = 0.01

    def __init__(
        self, classes: Sequence[str], input: Input, finder: Any, namer: Any, hints: Sequence[int] = ()
    ) -> None:
        """`hints` has each class's place among the finder's classes, or -1, if the finder's opinion is to count."""
        super().__init__()
        if namer.threshold is not None or isinstance(namer, RoutedModel):
            raise UsageError("only a plain classifier can name dishnet's boxes")
        self.classes, self.input, self.finder, self.namer = list(classes), input, finder, namer
        self.threshold, self.hints = finder.threshold, list(hints)
        self.tableware = frozenset(name for name in classes if label_key(name) in TABLEWARE)
        asked = {TABLEWARE[label_key(name)] for name in self.tableware}
        self.unwanted = [float(name in finder.tableware and name not in asked) for name in finder.classes]

    def analyse(self, F: Ops, images: Tensor, run: Run) -> Findings:
        found = _find(F, self.finder, images, self.input.size, run)
        unwanted = F.take(F.array(self.unwanted, ctx=images.context), F.argmax(found.box_names, axis=2))
        keep = (found.scores >= self.threshold) * (1 - unwanted)
        found.scores, found.boxes = padded(F, found.scores, keep), padded(F, found.boxes, F.expand_dims(keep, 2))
        boxless = (found.food >= 0.5) * (F.sum(keep, axis=1) == 0)
        whole, crops = _name_crops(F, self.namer, images, self.input.size, found, boxless, run)
        if self.hints:  # the finder saw the whole table, and was trained on the dishes that it knows
            places = F.array(self.hints, ctx=images.context)
            crops = crops + F.log(F.take(found.box_names, places, axis=2) * (places >= 0) + self.doubt)
        names = F.broadcast_mul(F.softmax(whole), F.expand_dims(boxless, 1))
        return Findings(names, found.food, found.scores, found.boxes, F.softmax(crops))

    def answer(self, images: Tensor, run: Run) -> tuple[Tensor, Tensor, Tensor]:
        return detections(mx.nd, self.analyse(mx.nd, images, run))
