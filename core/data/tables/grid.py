"""A table's cells as plain text, before anything is made of them, and the limits on its size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from core.data.tables.packed import Packed, pack
from core.data.tables.table import Role, Type
from core.i18n import _, number
from core.problems import Problem

MOST_BYTES = 2**30
MOST_ROWS = 5_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 100_000_000
# For the formats whose cells are read one by one, which is ten times as slow.
MOST_LISTED_CELLS = 20_000_000
_CELLS_AT_ONCE = 2**16

Lines: TypeAlias = list[list[str]]
# The middle of a long table comes packed, unless its rows are irregular.
Block: TypeAlias = Lines | Packed


class ColumnHeading(NamedTuple):
    """What a file says about one of its columns."""

    name: str
    type: Type | None = None
    role: Role | None = None

    @property
    def holds_words(self) -> bool:
        """Even if they look like numbers."""
        return self.type in ("category", "text")


@dataclass(frozen=True)
class Grid:
    name: str
    # The first rows, which are all of them in a small table.
    head: Lines
    # The other rows, given the table's width. A block that could end in totals is always Lines.
    rest: Callable[[int], Iterator[Block]]
    # The cells were split at this character; it is empty for a workbook.
    separator: str
    # It has no more rows than this.
    most_rows: int
    # If the format names its columns, every row is data. Otherwise the header is looked for among them.
    headings: Sequence[ColumnHeading] = ()
    # Whether the format's custom is to put the target last.
    ends_in_target: bool = False


def listed_grid(
    name: str,
    headings: Sequence[ColumnHeading],
    rows: Callable[[slice], Lines],
    count: int,
    ends_in_target: bool = False,
) -> Grid:
    """For a format that gives any of its `count` rows on request, with a cell for each heading."""
    if not (headings and count):
        raise cannot_read(name, _("It is empty."))
    require_room(name, count, len(headings), MOST_LISTED_CELLS)
    step = max(100, _CELLS_AT_ONCE // len(headings))

    def rest(_width: int) -> Iterator[Block]:
        return (pack(rows(slice(first, first + step))) for first in range(step, count, step))

    return Grid(name, rows(slice(step)), rest, ",", count, headings, ends_in_target)


def cannot_read(name: str, cause: str) -> Problem:
    return Problem(_("“{name}” could not be read as a table.").format(name=name), cause)


def require_bytes(name: str, size: int) -> None:
    if size > MOST_BYTES:
        cause = _("It holds {size} MB, and up to {most} MB would fit. Keep fewer rows or columns.")
        raise cannot_read(name, cause.format(size=number(size // 2**20), most=number(MOST_BYTES // 2**20)))


def require_room(name: str, rows: int, columns: int, most_cells: int | None = None) -> None:
    if columns > MOST_COLUMNS:
        cause = _("It has {columns} columns, and up to {most} would fit.")
        raise cannot_read(name, cause.format(columns=number(columns), most=number(MOST_COLUMNS)))
    most = min(MOST_ROWS, (most_cells or MOST_CELLS) // max(1, columns))
    if rows > most:
        cause = _("It has {rows} rows. With {columns} columns, up to {most} rows would fit.")
        raise cannot_read(name, cause.format(rows=number(rows), columns=number(columns), most=number(most)))
