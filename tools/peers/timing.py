"""How every contender of the benchmark is timed. It needs only Python, so both environments import it."""

import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

Stream = Callable[[list[Path]], Iterator[object]]


def report(make: Callable[[str], Stream]) -> None:
    """The arguments are NAME, SECONDS, the time at which the process was started, and folders of photos."""
    name, seconds, launched, *folders = sys.argv[1:]
    sets = {Path(folder).name: sorted(Path(folder).iterdir()) for folder in folders}
    stream, small = make(name), next(iter(sets.values()))
    list(stream(small[:1]))
    figures = {"first_answer": time.time() - float(launched)}
    warm = time.perf_counter()
    for _ in stream(small[-64:]):  # the cascade's second member, and batches of full size, start here
        if time.perf_counter() - warm > float(seconds):
            break
    for kind, photos in sets.items():
        # A short trial sizes the run, so that every photo that is decoded is also counted.
        count = 16
        for budget in (float(seconds), 0):
            started = time.perf_counter()
            rate = sum(1 for _ in stream(photos[:count])) / (time.perf_counter() - started)
            count = max(16, round(rate * budget / 16) * 16)
        figures[kind] = rate
        figures.setdefault("peak_mb", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    print(json.dumps(figures))
