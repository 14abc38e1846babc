"""What every model shares: the input layout, the class names, and what it reports of a photo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from foodzoo import functional
from foodzoo.data.input import Input
from foodzoo.errors import UsageError
from foodzoo.functional.boxes import padded
from foodzoo.runtime import Ops, Tensor, mx

nn = mx.gluon.nn
HybridBlock: TypeAlias = mx.gluon.HybridBlock  # type: ignore[name-defined]


@dataclass
class Findings:
    """All that a model knows of a batch. A model leaves out what it can't tell."""

    names: Tensor = None  # (N, C) probabilities for the whole photo
    food: Tensor = None  # (N,) probability that the photo shows food
    scores: Tensor = None  # (N, K) how sure each box is, -1 for padding
    boxes: Tensor = None  # (N, K, 4) in pixels of the batch
    box_names: Tensor = None  # (N, K, C) probabilities for each box
    heat: Tensor = None  # (N, h, w) the activation map
    handed_on: Tensor = None  # (N,) whether the cascade asked its large model


class Run:
    """How a model's logic calls its member graphs. This one calls them whole, so it can be hybridized."""

    def __call__(self, member: Any, images: Tensor, wanted: Tensor = None) -> Any:
        """The member's outputs. Only the rows that are `wanted` have to be right."""
        return member(images)

    def crops(self, F: Ops, member: Any, images: Tensor, boxes: Tensor, wanted: Tensor) -> Tensor:
        """A classifier's (N * K, C) logits for (N, K, 4) boxes, of which (N, K) are wanted."""
        return member(functional.crop(F, images, boxes, member.input.size))


run_all = Run()


