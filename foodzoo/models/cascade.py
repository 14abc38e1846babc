"""A small classifier that answers what it is sure of, and hands the rest to a large one."""

from collections.abc import Sequence

from foodzoo.data.input import Input
from foodzoo.errors import UsageError
from foodzoo.models.base import Classifier, Findings, RoutedModel, Run
from foodzoo.runtime import Ops, Tensor, mx


class Cascade(RoutedModel):
    """Photos -> (N, classes) logits."""

    def __init__(self, classes: Sequence[str], input: Input, small: Classifier, large: Classifier) -> None:
        super().__init__()
        if not small.classes == large.classes == list(classes):
            raise UsageError("a cascade and its members need the same classes, in the same order")
        self.classes, self.input, self.small, self.large = list(classes), input, small, large
        self.sure = self.params.get("sure", shape=(1,), init="ones", differentiable=False)

    def route(self, F: Ops, images: Tensor, run: Run) -> tuple[Tensor, Tensor]:
        logits = run(self.small, images)
        unsure = F.max(F.softmax(logits), axis=1) < self.sure.list_data()[0].asscalar()
        return F.where(unsure, run(self.large, images, wanted=unsure), logits), unsure

    def analyse(self, F: Ops, images: Tensor, run: Run) -> Findings:
        logits, unsure = self.route(F, images, run)
        return Findings(names=F.softmax(logits), handed_on=unsure)

    def answer(self, images: Tensor, run: Run) -> Tensor:
        return self.route(mx.nd, images, run)[0]
