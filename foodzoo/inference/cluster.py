"""The same predictor on a Dask cluster. Workers read the photos themselves, so all must see the same paths."""

import json
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from foodzoo.errors import FoodzooError
from foodzoo.inference.results import Result
from foodzoo.parallel import batched
from foodzoo.runtime import optional

CHUNK = 16
_loading = threading.Lock()


@lru_cache(maxsize=1)
def _predictor(options: str) -> Any:
    from foodzoo.inference.predictor import Predictor

    return Predictor(**json.loads(options))


def _predict(paths: list[Path], folder: Path, options: str) -> list[Result]:
    with _loading:  # a worker's threads share one model
        predictor = _predictor(options)
    results = predictor.stream([folder / path for path in paths], errors="report")
    return [replace(result, source=str(path)) for path, result in zip(paths, results, strict=True)]


def stream_on_cluster(address: str, paths: Sequence[Path], options: dict[str, Any]) -> Iterator[Result]:
    """Results in order. Dask gives a lost worker's photos to another. `options` are `Predictor`'s."""
    distributed = optional("distributed", extra="dask")
    try:
        with distributed.Client(address, timeout=15) as client:
            pending: deque[Any] = deque()
            for chunk in batched(paths, CHUNK):
                pending.append(client.submit(_predict, chunk, Path.cwd(), json.dumps(options, default=str), pure=False))
                if len(pending) > 4 * max(len(client.nthreads()), 1):
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
    except (OSError, ValueError, distributed.KilledWorker, distributed.CancelledError) as error:
        raise FoodzooError(f"the cluster at {address} failed: {error}") from error
