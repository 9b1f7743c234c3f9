"""A table as it was read, how its columns are used, and the numbers that follow from that."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import msgspec
import numpy as np

from core.arrays import Array, Floats
from core.data.tables.spelling import read_number
from core.data.tables.values import LARGEST, category_of
from core.settings import Frozen

Type = Literal["number", "category", "date", "text"]
Role = Literal["input", "target", "ignored"]
# A copy gives the target away; “declared” is the file's own word; “absent” is not in the test file.
LeftOut = Literal["", "id", "date", "text", "empty", "copy", "declared", "absent"]
MOST_CATEGORIES = 1000
# An input with more categories than this is left out: each one becomes an input of its own.
MOST_INPUT_CATEGORIES = 100
# One each for training, validation and test.
FEWEST_IN_CLASS = 3
# The free text of a longer table is not kept, and cannot be classified.
MOST_TEXTS = 200_000
_ROWS_AT_ONCE = 4096
_SAMPLE = 20_000


class Column(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    name: str
    # The reader's guesses, which a `Use` can overrule.
    type: Type
    role: Role
    # float64, with NaN for a gap. In a column with `categories` it counts into them; the reader lists at most
    # MOST_CATEGORIES, and gives every further one the value len(categories).
    values: np.ndarray
    categories: tuple[str, ...] = ()
    # Why the reader leaves it out, if it does.
    left_out: LeftOut = ""
    # A value such as −200 that probably stands for a gap.
    likely_missing_code: float | None = None
    # What its numbers were read with, which settles whether 1.234 is about one or about a thousand.
    decimal_mark: str = ""
    # Where there are too many categories to list: each cell's hash, as uint64, with 0 for a gap.
    keys: np.ndarray | None = None
    # For dates: seconds since 1970, or since midnight for times of day. float64, with NaN for a gap.
    moments: np.ndarray | None = None
    # For free text with too many different cells to list: each row's own, or "" for a gap.
    texts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        values = self.values
        if values.ndim != 1 or values.dtype != np.float64 or np.isinf(values).any():
            raise ValueError("columns[].values")
        if self.keys is not None and (self.keys.shape != values.shape or self.keys.dtype != np.uint64):
            raise ValueError("columns[].keys")
        if self.texts and len(self.texts) != len(values):
            raise ValueError("columns[].texts")
        if self.moments is not None and (
            self.moments.shape != values.shape
            or self.moments.dtype != np.float64
            or not np.isfinite(np.fmax.reduce(np.abs(self.moments)))
        ):
            raise ValueError("columns[].moments")
        if (
            self.categories
            and ((values < 0) | (values > len(self.categories)) | (values > np.floor(values))).any()
        ):
            raise ValueError("columns[].categories")
        if 0 < len(self.categories) < MOST_CATEGORIES and (values == len(self.categories)).any():
            raise ValueError("columns[].categories")

    def cell(self, row: int) -> str | float:
        return self.cells(slice(row, row + 1))[0]

    def cells(self, rows: slice) -> list[str | float]:
        values, names = self.values[rows].tolist(), self.categories
        if not names:
            return list(values)
        return [
            each if math.isnan(each) else names[int(each)] if each < len(names) else "…" for each in values
        ]


class Table(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    name: str
    columns: tuple[Column, ...]
    has_header: bool = True
    # What the reader did that the user should know, as whole sentences.
    notes: tuple[str, ...] = ()
    # If the guess of the target is weak: the names of the next most likely columns.
    runners_up: tuple[str, ...] = ()
    # If it came in several files, the split that each row's file names: 0 training, 1 validation, 2 test.
    split: np.ndarray | None = None
    # The name of a test file that came with it and has no answers.
    unlabelled: str = ""

    def __post_init__(self) -> None:
        if len({len(column.values) for column in self.columns}) != 1 or not self.rows:
            raise ValueError("columns[].values")
        if len({column.name for column in self.columns}) < len(self.columns):
            raise ValueError("columns[].name")
        if self.split is not None and (
            self.split.shape != (self.rows,) or not np.isin(self.split, (0, 1, 2)).all()
        ):
            raise ValueError("split")

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)


class Use(Frozen, frozen=True, kw_only=True, omit_defaults=True):
    """The user's word on one column."""

    name: str
    type: Type | None = None
    role: Role | None = None
    missing_code: float | None = None
    # The reason, where it was left out because of the target that the user chose.
    left_out: LeftOut | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """A table's columns once the user's choices are applied."""

    columns: tuple[Column, ...]
    # The classes with too few rows to split, and how many each has. Those rows count as having no target.
    rare_classes: Mapping[str, int] = field(default_factory=dict)

    @property
    def inputs(self) -> list[Column]:
        return [column for column in self.columns if column.role == "input"]

    @property
    def target(self) -> Column | None:
        return next((column for column in self.columns if column.role == "target"), None)

    @property
    def features(self) -> tuple[str, ...]:
        """One name for each number that the network gets."""
        return tuple(
            name
            for column in self.inputs
            for name in [f"{column.name} = {category}" for category in column.categories] or [column.name]
        )

    def encode(self, values: Sequence[Array]) -> Floats:
        """Join one array of values for each input column. Categories become one-hot.

        A gap among numbers stays NaN. A gap among categories is none of them: all zeros.
        """
        encoded = np.empty((len(values[0]), len(self.features)), np.float32)
        inputs = self.inputs
        # A few thousand rows at a time stay in the processor's cache while they are turned on their side.
        for first in range(0, len(encoded), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            features = [
                cells[rows] == np.arange(len(column.categories))[:, None]
                if column.categories
                else cells[None, rows]
                for column, cells in zip(inputs, values, strict=True)
            ]
            encoded[rows] = np.concatenate(features, dtype=np.float32).T
        return encoded


def spread_rows(rows: int) -> slice:
    """Enough rows to judge a column by, from all over the table."""
    # An odd step does not fall in with rows that alternate.
    return slice(None, None, 1 + rows // _SAMPLE | 1)


def known_values(values: Array) -> Array:
    """Those that are not gaps, from rows spread over the whole table."""
    spread = values[spread_rows(len(values))]
    known = spread[~np.isnan(spread)]
    return known if len(known) else values[~np.isnan(values)]


def as_number(category: str) -> float:
    found = read_number(category)
    if not found:
        return math.nan
    # With nothing to tell 1.234 from 1,234, the one mark in it is taken for the decimal one.
    value = min(found.with_point, found.with_comma, key=abs)
    return value if abs(value) <= LARGEST else math.nan


def used_as(column: Column, use: Use) -> Column:
    values, categories, type = column.values, column.categories, use.type or column.type
    known, keys = ~np.isnan(values), column.keys
    if type == "number" and categories:
        numbers = np.array([*map(as_number, categories), math.nan])
        values, categories = numbers[np.where(known, values, len(categories)).astype(int)], ()
        keys = None
    if use.missing_code is not None and not categories:
        values = np.where(values == use.missing_code, np.nan, values)
    if type != "number" and not categories:
        distinct = np.unique(values[~np.isnan(values)])[:MOST_CATEGORIES]
        categories = tuple(map(category_of, distinct))
        values = np.where(np.isnan(values), np.nan, np.searchsorted(distinct, values))
    left_out = column.left_out if use.left_out is None else use.left_out
    column = msgspec.structs.replace(column, type=type, role=use.role or column.role, left_out=left_out)
    return msgspec.structs.replace(column, values=values, categories=categories, keys=keys)


def without_rare_classes(target: Column) -> tuple[Column, dict[str, int]]:
    """The target with gaps for the classes that are too small to split, and how many rows each of those has.

    It stays as it is if they are over a quarter of the rows, or if there would not be two classes left.
    """
    if not 0 < len(target.categories) < MOST_CATEGORIES:
        return target, {}
    labels = np.nan_to_num(target.values, nan=len(target.categories)).astype(np.int64)
    counts = np.bincount(labels, minlength=len(target.categories) + 1)[:-1]
    is_kept = counts >= FEWEST_IN_CLASS
    if is_kept.all() or is_kept.sum() < 2 or counts[~is_kept].sum() > counts.sum() / 4:
        return target, {}
    places = np.append(np.where(is_kept, is_kept.cumsum() - 1, np.nan), np.nan)
    sizes = dict(zip(target.categories, counts.tolist(), strict=True))
    kept = tuple(name for name, size in sizes.items() if size >= FEWEST_IN_CLASS)
    rare = {name: size for name, size in sizes.items() if 0 < size < FEWEST_IN_CLASS}
    return msgspec.structs.replace(target, values=places[labels], categories=kept), rare


@lru_cache(maxsize=4)
def layout(table: Table, uses: tuple[Use, ...]) -> Layout:
    chosen = {use.name: use for use in uses}
    used = Layout(tuple(used_as(c, chosen[c.name]) if c.name in chosen else c for c in table.columns))
    if used.target is None:
        return used
    target, rare = without_rare_classes(used.target)
    return Layout(tuple(target if c.name == target.name else c for c in used.columns), rare)
