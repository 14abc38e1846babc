"""Tables for terminals and spreadsheets, in which users' text stays text."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TextIO


def printable(text: object) -> str:
    """Control characters in a file's name can't drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], str(text))


def _columns(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def aligned(rows: Sequence[Sequence[object]]) -> str:
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(_columns, column)) for column in zip(*cells, strict=True)]
    padded = [[cell + " " * (width - _columns(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells]
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula; an apostrophe marks it as text."""
    if not isinstance(cell, str):
        return cell
    cell = cell.encode(errors="backslashreplace").decode()
    return "'" + cell if re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def write_csv(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    csv.writer(file).writerows(map(_inert, row) for row in rows)
