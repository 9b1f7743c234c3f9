"""64-bit hashes of a table's cells. Project files keep them, so no release may change one. 0 is a gap."""

import hashlib
from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.data.tables.spelling import category_key, is_missing
from core.data.tables.table import Column, as_number


def mixed(bits: Array) -> Array:
    """The finaliser of SplitMix64: each bit of the result depends on every bit that was given."""
    bits = bits.astype(np.uint64)
    bits ^= bits >> 30
    bits *= 0xBF58476D1CE4E5B9
    bits ^= bits >> 27
    bits *= 0x94D049BB133111EB
    bits ^= bits >> 31
    return bits


def text_hashes(texts: Sequence[str]) -> Array:
    """Equal for spellings of one category."""
    digests = (
        bytes(8)
        if is_missing(text)
        else hashlib.blake2b(category_key(text).encode(errors="replace"), digest_size=8).digest()
        for text in texts
    )
    return np.frombuffer(b"".join(digests), "<u8").astype(np.uint64)


def number_hashes(numbers: Array) -> Array:
    """Of float32 or float64 numbers, which give different hashes."""
    # Adding zero turns −0 into 0. Inverting keeps 0 from hashing to 0.
    hashes = mixed(~(numbers + 0).view(f"u{numbers.itemsize}"))
    hashes[np.isnan(numbers)] = 0
    return hashes


def cell_hashes(column: Column, precision: type[np.floating] = np.float32) -> Array:
    """One for each row. A number has the same hash whether or not its column is used as categories."""
    if column.keys is not None:
        return column.keys
    if not column.categories:
        return number_hashes(column.values.astype(precision))
    numbers = np.array([as_number(category) for category in column.categories], precision)
    listed = np.where(np.isnan(numbers), text_hashes(column.categories), number_hashes(numbers))
    places = np.nan_to_num(column.values, nan=len(listed)).astype(np.intp)
    return np.asarray(np.append(listed, np.uint64(0))[places])
