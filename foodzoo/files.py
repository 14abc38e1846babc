"""Reading users' text files, and writing files that are either whole or absent."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from foodzoo.errors import UsageError


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}") from error
    if "\0" in text:
        raise UsageError(f"{path} is not UTF-8 text; save it with the UTF-8 encoding")
    return text


def read_lines(path: Path) -> list[str]:
    """The file's lines that are not blank, without the spaces around them."""
    return [line.strip() for line in read_text(path).splitlines() if line.strip()]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part{path.suffix}")
    try:
        yield scratch
        os.replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")
