"""From photos to results: decode ahead on all cores, run the model in lanes, read off the answers."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import numpy as np

from foodzoo.data.dataset import Sample
from foodzoo.data.folders import expand
from foodzoo.data.input import Input
from foodzoo.data.photos import Source, describe, fit, load_photo
from foodzoo.errors import PhotoError, UsageError
from foodzoo.inference.choice import make_engine
from foodzoo.inference.lanes import Lanes
from foodzoo.inference.results import Reader, Result
from foodzoo.models.base import Model, Skipping
from foodzoo.parallel import ahead, batched, progress
from foodzoo.runtime import Context, Tensor, mx
from foodzoo.zoo.config import DEFAULT_MODEL
from foodzoo.zoo.registry import get_model

Photos = Source | Iterable[Source]
Errors = Literal["raise", "report"]

GPU_BATCH = 32


def _pixels(source: Source | Sample, spec: Input) -> tuple[Result, np.ndarray]:
    photo = source.load(spec.pixels_needed) if isinstance(source, Sample) else load_photo(source, spec.pixels_needed)
    result = Result(describe(source), photo.width, photo.height, taken=photo.taken)
    return result, fit(photo.image, spec.size, spec.resize, spec.crop)


def load_batch(photos: Photos, net: Any) -> Tensor:
    """-> (N, H, W, 3) uint8 RGB, at the net's size and on its device."""
    pixels = list(ahead(lambda source: _pixels(source, net.input)[1], expand(photos)))
    if not pixels:
        raise UsageError("a batch needs at least one photo")
    [ctx, *_] = next(iter(net.collect_params().values())).list_ctx()
    return mx.nd.array(np.stack(pixels), ctx, np.uint8)


class Predictor:
    """A model that is loaded once. Call it, or stream through it, from any number of threads.

    `model` is a zoo name, a model folder or a block from `get_model`. `threshold` is the least score
    of a box, or for a classifier of a name. With `errors="report"`, a photo that can't be read gives
    a result with `error` set, and not an exception.
    """

    def __init__(
        self,
        model: str | Path | Any = DEFAULT_MODEL,
        *,
        classes: Sequence[str] | None = None,
        namer: str | Path | None = None,
        top: int = 5,
        threshold: float | None = None,
        errors: Errors = "raise",
        engine: str = "mxnet",
        precision: str = "auto",
        ctx: Any = None,
        root: str | Path | None = None,
    ) -> None:
        if top < 1 or not 0 <= (threshold or 0) <= 1:
            raise UsageError(f"top is 1 or more and threshold from 0 to 1, got {top} and {threshold}")
        if isinstance(model, Model) and (classes is not None or namer):
            raise UsageError("give classes and namer to get_model, or give the predictor a name in place of a block")
        self.errors = _checked(errors)
        self.engine = make_engine(engine, precision, ctx, root)
        self._lanes = Lanes(self.engine.ctx, split=self.engine.takes_lanes)
        if not isinstance(model, Model):
            load = partial(get_model, model, True, root=root, classes=classes, namer=namer, trainable=False)
            model = self._lanes.run(load)
        self.net: Any = copy.copy(model)  # so that the threshold is this predictor's own
        if self.net.threshold is not None:
            threshold = self.net.threshold = self.net.threshold if threshold is None else threshold
        self.classes: list[str] = self.net.classes
        self._reader = Reader(self.net, top, threshold)
        self._batch = GPU_BATCH if self.engine.on_gpu else self.engine.batch

    def _analyse(self, pixels: list[np.ndarray], ctx: Context) -> list[dict[str, np.ndarray]]:
        """Each photo's findings."""
        found = self.net.analyse(mx.nd, mx.nd.array(np.stack(pixels), ctx, np.uint8), Skipping(self.engine))
        columns = {name: value.asnumpy() for name, value in vars(found).items() if value is not None}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _answer(self, batch: list[tuple[Result, np.ndarray | None]]) -> list[Result]:
        readable = [pixels for _, pixels in batch if pixels is not None]
        findings = iter(self._lanes.run(partial(self._analyse, readable)) if readable else [])
        return [result if result.error else self._reader.fill(result, next(findings)) for result, _ in batch]

    def _prepare(self, source: Source | Sample) -> tuple[Result, np.ndarray | None]:
        try:
            return _pixels(source, self.net.input)
        except PhotoError as error:
            return Result(describe(source), error=str(error)), None

    def stream(self, photos: Photos | Iterable[Sample], errors: Errors | None = None) -> Iterator[Result]:
        """Yield one result a photo, in order, in flat memory. Folders are searched to any depth."""
        errors = _checked(errors or self.errors)
        prepared = ahead(self._prepare, expand(photos), len(self._lanes.contexts) * self._batch)
        for result in chain.from_iterable(self._lanes.ahead(self._answer, batched(prepared, self._batch))):
            if result.error and errors == "raise":
                raise PhotoError(result.error)
            yield result

    def __call__(self, photos: Photos, errors: Errors | None = None) -> list[Result]:
        return list(progress(self.stream(photos, errors)))


def _checked(errors: Errors) -> Errors:
    if errors not in ("raise", "report"):
        raise UsageError(f"errors is 'raise' or 'report', got {errors!r}")
    return errors


def predict(photos: Photos, model: str | Path | Any = DEFAULT_MODEL, **options: Any) -> list[Result]:
    """One result for each path, photo in a folder, bytes, PIL image or RGB array. `options` are `Predictor`'s."""
    return Predictor(model, **options)(photos)
