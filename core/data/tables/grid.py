"""A table's cells as plain text, before anything is made of them, and the limits on its size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from core.data.tables.packed import Packed
from core.i18n import _, number
from core.problems import Problem

MOST_BYTES = 2**30
MOST_ROWS = 5_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 100_000_000

Lines: TypeAlias = list[list[str]]
# The middle of a long table comes packed, unless its rows are irregular.
Block: TypeAlias = Lines | Packed


@dataclass(frozen=True)
class Grid:
    name: str
    # The first rows, which are all of them in a small table.
    head: Lines
    # The other rows, given the table's width. The last block is always Lines.
    rest: Callable[[int], Iterator[Block]]
    # The cells were split at this character; it is empty for a workbook.
    separator: str
    # It has no more rows than this.
    most_rows: int


def cannot_read(name: str, cause: str) -> Problem:
    return Problem(_("“{name}” could not be read as a table.").format(name=name), cause)


def require_bytes(name: str, size: int) -> None:
    if size > MOST_BYTES:
        cause = _("It holds {size} MB, and up to {most} MB would fit. Keep fewer rows or columns.")
        raise cannot_read(name, cause.format(size=number(size // 2**20), most=number(MOST_BYTES // 2**20)))


def require_room(name: str, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        cause = _("It has {columns} columns, and up to {most} would fit.")
        raise cannot_read(name, cause.format(columns=number(columns), most=number(MOST_COLUMNS)))
    most = min(MOST_ROWS, MOST_CELLS // max(1, columns))
    if rows > most:
        cause = _("It has {rows} rows. With {columns} columns, up to {most} rows would fit.")
        raise cannot_read(name, cause.format(rows=number(rows), columns=number(columns), most=number(most)))
