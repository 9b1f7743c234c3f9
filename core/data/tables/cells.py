"""One column as it was written. Each different text is kept once, so it is also read only once."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.arrays import Array
from core.data.tables.spelling import Number, is_missing, is_missing_among_numbers, read_number
from core.data.tables.values import LARGEST

# Stands for all the texts of a long column that there was no room to keep.
OTHER = "\0…"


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
        footnoted = sum(
            n for n, found in zip(self.counts, self.numbers, strict=True) if found and found.has_footnote
        )
        # On every cell, as in 3*, 4* and 5*, the mark is part of a category's name.
        if footnoted > len(self.values) / 2 and len(good) <= 10:
            return False
        strays = sum(self.strays.values())
        filled = sum(good) + int((~self.spelled).sum())
        is_varied = len(good) > 10 or not self.spelled.all()
        return strays <= max(filled * (0.1 if is_varied else 0.01), filled > 3 and len(good) > 3)

    @property
    def is_empty(self) -> bool:
        used = (text for text, count in zip(self.texts, self.counts, strict=True) if count)
        return bool(self.spelled.all()) and all(map(is_missing, used))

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
