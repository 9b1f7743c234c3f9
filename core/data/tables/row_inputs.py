"""From the cells of one new row to the raw numbers that a trained network takes."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np

from core.arrays import Floats
from core.data.tables.spelling import (
    category_key,
    is_missing,
    is_missing_among_numbers,
    name_key,
    read_number,
)
from core.data.tables.values import LARGEST, category_of


class MissingColumn(KeyError):
    """Its argument is the column's name."""


class NotANumber(ValueError):
    """Its argument is the cell's text."""


def text_of(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float | np.floating):
        return category_of(float(cell))
    return str(cell)


def number_in(cell: object, decimal_mark: str) -> float:
    """NaN for a gap. `decimal_mark` only settles a cell such as 1.234, which can be read both ways."""
    text = str(cell)
    if isinstance(cell, Real):
        value = float(cell)
    elif cell is None or is_missing_among_numbers(text):
        value = math.nan
    elif found := read_number(text):
        value = found.with_comma if decimal_mark == "," else found.with_point
    else:
        raise NotANumber(text)
    if abs(value) > LARGEST:
        raise NotANumber(text)
    return value


@dataclass(frozen=True)
class NumberInput:
    name: str
    # The median of the training split, which fills a gap.
    median: float
    decimal_mark: str = "."
    # A value such as −200 that stands for a gap.
    missing_code: float | None = None

    def encode(self, cell: object) -> list[float]:
        try:
            value = number_in(cell, self.decimal_mark)
        except NotANumber:
            warnings.warn(f"{self.name}: {cell!r} is not a number, and counts as a gap.", stacklevel=2)
            value = math.nan
        return [self.median if math.isnan(value) or value == self.missing_code else value]


@dataclass(frozen=True)
class CategoryInput:
    name: str
    categories: Sequence[str]
    # Those that the training split lacks. They count as none of the categories, as a gap does.
    unseen: Sequence[str] = ()

    @cached_property
    def _places(self) -> dict[str, int]:
        places = {category: place for place, category in enumerate(self.categories)}
        for category in self.unseen:
            del places[category]
        return {category_key(category): place for category, place in places.items()}

    def key_of(self, text: str) -> str:
        """The same for “Sul” and “ SUL”, and for “3” and “3.0”."""
        key, found = category_key(text), read_number(text)
        if found and key not in self._places and abs(found.with_point) <= LARGEST:
            return category_of(min(found.with_point, found.with_comma, key=abs))
        return key

    def place_of(self, text: str) -> float:
        """Its place among the categories, or NaN for none of them."""
        # “NA” is a gap, except where it is one of the categories.
        if is_missing(text) and text.strip() not in self.categories:
            return math.nan
        return self._places.get(self.key_of(text), math.nan)

    def encode(self, cell: object) -> list[float]:
        """One-hot."""
        own = self.place_of(text_of(cell))
        return [float(place == own) for place in range(len(self.categories))]


def places_by_name(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    """Where each of the `wanted` columns is among `names`."""
    places: list[int] = []
    for name in wanted:
        # From the strictest match to the loosest, so that “pH” and “PH”, or “rain” and “rain %”, stay apart.
        matches = (
            p for key in (str, category_key, name_key) for p, own in enumerate(names) if key(own) == key(name)
        )
        place = next((p for p in matches if names[p] == name or names[p] not in wanted), None)
        if place is None or place in places:
            raise MissingColumn(name)
        places.append(place)
    return places


def encode_cells(inputs: Sequence[NumberInput | CategoryInput], row: Mapping[str, object]) -> Floats:
    """The row's raw inputs, with no gaps. Cells of other columns are ignored."""
    by_name = {str(name): cell for name, cell in row.items()}
    cells = list(by_name.values())
    places = places_by_name([column.name for column in inputs], list(by_name))
    encoded = [column.encode(cells[place]) for column, place in zip(inputs, places, strict=True)]
    return np.concatenate(encoded, dtype=np.float32)
