"""The first paper's localiser: GoogLeNet with global average pooling, and its Food Activation Map."""

from collections.abc import Sequence
from typing import Any

from foodzoo import functional
from foodzoo.data.input import Input
from foodzoo.data.labels import FOOD
from foodzoo.errors import UsageError
from foodzoo.functional.boxes import padded
from foodzoo.models.base import Findings, HybridBlock, HybridModel, Run, Stages, nn
from foodzoo.models.convnets import GOOGLENET_TO_14X14, googlenet_stages
from foodzoo.models.foldable import Normed
from foodzoo.runtime import Ops, Tensor

KERNELS = 1024


class MapHead(HybridBlock):
    """Global average pooling and the softmax layer, whose weights for food also make the map."""

    def __init__(self) -> None:
        super().__init__()
        self.weight = self.params.get("weight", shape=(2, KERNELS))
        self.bias = self.params.get("bias", shape=(2,), init="zeros")

    def hybrid_forward(self, F: Ops, features: Tensor, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        pooled = F.Pooling(features, kernel=(1, 1), global_pool=True, pool_type="avg")
        logits = F.FullyConnected(pooled, weight, bias, num_hidden=2)
        return logits, functional.activation_map(F, features, F.slice_axis(weight, axis=0, begin=1, end=2))


class GoogLeNetGAP(HybridModel):
    """Photos -> (N, 2) logits and the (N, 14, 14) activation map of the food class."""

    threshold = 0.0
    max_boxes = 6

    def __init__(
        self, classes: Sequence[str], input: Input, boxes: dict[str, Any] | None = None, training_rank: int = 0
    ) -> None:
        super().__init__()
        if len(classes) != 2 or classes[1] != FOOD:
            raise UsageError(f"the localiser has two classes, of which the second is {FOOD!r}")
        self.classes, self.input = list(classes), input
        #: Arguments of `boxes_from_map`: the paper's t, s and e.
        self.box_settings = boxes or {}
        if training_rank:  # the full layer costs as much as all the rest of the network
            kernels = Normed(nn.Conv2D(KERNELS, 1), narrow=nn.Conv2D(training_rank, 3, padding=1, use_bias=False))
        else:
            kernels = nn.Conv2D(KERNELS, 3, padding=1, activation="relu")
        self.body = Stages(**googlenet_stages(*GOOGLENET_TO_14X14), kernels=kernels)
        self.output = MapHead()

    def hybrid_forward(self, F: Ops, images: Tensor) -> tuple[Tensor, Tensor]:
        return self.output(self.body(self.preprocess(F, images)))

    def analyse(self, F: Ops, images: Tensor, run: Run) -> Findings:
        logits, heat = run(self, images)
        names = F.softmax(logits)
        food = F.slice_axis(names, axis=1, begin=1, end=2)
        scores, boxes = functional.boxes_from_map(
            F, heat, self.input.size, max_boxes=self.max_boxes, **self.box_settings
        )
        # Boxes only where the photo is food. A mean activation has no upper bound, and a score has.
        keep = F.broadcast_mul(scores >= 0, food >= 0.5)
        scores, boxes = padded(F, F.sigmoid(scores), keep), padded(F, boxes, F.expand_dims(keep, 2))
        box_names = F.stack(F.zeros_like(keep), F.ones_like(keep), axis=2)
        return Findings(names, F.reshape(food, (-1,)), scores, boxes, box_names, heat)
