"""Finding the texts that are copies of each other, exactly or but for a few characters."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from core.arrays import Array, Rows
from core.data.chains import connected
from core.data.identity import merged_groups
from core.data.sequences.pieces import plain
from core.data.sequences.tokens import code_points
from core.data.tables.hashing import mixed, text_hashes

_NO_LETTER = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+")
_STRETCH = 5
# In a shorter text, such as a name, one other letter makes another text.
_SHORTEST, _LONGEST = 16, 2000
_BANDS, _IN_BAND = 21, 3
# The share of their stretches that near copies have in common.
_ALIKE = 0.55
_TEXTS_AT_ONCE = 500


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, accents, spaces or punctuation."""
    text = plain(text)
    return _NO_LETTER.sub("", unicodedata.normalize("NFKD", text)) or text


def key_fingerprints(keys: Sequence[str]) -> Array:
    # With a letter in front, no key is taken for a gap.
    return text_hashes([f"t{key}" for key in keys])


def near_copy_groups(keys: Sequence[str]) -> Rows:
    """Texts are together if they differ only in their numbers, or share most stretches of letters."""
    masked, groups = np.unique(np.array([_NUMBER.sub("0", key) for key in keys], object), return_inverse=True)
    long = np.flatnonzero([len(key) >= _SHORTEST for key in masked])
    if not len(long):
        return merged_groups(groups)
    batches = np.array_split(masked[long], 1 + len(long) // _TEXTS_AT_ONCE)
    signatures = np.concatenate([_signatures([key[:_LONGEST] for key in batch]) for batch in batches])
    first, second = np.concatenate([_alike(signatures, band) for band in range(_BANDS)], axis=1)
    return merged_groups(connected(len(masked), long[first], long[second])[groups])


def _signatures(keys: Sequence[str]) -> Array:
    """MinHash: two texts have the same lowest hash as often as they have their stretches in common."""
    letters = code_points("".join(keys)).astype(np.uint64)
    lengths = np.array([len(key) for key in keys])
    stretches = np.zeros(len(letters), np.uint64)
    for offset in range(_STRETCH):
        stretches = mixed(stretches + np.roll(letters, -offset))
    is_whole = np.arange(len(letters)) <= np.repeat(lengths.cumsum() - _STRETCH, lengths)
    hashes, counts = stretches[is_whole].astype(np.uint32), lengths - _STRETCH + 1
    multipliers = mixed(np.arange(1, _BANDS * _IN_BAND + 1)).astype(np.uint32) | 1
    return np.column_stack(
        [np.minimum.reduceat(hashes * each, counts.cumsum() - counts) for each in multipliers]
    )


def _alike(signatures: Array, band: int) -> Array:
    """Pairs of near copies, among the neighbours in a sorting by a few of the hashes."""
    own = signatures[:, band * _IN_BAND : (band + 1) * _IN_BAND]
    order = np.lexsort(own.T)
    pairs = np.stack([order[:-1], order[1:]])
    pairs = pairs[:, (own[pairs[0]] == own[pairs[1]]).all(axis=1)]
    return np.asarray(pairs[:, (signatures[pairs[0]] == signatures[pairs[1]]).mean(axis=1) >= _ALIKE])