class Skipping(Run):
    """Runs members on NDArrays through `call`, and spends nothing on rows that are not wanted."""

    def __init__(self, call: Callable[[Any, Tensor], Any] = run_all) -> None:
        self.call = call

    def _some(self, member: Any, wanted: Tensor, inputs: Callable[[list[int]], Tensor]) -> Tensor:
        logits = mx.nd.zeros((wanted.size, len(member.classes)), ctx=wanted.context)
        if rows := wanted.asnumpy().ravel().nonzero()[0].tolist():
            places = mx.nd.array([rows], ctx=wanted.context)
            logits = mx.nd.scatter_nd(self.call(member, inputs(rows)), places, logits.shape)
        return logits

    def __call__(self, member: Any, images: Tensor, wanted: Tensor = None) -> Any:
        return self.call(member, images) if wanted is None else self._some(member, wanted, images.__getitem__)

    def crops(self, F: Ops, member: Any, images: Tensor, boxes: Tensor, wanted: Tensor) -> Tensor:
        def cut(rows: list[int]) -> Tensor:
            flat, each = boxes.reshape(1, -1, 4), boxes.shape[1]
            by_photo = [(n, list(own)) for n, own in groupby(rows, lambda row: row // each)]
            crops = [functional.crop(F, images[n : n + 1], flat[:, own], member.input.size) for n, own in by_photo]
            return F.concat(*crops, dim=0)

        return self._some(member, wanted, cut)


def detections(F: Ops, found: Findings) -> tuple[Tensor, Tensor, Tensor]:
    """GluonCV's (N, K, 1) ids, (N, K, 1) scores and (N, K, 4) boxes, padded with -1."""
    scores = F.expand_dims(found.scores, 2)
    return padded(F, F.argmax(found.box_names, axis=2, keepdims=True), scores >= 0), scores, found.boxes


class Model:
    """The face of every zoo model, mixed into a Gluon block."""

    classes: list[str]
    input: Input
    config: Any  # set by the registry
    #: A box counts when its score reaches this. None for models without boxes.
    threshold: float | None = None
    tableware: frozenset[str] = frozenset()
    #: Whether the largest sure box names the photo, where there is one.
    top_is_a_box = False

    def analyse(self, F: Ops, images: Tensor, run: Run) -> Findings:
        """The model's logic around its member graphs, written once for Gluon and for every engine."""
        return Findings(names=F.softmax(run(self, images)))

    def check_layout(self, images: Tensor) -> None:
        if isinstance(images, mx.sym.Symbol):
            return
        size = self.input.size
        if not isinstance(images, mx.nd.NDArray) or images.shape[1:] != (size, size, 3):
            got = f"{type(images).__name__} of shape {getattr(images, 'shape', None)}"
            raise UsageError(
                f"expected an NDArray of shape (N, {size}, {size}, 3), RGB, 0 to 255, got a {got}; "
                "foodzoo.load_batch(photos, net) makes one"
            )

    def reset_class(self, classes: Sequence[str]) -> None:
        raise UsageError("this model's classes are fixed by its members; call reset_class on a classifier")


class HybridModel(Model, HybridBlock):
    def __call__(self, images: Tensor) -> Any:
        self.check_layout(images)
        # A cached graph keeps the type of its first input, and the models take uint8 and float alike.
        return super().__call__(images.astype("float32"))

    def preprocess(self, F: Ops, images: Tensor) -> Tensor:
        """(N, H, W, 3), 0 to 255 -> (N, 3, H, W), as the body wants it."""
        return functional.normalize(F, images, self.input.mean, self.input.std, self.input.equalize)


class RoutedModel(Model, mx.gluon.Block):
    """A model that decides, photo by photo, which of its hybridized members to run."""

    def answer(self, images: Tensor, run: Run) -> Any:
        raise NotImplementedError

    def forward(self, images: Tensor) -> Any:
        self.check_layout(images)
        return self.answer(images, Skipping())


class Stages(HybridBlock):
    """Named blocks in a row. A recipe freezes a body up to one of these names."""

    def __init__(self, **stages: Any) -> None:
        super().__init__(prefix="")
        for name, stage in stages.items():
            self.register_child(stage, name)

    def __getitem__(self, name: str) -> Any:
        return self._children[name]

    def split(self, last: str | None) -> tuple["Stages", "Stages"]:
        """The stages up to and including `last`, and the rest."""
        names = list(self._children)
        if last is not None and last not in names:
            raise UsageError(f"no stage is called {last!r}; this body has {', '.join(names)}")
        cut = names.index(last) + 1 if last else 0
        return Stages(**{n: self[n] for n in names[:cut]}), Stages(**{n: self[n] for n in names[cut:]})

    def hybrid_forward(self, F: Ops, x: Tensor) -> Tensor:
        for stage in self._children.values():
            x = stage(x)
        return x


class Graph(HybridBlock):
    """A function of some blocks, as a block that can be hybridized, exported or trained."""

    def __init__(self, function: Callable[..., Any], *parts: Any, body: Any = None) -> None:
        super().__init__(prefix="")
        self.function = function
        if body is not None:
            self.body = body
        for part in parts:
            self.register_child(part)

    def hybrid_forward(self, F: Ops, *inputs: Tensor) -> Any:
        return self.function(F, *inputs)


class Body(NamedTuple):
    """Stages from a normalised photo to a vector of `width` features."""

    stages: Stages
    width: int


class Classifier(HybridModel):
    """Photos -> (N, classes) logits: a body and one dense layer."""

    def __init__(self, classes: Sequence[str], input: Input, body: Body) -> None:
        super().__init__()
        self.classes, self.input = list(classes), input
        self.body, self.width = body
        self.output = nn.Dense(len(classes), in_units=self.width)

    def features(self, F: Ops, images: Tensor) -> Tensor:
        return self.body(self.preprocess(F, images))

    def hybrid_forward(self, F: Ops, images: Tensor) -> Tensor:
        return self.output(self.features(F, images))

    def reset_class(self, classes: Sequence[str]) -> None:
        """Swap in a head for `classes`. Names that the model knew keep their weights; new ones start at zero."""
        if isinstance(classes, str) or not classes or len(set(classes)) < len(classes):
            raise UsageError(f"expected a list of distinct class names, got {classes!r}")
        old, known = self.output, {name: row for row, name in enumerate(self.classes)}
        self.classes, self.output = list(classes), nn.Dense(len(classes), in_units=self.width)
        self.output.initialize("zeros", ctx=old.weight.list_ctx())
        rows = [known.get(name, len(known)) for name in classes]
        for source, target in ((old.weight, self.output.weight), (old.bias, self.output.bias)):
            values = source.list_data()[0]
            target.set_data(mx.nd.concat(values, values[:1] * 0, dim=0)[rows])
        self.output.hybridize(self._active)
