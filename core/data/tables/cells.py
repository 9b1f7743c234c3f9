"""Gathering a grid into named columns. Each different text is kept once, so it is also read only once."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from statistics import median_high
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from core.arrays import Array
from core.data.tables.grid import Block, Grid, Lines, cannot_read, require_room
from core.data.tables.header import column_names, find_footer, find_header
from core.data.tables.spelling import Number, is_missing_among_numbers, read_number, tidy
from core.data.tables.table import LARGEST
from core.i18n import _
from core.problems import Problem

if TYPE_CHECKING:
    import polars

# Stands for all the texts of a long column that there was no room to keep.
OTHER = "\0…"
Piece = tuple[Array, NDArray[np.bool_]]


@dataclass(eq=False)
class Cells:
    """One column. Where `spelled` is true, the value counts into `texts`; elsewhere it is the number."""

    name: str
    texts: list[str]
    values: Array
    spelled: NDArray[np.bool_]
    # What the cells that count as OTHER say: for each block, its texts and each cell's place among them.
    unlisted: list[tuple[Array, Array]]

    @cached_property
    def counts(self) -> list[int]:
        """How many rows have each text."""
        found = np.bincount(self.values[self.spelled].astype(np.int64), minlength=len(self.texts))
        return list(map(int, found))

    @cached_property
    def numbers(self) -> list[Number | None]:
        return [read_number(text) for text in self.texts]

    @cached_property
    def mark(self) -> str:
        """The decimal mark that most of its texts prove, if any do."""
        marks = Counter(found.mark for found in self.numbers if found and found.mark)
        return marks.most_common(1)[0][0] if marks else ""

    @cached_property
    def unit(self) -> str:
        units = Counter(found.unit for found in self.numbers if found and found.unit)
        return units.most_common(1)[0][0] if units else ""

    @cached_property
    def strays(self) -> dict[str, int]:
        """The texts that are neither gaps nor numbers in the column's unit, with their counts."""
        return {
            text: count
            for text, count, found in zip(self.texts, self.counts, self.numbers, strict=True)
            if count and not (found.unit in ("", self.unit) if found else is_missing_among_numbers(text))
        }

    @cached_property
    def is_numeric(self) -> bool:
        """A slip or two is borne among many numbers. In 0, 1, 2, 3+ the odd one out is a category."""
        if self.strays.get(OTHER):
            return False
        good = [n for n, found in zip(self.counts, self.numbers, strict=True) if found]
        strays = sum(self.strays.values())
        filled = sum(good) + int((~self.spelled).sum())
        is_varied = len(good) > 10 or not self.spelled.all()
        return strays <= max(filled * (0.1 if is_varied else 0.01), filled > 3 and len(good) > 3)

    def through(self, meanings: Sequence[float]) -> Array:
        """The column's values, given what each text stands for."""
        values = self.values.copy()
        known = np.array(meanings, np.float64)
        values[self.spelled] = known[self.values[self.spelled].astype(np.int64)]
        values[np.abs(values) > LARGEST] = np.nan
        return values

    def read_each(self, read: Callable[[Sequence[str]], Array]) -> Array:
        """What `read` makes of each row's text, listed or not. Every cell must be spelled."""
        found = read(self.texts)[self.values.astype(np.int64)]
        if self.unlisted:
            pieces = [read(texts.tolist())[places] for texts, places in self.unlisted]
            found[self.values == self.texts.index(OTHER)] = np.concatenate(pieces)
        return found


@dataclass
class _Gatherer:
    # The decimal mark by which plain numbers are converted in bulk; None keeps every cell as text.
    mark: str | None
    most_texts: float
    places: dict[str, int] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)
    unlisted: list[tuple[Array, Array]] = field(default_factory=list)

    def add_texts(self, texts: Sequence[str]) -> None:
        places = self.places
        values = np.array([places.setdefault(text, len(places)) for text in texts], np.float64)
        self.pieces.append((values, np.ones(len(values), bool)))

    def add_series(self, series: "polars.Series", numbers: "polars.Series | None") -> None:
        import polars as pl

        if numbers is None:
            values, spelled = np.empty(len(series), np.float64), np.ones(len(series), bool)
        else:
            values = numbers.to_numpy(writable=True)
            spelled = ~np.isfinite(values)
        if numbers is not None and np.count_nonzero(spelled) == series.null_count():
            values[spelled] = self.places.setdefault("", len(self.places))
        else:
            left = series.filter(pl.Series(spelled)).fill_null("")
            distinct = left.unique(maintain_order=True)
            if len(distinct) > self.most_texts or len(self.places) > self.most_texts:
                room = max(0, int(self.most_texts) - len(self.places))
                known = distinct.is_in(["", *self.places]) | (pl.int_range(len(distinct), eager=True) < room)
                distinct = distinct.filter(known)
            codes = [self.places.setdefault(text, len(self.places)) for text in distinct]
            other = self.places.setdefault(OTHER, len(self.places))
            coded = left.replace_strict(distinct, codes, default=other, return_dtype=pl.Float64)
            values[spelled] = coded.to_numpy()
            if len(rest := left.filter(coded == other)):
                self.unlisted.append(
                    (np.array(rest.to_list(), np.dtypes.StringDType()), np.arange(len(rest)))
                )
        self.pieces.append((values, spelled))

    def finish(self, name: str) -> Cells:
        values, spelled = (np.concatenate(arrays) for arrays in zip(*self.pieces, strict=True))
        self.pieces.clear()
        return Cells(name, list(self.places), values, spelled, self.unlisted)


