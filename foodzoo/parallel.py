"""Work on several threads: ahead of a consumer, in bounded memory."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from itertools import islice
from typing import TypeVar

from tqdm import tqdm

from foodzoo.runtime import thread_count

Item = TypeVar("Item")
Made = TypeVar("Made")


def ahead(
    function: Callable[[Item], Made], items: Iterable[Item], depth: int = 16, threads: int | None = None
) -> Iterator[Made]:
    """`map` on all cores, in order, at most `depth` items ahead. `Executor.map` would read all the items first."""
    pool = ThreadPoolExecutor(threads or min(thread_count(), depth))
    pending: deque[Future[Made]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > depth:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class WhileAnyInside:
    """Holds a process-wide setting from when the first thread enters until the last one leaves."""

    def __init__(self, setting: Callable[[], AbstractContextManager[object]]) -> None:
        self._setting, self._lock, self._inside, self._held = setting, threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._held.enter_context(self._setting())
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._held.close()


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def progress(items: Iterable[Item], total: int | None = None, name: str | None = None) -> Iterable[Item]:
    """A bar on standard error, if that is a terminal and the work turns out long."""
    return tqdm(items, name, total, unit="photo", delay=3, disable=None, leave=False)
