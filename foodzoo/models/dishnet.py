"""dishnet: an anchor-free box head and a naming head on the tokens of one frozen DINOv2 pass."""

from collections.abc import Sequence
from typing import NamedTuple

from foodzoo import functional
from foodzoo.data.input import Input
from foodzoo.data.labels import FOOD
from foodzoo.errors import UsageError
from foodzoo.functional.boxes import padded
from foodzoo.models.base import Findings, Graph, HybridBlock, HybridModel, Run, Stages, detections, nn
from foodzoo.models.transformers import dinov2_tokens, unit_length
from foodzoo.runtime import Ops, Tensor, mx

PATCH = 14


class Cells(NamedTuple):
    """What each of the P cells of the grid says."""

    centres: Tensor  # (N, P, 2) logits: the cell is at the middle of a dish, or of a piece of tableware
    foodness: Tensor  # (N, P, 1) logit: the cell shows food
    boxes: Tensor  # (N, P, 4) from 0 to 1: the box of the thing that the cell is part of


class Residual(HybridBlock):
    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.conv = nn.Conv2D(channels, 3, padding=dilation, dilation=dilation, use_bias=False, in_channels=channels)
        self.norm = nn.BatchNorm(in_channels=channels)

    def hybrid_forward(self, F: Ops, x: Tensor) -> Tensor:
        return x + F.Activation(self.norm(self.conv(x)), "relu")


def _last(F: Ops, x: Tensor, begin: int, end: int | None) -> Tensor:
    return F.slice_axis(x, axis=2, begin=begin, end=end)


def _weighted_mean(F: Ops, weights: Tensor, values: Tensor) -> Tensor:
    """(N, K, P), (N, P, D) -> (N, K, D)."""
    return F.broadcast_div(F.batch_dot(weights, values), F.sum(weights, axis=2, keepdims=True) + 1e-9)