def _in_bulk(frame: "polars.DataFrame", marks: list[str | None]) -> dict[str, "polars.Series"]:
    """The cells that are plainly numbers. What is left null goes to `read_number`, one by one."""
    import polars as pl

    def convert(name: str, mark: str, grouped: bool) -> pl.Expr:
        cell = pl.col(name)
        if not mark:
            return cell.str.strip_chars().cast(pl.Int64, strict=False).cast(pl.Float64)
        other = "," if mark == "." else "."
        if grouped:
            cell = cell.str.strip_chars()
            is_grouped = cell.str.contains(rf"^-?[1-9]\d{{0,2}}([{other}]\d{{3}})+([{mark}]\d*)?$")
            cell = pl.when(is_grouped).then(cell.str.replace_all(other, "", literal=True)).otherwise(cell)
        if mark == ",":
            cell = pl.when(~cell.str.contains(".", literal=True)).then(
                cell.str.replace(",", ".", literal=True)
            )
        return cell.cast(pl.Float64, strict=False).alias(name)

    wanted = {name: mark for name, mark in zip(frame.columns, marks, strict=True) if mark is not None}
    found = frame.select(convert(name, mark, False) for name, mark in wanted.items()).to_dict()
    again = [name for name in wanted if found[name].null_count() - frame[name].null_count() > len(frame) / 20]
    return found | frame.select(convert(name, wanted[name], True) for name in again).to_dict()


class Body:
    """The rows of a grid that hold data, under the names of their columns."""

    def __init__(self, grid: Grid, expected: Collection[str] = ()) -> None:
        self.grid = grid
        rows = _not_blank(grid.head)
        if not rows:
            raise cannot_read(grid.name, _("It is empty."))
        self._header, start = find_header(rows, expected)
        self._head = rows[start:]
        if not self._head:
            raise self._no_rows()
        self.width = median_high(map(len, self._head))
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
        return self._gather(iter([self._head]), {}, np.inf)

    def columns(self, marks: Mapping[int, str], most_texts: float) -> list[Cells]:
        """All the rows. The columns in `marks` are expected to hold numbers with those decimal marks."""
        return self._gather(chain([self._head], self.grid.rest(self.width)), marks, most_texts)

    def _gather(self, blocks: Iterator[Block], marks: Mapping[int, str], most_texts: float) -> list[Cells]:
        gatherers = [_Gatherer(marks.get(c), np.inf if c in marks else most_texts) for c in range(self.width)]
        block: Block | None = next(blocks)
        while block is not None:
            following = next(blocks, None)
            if isinstance(block, list):
                rows = self._data_rows(block, is_last=following is None)
                for gatherer, texts in zip(gatherers, zip(*rows, strict=True), strict=False):
                    gatherer.add_texts(texts)
            else:
                numbers = _in_bulk(block, [gatherer.mark for gatherer in gatherers])
                for gatherer, series in zip(gatherers, block, strict=True):
                    gatherer.add_series(series, numbers.get(series.name))
            block = following
        columns = [gatherer.finish(name) for gatherer, name in zip(gatherers, self.names, strict=True)]
        _drop_filler(columns, self._header)
        if not len(columns[0].values):
            raise self._no_rows()
        return columns

    def _no_rows(self) -> Problem:
        return cannot_read(self.grid.name, _("It has a row of names, but no rows of data under it."))

    def _data_rows(self, rows: Lines, is_last: bool) -> Lines:
        rows = _not_blank(rows)
        if is_last:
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
