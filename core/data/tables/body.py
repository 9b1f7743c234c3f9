"""Gathering the rows of a grid that hold data into named columns."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from statistics import median_high

import numpy as np
from numpy.typing import NDArray

from core.arrays import Array
from core.data.tables.cells import OTHER, Cells
from core.data.tables.grid import Block, Grid, Lines, cannot_read, require_room
from core.data.tables.header import column_names, find_footer, find_header
from core.data.tables.packed import Packed
from core.data.tables.spelling import read_number, tidy
from core.i18n import _
from core.problems import Problem

_BLOCKS_AHEAD = 3


class _Gatherer:
    """Fills one column, a block of rows at a time."""

    def __init__(self, most_rows: int, most_texts: float) -> None:
        self._values, self._spelled = np.empty(most_rows), np.empty(most_rows, bool)
        self._rows, self._most_texts = 0, most_texts
        self._places = {"": 0}
        self._unlisted: list[tuple[Array, Array]] = []

    def add(self, values: Array | list[int], spelled: NDArray[np.bool_] | bool) -> None:
        rows = slice(self._rows, self._rows + len(values))
        self._values[rows], self._spelled[rows], self._rows = values, spelled, rows.stop

    def places_of(self, texts: Sequence[str]) -> list[int]:
        places = self._places
        return [places.setdefault(text, len(places)) for text in texts]

    def places_of_packed(self, cells: Packed) -> Array:
        texts, places = cells.distinct()
        if len(self._places) <= self._most_texts:
            return np.array(self.places_of(texts))[places]
        [other] = self.places_of([OTHER])
        found = np.array([self._places.get(text, other) for text in texts])[places]
        if (found == other).any():
            self._unlisted.append((np.array(texts, np.dtypes.StringDType()), places[found == other]))
        return found

    def finish(self, name: str) -> Cells:
        rows = slice(self._rows)
        return Cells(name, list(self._places), self._values[rows], self._spelled[rows], self._unlisted)


def _plain_numbers(block: Packed, marks: Mapping[int, str]) -> Array:
    values = np.full(block.starts.shape, np.nan)
    for mark in set(marks.values()):
        columns = [column for column, own in marks.items() if own == mark]
        values[columns] = block[columns].numbers(mark)
    return values


def _add_packed(block: Packed, values: Array, gatherers: Sequence[_Gatherer]) -> None:
    """The cells that are NaN in `values` are kept as texts, for `read_number` to look at."""
    spelled = np.isnan(values)
    is_text = spelled & (block.lengths > 0)
    # The empty text is the first of every column.
    values[spelled] = 0
    for column in np.flatnonzero(is_text.any(axis=1)).tolist():
        rows = np.flatnonzero(is_text[column])
        values[column, rows] = gatherers[column].places_of_packed(block[column, rows])
    for gatherer, *column_cells in zip(gatherers, values, spelled, strict=True):
        gatherer.add(*column_cells)


class Body:
    """The rows of a grid that hold data, under the names of their columns."""

    def __init__(self, grid: Grid, expected: Collection[str] = ()) -> None:
        self.grid = grid
        rows = _not_blank(grid.head)
        if not rows:
            raise cannot_read(grid.name, _("It is empty."))
        declared = [heading.name for heading in grid.headings]
        self._header, start = (declared, 0) if declared else find_header(rows, expected)
        self._head = rows[start:]
        if not self._head:
            raise self._no_rows()
        self.width = len(declared) or median_high(map(len, self._head))
        header = self._header
        if header and len(header) == self.width - 1 and _has_row_names(self._head):
            header = ["", *header]
        self.width = len(header) if header and _fits(self._head, len(header)) else self.width
        if header and len(header) < self.width:
            self._require_width(self._head, len(header))
        require_room(grid.name, len(self._head), self.width)
        self.names = column_names(header, self.width)
        self.named = [bool(cell.strip()) for cell in header] if header else [False] * self.width
        # The first cells of the rows under the table that were left out.
        self.footer: list[str] = []

    def sample(self) -> list[Cells]:
        return self._gather(iter([self._head]), len(self._head), {}, np.inf)

    def columns(self, marks: Mapping[int, str], most_texts: float) -> list[Cells]:
        """All the rows. The columns in `marks` are expected to hold numbers with those decimal marks."""
        blocks = chain([self._head], self.grid.rest(self.width))
        return self._gather(blocks, self.grid.most_rows, marks, most_texts)

    def _gather(
        self, blocks: Iterator[Block], most_rows: int, marks: Mapping[int, str], most_texts: float
    ) -> list[Cells]:
        require_room(self.grid.name, most_rows - 2, self.width)
        gatherers = [_Gatherer(most_rows, np.inf if c in marks else most_texts) for c in range(self.width)]
        waiting: deque[tuple[Block, Future[Array] | None]] = deque()

        def add_next() -> None:
            block, numbers = waiting.popleft()
            if isinstance(block, list):
                rows = self._data_rows(block, is_last=not waiting)
                for gatherer, texts in zip(gatherers, zip(*rows, strict=True), strict=False):
                    gatherer.add(gatherer.places_of(texts), True)
            elif numbers:
                _add_packed(block, numbers.result(), gatherers)

        # Once a large array has been freed, glibc keeps the memory of smaller ones for the next block.
        # Otherwise a third of the time goes on handing it back to the system and asking for it again.
        np.empty(2**24, np.uint8)
        # Other threads convert the numbers of the next few blocks, while this one splits and gathers.
        with ThreadPoolExecutor(2) as pool:
            for block in blocks:
                waiting.append(
                    (block, None if isinstance(block, list) else pool.submit(_plain_numbers, block, marks))
                )
                if len(waiting) > _BLOCKS_AHEAD:
                    add_next()
            while waiting:
                add_next()
        columns = [gatherer.finish(name) for gatherer, name in zip(gatherers, self.names, strict=True)]
        _drop_filler(columns, self._header)
        if not len(columns[0].values):
            raise self._no_rows()
        return columns

    def _no_rows(self) -> Problem:
        return cannot_read(self.grid.name, _("It has a row of names, but no rows of data under it."))

    def _data_rows(self, rows: Lines, is_last: bool) -> Lines:
        rows = _not_blank(rows)
        if is_last and not self.grid.headings:
            end = find_footer(rows, self.width)
            self.footer = [tidy(next(filter(str.strip, row))) for row in rows[end:]]
            rows = rows[:end]
        self._require_width(rows, self.width)
        return [row if len(row) == self.width else (row + [""] * self.width)[: self.width] for row in rows]

    def _require_width(self, rows: Lines, width: int) -> None:
        if row := next((row for row in rows if not _fits([row], width)), None):
            cause = _(
                "The row “{row}” has {count} cells, but the table has {width} columns. "
                "If a cell holds the separator, as 1,5 holds a comma, put it in quotation marks."
            )
            shown = self.grid.separator.join(row)[:80]
            raise cannot_read(self.grid.name, cause.format(row=shown, count=len(row), width=width))


def _not_blank(rows: Lines) -> Lines:
    return [row for row in rows if any(map(str.strip, row))]


def _fits(rows: Lines, width: int) -> bool:
    return not any(cell.strip() for row in rows for cell in row[width:])


def _has_row_names(rows: Lines) -> bool:
    """R writes a name or a running number before each row, and none above them."""
    firsts = [row[0] for row in rows]
    counts_up = firsts == [str(n + 1) for n in range(len(rows))]
    is_full = any(row[-1].strip() for row in rows)
    are_names = len(set(firsts)) == len(rows) and not any(map(read_number, firsts))
    return len(rows) >= 5 and is_full and (counts_up or are_names)


def _drop_filler(columns: list[Cells], header: list[str] | None) -> None:
    """Drop the rows with nothing in them, and the header where joined files repeat it."""
    filler = np.ones(len(columns[0].values), bool)
    names = set(header or ())
    for cells in columns:
        is_filler = [not text.strip() or text in names for text in cells.texts]
        filler &= cells.spelled & (cells.through(is_filler) == 1)
        if not filler.any():
            return
    for cells in columns:
        cells.values, cells.spelled = cells.values[~filler], cells.spelled[~filler]
