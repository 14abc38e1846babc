"""Lanes: each device, or each share of the processor, works on photos of its own, driven by one thread.

One photo for each core at a time is nearly twice as quick as all cores on one photo. MXNet gives
every `mx.cpu(n)` its own worker, so a share of the processor is a context whose worker has fewer OpenMP threads.
"""

import ctypes
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from queue import LifoQueue
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from foodzoo.parallel import WhileAnyInside, ahead
from foodzoo.runtime import Context, mx, thread_count

Item = TypeVar("Item")
Returned = TypeVar("Returned")

#: Each lane holds its own copy of the weights.
MOST_SHARES = 4
#: Far from the contexts that users name.
FIRST_SHARE = 64


@cache
def _thread(process: int, ctx: Context) -> ThreadPoolExecutor:
    """A hybridized graph is not safe across threads, even under a lock. A forked child gets new threads."""
    return ThreadPoolExecutor(1, f"foodzoo-{ctx}")


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


# OpenBLAS has one pool for the process. Two lanes would fight over it, and after a fork can hang in it.
_one_blas_thread = WhileAnyInside(lambda: _blas().limit(limits=1))


@ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
def _set_threads(_run_context: int, count: int) -> None:
    mx.base._LIB.MXSetNumOMPThreads(count)


def _limit_worker(ctx: Context, threads: int) -> None:
    """OpenMP's limit belongs to the thread that sets it, so the context's own worker has to."""
    where = (ctypes.c_int * 2)(ctx.device_typeid, ctx.device_id)
    push = mx.base._LIB.MXEnginePushSync
    mx.base.check_call(push(_set_threads, ctypes.c_void_p(threads), None, where, None, 0, None, 0, None, 0, None))


def shares(cores: int) -> list[int]:
    """How many of the cores each lane gets."""
    count = min(cores, MOST_SHARES)
    return [len(range(lane, cores, count)) for lane in range(count)]


class Lanes:
    """One lane for each of `contexts`. With `split`, the plain CPU becomes several."""

    def __init__(self, contexts: list[Context], split: bool) -> None:
        self._threads: dict[Context, int] = {}
        if split and contexts == [mx.cpu()] and thread_count() > 1:
            self._threads = {mx.cpu(FIRST_SHARE + n): cores for n, cores in enumerate(shares(thread_count()))}
        self.contexts = list(self._threads) or contexts
        # Last in, first out: photos that come one by one keep to one lane, and the others are never built.
        self._free: LifoQueue[Context] = LifoQueue()
        for ctx in reversed(self.contexts):
            self._free.put(ctx)

    def _work(self, function: Callable[[Context], Returned], ctx: Context) -> Returned:
        if ctx not in self._threads:
            return function(ctx)
        _limit_worker(ctx, self._threads[ctx])  # each time, as a fork anywhere in the process replaces the workers
        with _one_blas_thread:
            return function(ctx)

    def ahead(self, function: Callable[[Item], Returned], items: Iterable[Item]) -> Iterator[Returned]:
        """`map` a function that calls `run`, in order, with enough items under way to keep every lane busy."""
        return ahead(function, items, 2 * len(self.contexts) - 1, len(self.contexts))

    def run(self, function: Callable[[Context], Returned]) -> Returned:
        """Wait for a free lane, and call `function` with its context, on its thread."""
        ctx = self._free.get()
        try:
            return _thread(os.getpid(), ctx).submit(self._work, function, ctx).result()
        finally:
            self._free.put(ctx)
