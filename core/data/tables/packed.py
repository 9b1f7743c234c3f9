"""Reading thousands of cells at once. NumPy does the work, and lets go of Python's lock while it does."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array, Rows
from core.data.tables.spelling import read_number

# In bytes. A longer cell is read on its own.
_LONGEST = 32
# float64 holds every whole number with this many digits.
_EXACT_DIGITS = 15
# Keeps the first 0 to 8 bytes of a 64-bit word.
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
_ODD = 0x9E3779B97F4A7C15
_ZERO = ord("0")


@dataclass(frozen=True)
class Packed:
    """Cells as stretches of UTF-8 bytes. For a block of a table, the arrays are columns × rows."""

    stored: bytes
    starts: Rows
    lengths: Rows
    # Whether a quotation mark inside a cell is written twice, as in a CSV file.
    is_escaped: bool = False

    def __getitem__(self, which: Any) -> "Packed":
        return replace(self, starts=self.starts[which], lengths=self.lengths[which])

    def texts(self) -> list[str]:
        stretches = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        texts = [self.stored[start:end].decode() for start, end in stretches]
        return [text.replace('""', '"') for text in texts] if self.is_escaped else texts

    def distinct(self) -> tuple[list[str], Rows]:
        """A column's texts with most repeats left out, and each cell's place among them."""
        words = self._words()
        kept, places = _examples(words, self.lengths > _LONGEST)
        order = np.argsort(kept)
        return self[kept[order]].texts(), np.argsort(order)[places]

    def numbers(self, mark: str) -> Array:
        """The cells that are plainly numbers with this decimal mark, and NaN for the others.

        12.5 and 98.7 have the same pattern, so `read_number` is asked once and the digits do the rest.
        """
        words = self._words()
        letters = words.view(np.uint8)
        is_digit = letters - _ZERO < 10
        digits = (letters - _ZERO) * is_digit
        patterns = (letters - digits).view("<u8")
        kept, places = _examples(patterns, self.lengths.ravel() > _LONGEST)
        meanings = np.array([_meaning(pattern.tobytes(), mark) for pattern in patterns.T[kept]], float).T
        divisors, least, is_long = meanings
        whole = _joined_digits(digits, is_digit)
        values: Array = whole / divisors[places]
        if least.any():
            values[whole < least[places]] = np.nan
        if is_long.any():
            cells = np.flatnonzero(is_long[places])
            spelled = words[:, cells].T.tobytes().replace(b",", b".")
            values[cells] = _floats(np.frombuffer(spelled, f"S{8 * len(words)}"))
        return values.reshape(self.starts.shape)

    def _words(self) -> Array:
        """The first eight bytes of every cell, then the next eight and so on, with zeros after its end."""
        starts, lengths = self.starts.ravel(), self.lengths.ravel()
        everywhere = np.ndarray(len(self.stored) - 7, "<u8", self.stored, strides=(1,))
        offsets = range(0, int(np.clip(lengths.max(), 1, _LONGEST)), 8)
        words = np.empty((len(offsets), len(starts)), "<u8")
        for word, offset in zip(words, offsets, strict=True):
            kept = _FIRST_BYTES.take(lengths - offset if offset else lengths, mode="clip")
            np.bitwise_and(everywhere[offset:][starts], kept, out=word)
        return words


def padded(stored: bytes) -> bytes:
    """`Packed` reads a little past the end of a cell."""
    return stored + bytes(_LONGEST)


def pack(rows: list[list[str]]) -> Packed:
    cells = [cell.encode() for row in rows for cell in row]
    lengths = np.fromiter(map(len, cells), np.int64).reshape(len(rows), -1)
    starts = lengths.cumsum().reshape(lengths.shape) - lengths
    return Packed(padded(b"".join(cells)), starts.T, lengths.T)


def _examples(words: Array, is_cut: Array) -> tuple[Rows, Rows]:
    """Some of the cells, and for each cell the place among those of one that equals it.

    A hash table finds them several times as fast as sorting would. A cell that loses its slot to a different
    one is its own example, and so is one that is cut short.
    """
    count = words.shape[1]
    hashes = words[0] * _ODD
    for word in words[1:]:
        hashes = (hashes + word + (hashes >> 32)) * _ODD
    bits = min(16, count.bit_length() + 4)
    slots = (hashes >> (64 - bits)).view(np.int64)
    table = np.full(2**bits, -1)
    table[slots] = np.arange(count)
    filled = np.flatnonzero(table >= 0)
    kept = table[filled]
    table[filled] = np.arange(len(kept))
    places = table[slots]
    is_alone = is_cut | is_cut[kept][places] if is_cut.any() else is_cut
    for word in words:
        is_alone = is_alone | (word[kept][places] != word)
    alone = np.flatnonzero(is_alone)
    places[alone] = len(kept) + np.arange(len(alone))
    return np.concatenate([kept, alone]), places


class _PatternMeaning(NamedTuple):
    """How to get from the digits of a cell, read as one whole number, to its value."""

    divisor: float = math.nan
    # 1.234 can be a thousand, but 0.234 cannot.
    least: float = 0
    # It has an exponent, or more digits than can be joined exactly.
    is_long: bool = False


@lru_cache(maxsize=4096)
def _meaning(pattern: bytes, mark: str) -> _PatternMeaning:
    """`pattern` has a 0 for each digit."""
    text = pattern.rstrip(b"\0").decode(errors="replace").replace("0", "1")
    found = read_number(text) if len(text.encode()) < _LONGEST and text.isascii() else None
    if not found or found.unit or found.has_footnote:
        return _PatternMeaning()
    if found.mark not in ("", mark) or (found.ambiguous and not mark):
        return _PatternMeaning()
    value, count = found.with_comma if mark == "," else found.with_point, text.count("1")
    is_grouped = ("." if mark == "," else ",") in text
    if count <= _EXACT_DIGITS and "e" not in text.lower():
        divisor = round(int("1" * count) / value)
        is_grouped = is_grouped or " " in text.strip() or "'" in text
        return _PatternMeaning(divisor, 10 ** (count - 1) if is_grouped else 0)
    try:
        return _PatternMeaning(is_long=not is_grouped and float(text.replace(",", ".")) == value)
    except ValueError:
        return _PatternMeaning()


def _joined_digits(digits: Array, is_digit: Array) -> Array:
    """Each cell's digits as one whole number, whatever stands between them."""
    whole = np.zeros(digits.shape[1] // 8)
    for word, tens in zip(digits, 1 + 9 * is_digit.view(np.uint8), strict=True):
        value, scale = word.reshape(-1, 8).T.copy(), tens.reshape(-1, 8).T.copy()
        # Neighbours are joined in pairs, then pairs of pairs, each in the smallest type that holds them.
        for dtype in (np.uint8, np.uint16, np.uint32):
            right = scale[1::2].astype(dtype, copy=False)
            value, scale = value[::2] * right + value[1::2], scale[::2] * right
        whole = whole * scale[0] + value[0]
    return whole


def _floats(spelled: Array) -> Array:
    """In pieces, since this conversion does hold Python's lock."""
    with np.errstate(over="ignore"):
        return np.concatenate([piece.astype(float) for piece in np.array_split(spelled, 16)])
