"""Knowing a passage or a name again, whatever its case, accents and line breaks."""

import hashlib
import unicodedata

import numpy as np

from core.arrays import Array
from core.data.sequences.tokens import code_points

# Shorter runs of characters, such as a title or a set phrase, come again in any honest text.
PASSAGE = 48
# Each pass joins the hashes of two runs that begin this far apart, until they cover a passage.
_REACHES = (1, 2, 4, 8, 16, 16)
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"passages").digest(8 * PASSAGE), "<u8") | np.uint64(1)
_AT_ONCE = 2**16


def plain_codes(text: str) -> Array:
    """A number for each character: the same for “É” and “e”, and for every kind of space."""
    codes = code_points(text)
    counts = np.bincount(codes)
    table = np.zeros(len(counts), np.uint32)
    for code in np.flatnonzero(counts).tolist():
        table[code] = ord(_plain(chr(code)))
    return np.asarray(table[codes])


def _plain(character: str) -> str:
    if character.isspace():
        return " "
    parts = unicodedata.normalize("NFD", character.lower())
    # A Korean syllable falls apart too, but into letters.
    return parts[0] if all(map(unicodedata.combining, parts[1:])) else character


def passage_hashes(text: str) -> Array:
    """For each character, a hash of the passage that begins with it."""
    codes = np.pad(plain_codes(text), (0, PASSAGE - 1))
    hashes = np.empty(len(text), np.uint64)
    for first in range(0, len(text), _AT_ONCE):
        runs = codes[first : first + _AT_ONCE + PASSAGE - 1].astype(np.uint64)
        for reach, multiplier in zip(_REACHES, _MULTIPLIERS, strict=False):
            runs = runs[:-reach] * multiplier + runs[reach:]
        hashes[first : first + _AT_ONCE] = runs * _MULTIPLIERS[-1]
    return hashes


def is_repeated(hashes: Array) -> Array:
    """For each character, whether it lies in a passage that came earlier too. This overwrites `hashes`."""
    # With each one's place in its low bits, one sort brings equal passages together, the earliest first.
    place_bits = np.uint64(2 ** len(hashes).bit_length() - 1)
    hashes &= ~place_bits
    hashes |= np.arange(len(hashes), dtype=np.uint32)
    hashes.sort()
    begins_repeat = np.zeros(len(hashes), bool)
    for first in range(0, len(hashes), _AT_ONCE):
        piece = hashes[first : first + _AT_ONCE + 1]
        is_same = (piece[1:] ^ piece[:-1]) <= place_bits
        begins_repeat[piece[1:][is_same] & place_bits] = True
    # The shortened hashes of a long text do collide now and then, but not twice in a row.
    covered = np.zeros(len(hashes), bool)
    covered[:-1] = begins_repeat[:-1] & begins_repeat[1:]
    for reach in (*_REACHES, 1):
        covered[reach:] |= covered[:-reach].copy()
    return covered


def name_hashes(codes: Array) -> Array:
    """From a row of `plain_codes` for each name, with zeros after its end."""
    return np.asarray(np.einsum("ij,j->i", codes, _MULTIPLIERS[: codes.shape[1]]))
