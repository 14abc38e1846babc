"""The outputs of frozen networks and teachers, computed once for each picture and kept on disk."""

import hashlib
import io
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax

from foodzoo.data.dataset import Sample
from foodzoo.data.input import Input
from foodzoo.data.labels import label_index, label_key
from foodzoo.data.photos import fit
from foodzoo.errors import UsageError
from foodzoo.inference.choice import make_engine
from foodzoo.inference.graphs import trace
from foodzoo.inference.lanes import Lanes
from foodzoo.models.base import Classifier, Graph
from foodzoo.models.foldable import values
from foodzoo.parallel import ahead, batched, progress
from foodzoo.runtime import Context, mx
from foodzoo.training.augment import random_view
from foodzoo.training.recipe import Job, OutOfTime
from foodzoo.zoo.config import load_config
from foodzoo.zoo.registry import get_model

#: Softens the teacher, so that its second and third guesses carry weight.
TEACHER_TEMPERATURE = 1.5


def front(net: Any, stages: Any = None) -> Graph:
    """Photos -> the output of `net`'s body, or of `stages`, its first part."""
    body = net.body if stages is None else stages
    return Graph(lambda F, images: body(net.preprocess(F, images)), body=body)


@dataclass
class _Entry:
    row: int
    picture: np.ndarray
    key: bytes
    is_new: bool
    stored: bytes


def _looked_up(store: sqlite3.Connection, row: int, picture: np.ndarray) -> _Entry:
    key = hashlib.sha1(picture.tobytes()).digest()
    hit = store.execute("SELECT value FROM outputs WHERE key = ?", [key]).fetchone()
    return _Entry(row, picture, key, not hit, hit[0] if hit else b"")


def of_pictures(job: Job, graph: Any, pictures: Iterable[np.ndarray], count: int) -> np.ndarray:
    """-> (count, ...) float16. Entries are filed under the weights and the pixels, so none can go stale."""
    folder = job.cache or job.work / "features"
    folder.mkdir(parents=True, exist_ok=True)
    engine = make_engine(job.engine, "auto", job.ctx[0], job.root)
    lanes = Lanes(engine.ctx, engine.takes_lanes)

    def compute(new: list[np.ndarray], ctx: Context) -> np.ndarray:
        computed = engine(graph, mx.nd.array(np.stack(new), ctx, np.uint8)).asnumpy().astype(np.float16)
        if len(computed) != len(new):
            raise UsageError("a transformer's tokens can't be cached midway; take `cache` out of the stage")
        return computed

    def completed(batch: list[_Entry]) -> list[_Entry]:
        new = [entry for entry in batch if entry.is_new]
        for entry, output in zip(
            new, lanes.run(partial(compute, [e.picture for e in new])) if new else (), strict=True
        ):
            np.save(buffer := io.BytesIO(), output)
            entry.stored = buffer.getvalue()
        return batch

    outputs = np.empty(0)
    with closing(sqlite3.connect(folder / f"{trace(graph).fingerprint()}.sqlite", timeout=600)) as store:
        store.executescript("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS outputs (key PRIMARY KEY, value)")
        entries = (_looked_up(store, *pair) for pair in enumerate(progress(pictures, count, "features")))
        for batch in lanes.ahead(completed, batched(entries, engine.batch)):
            if new := [(entry.key, entry.stored) for entry in batch if entry.is_new]:
                with store:
                    store.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", new)
                if job.out_of_time():
                    raise OutOfTime
            for entry in batch:
                output = np.load(io.BytesIO(entry.stored))
                outputs = outputs if entry.row else np.empty((count, *output.shape), np.float16)
                outputs[entry.row] = output
    return outputs


def of_photos(job: Job, graph: Any, spec: Input, samples: Sequence[Sample], view: int = 0) -> np.ndarray:
    """View 0 is the photo as the predictor sees it. Each other view is one fixed random crop and jitter."""

    def picture(row: int) -> np.ndarray:
        image = samples[row].load(spec.pixels_needed).image
        if view:
            return random_view(image, spec.size, 0.4, 0.2, np.random.default_rng([view, row]))
        return fit(image, spec.size, spec.resize, spec.crop)

    return of_pictures(job, graph, ahead(picture, range(len(samples))), len(samples))


def logits(job: Job, net: Any, samples: Sequence[Sample], view: int = 0) -> np.ndarray:
    """A classifier's logits. Only its body's output is cached, so that serves any head or menu."""
    if not isinstance(net, Classifier):
        raise UsageError(f"{net.config.name} is not a plain classifier, so it can't teach or be a member")
    found = of_photos(job, front(net), net.input, samples, view).astype(np.float32)
    return found @ values(net.output.weight).T + values(net.output.bias)


def soft_labels(job: Job, teacher: str, classes: Sequence[str], samples: Sequence[Sample]) -> np.ndarray:
    """(photos, classes) probabilities. SigLIP 2 takes any classes; another teacher must know them all."""
    menu = classes if load_config(teacher).architecture == "siglip" else None
    net = get_model(teacher, ctx=job.ctx[0], root=job.root, classes=menu, trainable=False)
    net.input = load_config(teacher).input  # the view that its students get, so that one pass serves every menu
    known = label_index(net.classes)
    if unknown := [name for name in classes if label_key(name) not in known]:
        raise UsageError(f"the teacher {teacher} does not know {unknown[0]!r}")
    columns = [known[label_key(name)] for name in classes]
    return softmax(logits(job, net, samples)[:, columns] / TEACHER_TEMPERATURE, axis=1)
