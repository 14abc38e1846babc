"""Finding the photos in folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from foodzoo.data.photos import Source

SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".avif"),
    *(".heic", ".heif", ".hif", ".tif", ".tiff", ".gif", ".bmp"),
)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    """Sorted, without the litter that operating systems and archivers leave."""
    with os.scandir(folder) as entries:
        kept = [e for e in entries if not e.name.startswith(".") and e.name not in ("__MACOSX", "@eaDir")]
    return sorted(kept, key=lambda entry: entry.name)


def subfolders(folder: Path) -> list[Path]:
    """The folders in `folder`, but for links that lead back to it or above it."""
    found = [Path(entry.path) for entry in _entries(folder) if os.path.isdir(entry.path)]
    return [path for path in found if not folder.resolve().is_relative_to(path.resolve())]


def photos_in(folder: Path, seen: set[Path] | None = None) -> Iterator[Path]:
    """Every photo below `folder`, in a stable order. Links are followed, each folder once."""
    seen = set() if seen is None else seen
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    for entry in _entries(folder):
        if entry.name.lower().endswith(SUFFIXES) and not os.path.isdir(entry.path):
            yield Path(entry.path)
    for child in subfolders(folder):
        yield from photos_in(child, seen)


def expand(sources: Source | Iterable[Source]) -> Iterator[Source]:
    """One source or many -> single photos, with each folder replaced by the photos in it."""
    one = isinstance(sources, str | bytes) or not isinstance(sources, Iterable)
    one = one or getattr(sources, "ndim", 4) != 4
    for source in [sources] if one else sources:  # type: ignore[union-attr]
        if isinstance(source, str | os.PathLike) and os.path.isdir(source):
            yield from photos_in(Path(source))
        else:
            yield source  # type: ignore[misc]