class DishNet(HybridModel):
    """Photos -> (ids, scores, bboxes)."""

    top_is_a_box = True
    max_boxes = 20
    least_score = 0.1

    def __init__(
        self,
        classes: Sequence[str],
        input: Input,
        tableware: Sequence[str] = (),
        threshold: float = 0.4,
        max_inside: float = 0.8,
        unsure: float = 0.25,
        width: int = 384,
        depth: int = 12,
        channels: int = 128,
    ) -> None:
        super().__init__()
        if FOOD not in classes or input.size % PATCH:
            raise UsageError(f"dishnet needs the class {FOOD!r}, and a size that is a multiple of {PATCH}")
        self.classes, self.input, self.tableware = list(classes), input, frozenset(tableware) & set(classes)
        self.threshold, self.max_inside, self.unsure, self.grid = threshold, max_inside, unsure, input.size // PATCH
        batch_first = nn.HybridLambda(lambda F, tokens: F.transpose(tokens, (1, 0, 2)))
        self.body = Stages(**dinov2_tokens(input.size, width, depth), batch_first=batch_first)
        self.finder = Stages(
            narrow=nn.Conv2D(channels, 1, in_channels=width),
            **{f"block{n}": Residual(channels, dilation) for n, dilation in enumerate((1, 2, 4, 1))},
            output=nn.Conv2D(7, 1, in_channels=channels, weight_initializer=mx.init.Normal(0.005)),
        )
        self.output = nn.Dense(len(classes), in_units=2 * width, flatten=False)
        self.is_food = nn.Dense(2, in_units=2 * width)
        # All of the model as one graph, for the engines. Kept off Gluon's list of children, which has no loops.
        object.__setattr__(self, "whole", Graph(lambda F, images: self.look(F, images), self))

    def _places(self, F: Ops, patches: Tensor) -> Tensor:
        """(1, P, 2): the x and y of each cell's middle, from 0 to 1."""
        index = F.reshape(F.contrib.arange_like(patches, axis=1), (1, -1, 1))
        row = F.floor((index + 0.5) / self.grid)
        return (F.concat(index - row * self.grid, row, dim=2) + 0.5) / self.grid

    def cells(self, F: Ops, tokens: Tensor) -> Cells:
        """`tokens` is the body's (N, 1 + P, width) output."""
        patches = F.slice_axis(tokens, axis=1, begin=1, end=None)
        grid = F.reshape(F.transpose(patches, (0, 2, 1)), (0, 0, self.grid, self.grid))
        said = F.transpose(F.reshape(self.finder(grid), (0, 0, -1)), (0, 2, 1))
        reach, places = F.exp(F.clip(_last(F, said, 3, 7) - 2, -6, 1)), self._places(F, patches)
        boxes = F.concat(
            F.broadcast_sub(places, _last(F, reach, 0, 2)), F.broadcast_add(places, _last(F, reach, 2, 4)), dim=2
        )
        # Few cells are centres, so an untrained head starts near that.
        return Cells(_last(F, said, 0, 2) - 3, _last(F, said, 2, 3), boxes)

    def select(self, F: Ops, cells: Cells) -> tuple[Tensor, Tensor]:
        """-> (N, K) scores and (N, K, 4) boxes from 0 to 1. Each box is the mean of the cells that agree with it."""
        votes, proposed = F.sigmoid(F.max(cells.centres, axis=2)), F.clip(cells.boxes, 0, 1)
        candidates = votes * (votes > self.least_score)
        scores, boxes, _ = functional.nms(F, candidates, proposed, 0.45, self.max_boxes, self.max_inside)
        agreeing = F.broadcast_mul(functional.iou(F, boxes, proposed) > 0.65, F.expand_dims(votes * votes, 1))
        return scores, _weighted_mean(F, agreeing, proposed)

    def summary(self, F: Ops, tokens: Tensor, cells: Cells) -> tuple[Tensor, Tensor]:
        """Two (N, 1, width) views of the photo: its class token, and the mean of the patches that show food."""
        patches = F.slice_axis(tokens, axis=1, begin=1, end=None)
        food = _weighted_mean(F, F.transpose(F.sigmoid(cells.foodness), (0, 2, 1)) + 0.01, patches)
        return F.slice_axis(tokens, axis=1, begin=0, end=1), food

    def describe(self, F: Ops, tokens: Tensor, cells: Cells, boxes: Tensor) -> Tensor:
        """(N, K, 4) boxes from 0 to 1 -> (N, K, 2 * width) features to name them by.

        The class token names a dish best, but speaks for a box only as far as the box looks like all the photo's food.
        """
        patches = F.slice_axis(tokens, axis=1, begin=1, end=None)
        low, high = F.expand_dims(_last(F, boxes, 0, 2), 2), F.expand_dims(_last(F, boxes, 2, 4), 2)
        offsets = F.broadcast_sub(F.expand_dims(self._places(F, patches), 1), (low + high) / 2)
        offsets = F.broadcast_div(offsets, F.maximum(high - low, 1 / self.grid))
        pooled = _weighted_mean(F, F.exp(-8 * F.sum(offsets * offsets, axis=3)), patches)
        class_token, food = self.summary(F, tokens, cells)
        alike = F.relu(F.batch_dot(unit_length(F, pooled), unit_length(F, food), transpose_b=True))
        return F.concat(pooled, F.broadcast_mul(F.square(F.square(alike)), class_token), dim=2)

    def look(self, F: Ops, images: Tensor) -> list[Tensor]:
        """The first five fields of `Findings`."""
        tokens = self.body(self.preprocess(F, images))
        cells = self.cells(F, tokens)
        scores, boxes = self.select(F, cells)
        food = F.slice_axis(
            F.softmax(self.is_food(F.concat(*self.summary(F, tokens, cells), dim=2))), axis=1, begin=1, end=2
        )
        zero = F.zeros_like(F.slice_axis(_last(F, boxes, 0, 2), axis=1, begin=0, end=1))
        names = F.softmax(
            self.output(self.describe(F, tokens, cells, F.concat(F.concat(zero, zero + 1, dim=2), boxes, dim=1)))
        )
        # A dish with no sure name is called food, with the score that a name would have needed.
        fallback = F.reshape(F.contrib.arange_like(names, axis=2) == self.classes.index(FOOD), (1, 1, -1))
        unsure = F.max(names, axis=2, keepdims=True) < self.unsure
        names = F.broadcast_maximum(names, F.broadcast_mul(unsure * self.unsure, fallback))
        keep = F.broadcast_mul(scores > 0, food >= 0.5)
        return [
            F.reshape(F.slice_axis(names, axis=1, begin=0, end=1), (0, -1)),
            F.reshape(food, (-1,)),
            padded(F, scores, keep),
            padded(F, boxes * self.input.size, F.expand_dims(keep, 2)),
            F.slice_axis(names, axis=1, begin=1, end=None),
        ]

    def analyse(self, F: Ops, images: Tensor, run: Run) -> Findings:
        return Findings(*run(self.whole, images))

    def hybrid_forward(self, F: Ops, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return detections(F, Findings(*self.look(F, images)))
