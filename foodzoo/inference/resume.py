"""A JSON Lines file of results that a killed run can go on with."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from foodzoo.errors import UsageError
from foodzoo.files import read_text, write_text
from foodzoo.inference.results import Result


@dataclass
class Journal:
    file: BinaryIO
    done: Counter[str] = field(default_factory=Counter)
    failures: int = 0

    def remaining(self, sources: Sequence[Path]) -> list[Path]:
        seen: Counter[str] = Counter()
        left = []
        for source in sources:
            seen[str(source)] += 1
            if seen[str(source)] > self.done[str(source)]:
                left.append(source)
        return left

    def add(self, result: Result) -> None:
        self.file.write(result.to_json().encode() + b"\n")
        self.file.flush()


def _read_back(journal: Journal, path: Path) -> None:
    """Count the whole lines, and cut off a last one that a kill left unfinished."""
    journal.file.seek(0)
    whole = 0
    for number, line in enumerate(journal.file, 1):
        if not line.endswith(b"\n"):
            break
        try:
            record = json.loads(line)
            journal.done[record["source"]] += 1
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(f"line {number} of {path} is not a result; remove it, or choose another --out") from error
        journal.failures += "error" in record
        whole += len(line)
    journal.file.truncate(whole)


@contextmanager
def open_journal(path: Path, settings: dict[str, Any]) -> Iterator[Journal]:
    """Start `path`, or go on with it if a run with the same `settings` began it. They are kept beside it."""
    note, wanted = path.with_name(f".{path.name}.settings"), json.dumps(settings, default=str, sort_keys=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(f"{note}.lock", timeout=0):
            if path.exists() and path.stat().st_size and not (note.exists() and read_text(note) == wanted):
                raise UsageError(f"{path} exists, and is not from a run with this model, settings and working folder")
            write_text(note, wanted)
            with path.open("a+b") as file:
                journal = Journal(file)
                _read_back(journal, path)
                yield journal
    except Timeout as error:
        raise UsageError(f"another process is writing {path}") from error
