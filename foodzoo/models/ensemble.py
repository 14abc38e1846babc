"""FoodNet's ensemble, equations 4 to 7."""

from collections.abc import Sequence

from foodzoo.data.input import Input
from foodzoo.errors import UsageError
from foodzoo.models.base import Classifier, HybridModel, nn
from foodzoo.runtime import Ops, Tensor, mx


def standardized(F: Ops, logits: Tensor) -> Tensor:
    """Each photo's logits with mean 0 and deviation 1, so that no member wins by shouting."""
    centred = F.broadcast_sub(logits, F.mean(logits, axis=1, keepdims=True))
    return F.broadcast_div(centred, F.sqrt(F.mean(centred * centred, axis=1, keepdims=True) + 1e-6))


def fused(F: Ops, logits: Sequence[Tensor], shares: Tensor) -> Tensor:
    """Each member's (N, C) logits and their (M,) weights -> (N, M * C): weigh, concatenate, ReLU."""
    weights = [F.reshape(F.slice_axis(shares, axis=0, begin=i, end=i + 1), (1, 1)) for i in range(len(logits))]
    weighed = [F.broadcast_mul(w, standardized(F, member)) for w, member in zip(weights, logits, strict=True)]
    return F.relu(F.concat(*weighed, dim=1))


class Ensemble(HybridModel):
    """Photos -> (N, classes) logits."""

    def __init__(self, classes: Sequence[str], input: Input, **members: Classifier) -> None:
        super().__init__()
        if any(member.input != input or member.classes != list(classes) for member in members.values()):
            raise UsageError("an ensemble and its members need the same input and classes")
        self.classes, self.input, self.members = list(classes), input, tuple(members)
        for role, member in members.items():
            setattr(self, role, member)
        even = mx.init.Constant(1 / len(members))
        self.shares = self.params.get("shares", shape=(len(members),), init=even, differentiable=False)
        self.output = nn.Dense(len(classes), in_units=len(members) * len(classes))

    def member_logits(self, F: Ops, images: Tensor) -> list[Tensor]:
        x = self.preprocess(F, images)
        return [member.output(member.body(x)) for member in (getattr(self, role) for role in self.members)]

    def hybrid_forward(self, F: Ops, images: Tensor, shares: Tensor) -> Tensor:
        return self.output(fused(F, self.member_logits(F, images), shares))
