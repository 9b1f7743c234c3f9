"""`token_rows` for a whole table. Its millions of pieces are numbered by NumPy, and never become strings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.arrays import Array
from core.data.sequences.pieces import LONGEST_PIECE, plain, token_rows
from core.data.sequences.tokens import NEVER_SEEN, PADDING, Vocabulary, code_points
from core.data.tables.hashing import mixed

# Few enough to stay in the processor's cache.
_CHARACTERS_AT_ONCE = 2**14


def many_token_rows(texts: Sequence[str], vocabulary: Vocabulary, tokens: str, length: int) -> Array:
    if tokens != "pieces":
        return token_rows(texts, vocabulary, tokens, length)
    rows = np.full((len(texts), length), PADDING, np.uint16)
    step = max(1, _CHARACTERS_AT_ONCE * len(texts) // (1 + sum(map(len, texts))))
    for first in range(0, len(texts), step):
        spaced = [f" {text} " if text else "" for text in map(plain, texts[first : first + step])]
        owners, numbers = _numbered_pieces(spaced, vocabulary)
        counts = np.bincount(owners, minlength=len(spaced))
        places = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        # As in `token_rows`, the padding comes first and the end of a long text is cut off.
        places += np.maximum(length - counts, 0)[owners]
        fits = places < length
        rows[first + owners[fits], places[fits]] = numbers[fits]
    return rows


def _numbered_pieces(texts: list[str], vocabulary: Vocabulary) -> tuple[Array, Array]:
    """Each text's pieces in order and each once: the place of the text, and the number of the token."""
    lengths = np.array([len(text) for text in texts])
    owners = np.repeat(np.arange(len(texts)), lengths)
    remaining = lengths.cumsum()[owners] - np.arange(len(owners))
    is_whole = remaining[:, None] > np.arange(LONGEST_PIECE)
    distinct, pieces = np.unique(_piece_hashes("".join(texts))[is_whole], return_inverse=True)
    owners = np.repeat(owners, np.minimum(remaining, LONGEST_PIECE))
    # With each one's place in its low bits, a sort brings a text's equal pieces together, the earliest first.
    ordered = np.sort(pieces << 32 | np.arange(len(pieces)))
    places = ordered & 2**32 - 1
    is_new = np.ones(len(pieces), bool)
    is_new[places[1:]] = (np.diff(ordered >> 32) | np.diff(owners[places])) != 0
    hashes, numbers = _sorted_hashes(vocabulary)
    found = np.searchsorted(hashes, distinct).clip(max=len(hashes) - 1)
    return owners[is_new], np.where(hashes[found] == distinct, numbers[found], NEVER_SEEN)[pieces[is_new]]


def _piece_hashes(text: str) -> Array:
    """For each character, a hash of the piece of each size that begins with it."""
    codes = code_points(text + " " * LONGEST_PIECE)
    hashes = [np.ones(len(text), np.uint64)]
    for size in range(LONGEST_PIECE):
        hashes.append(mixed(hashes[-1] + codes[size : size + len(text)]))
    return np.column_stack(hashes[1:])


@lru_cache(maxsize=2)
def _sorted_hashes(vocabulary: Vocabulary) -> tuple[Array, Array]:
    """Of its pieces, with their numbers. The reserved tokens are too long to be pieces, and get 0."""
    lengths = np.array([len(piece) for piece in vocabulary])
    hashes = _piece_hashes("".join(vocabulary))[lengths.cumsum() - lengths, (lengths - 1) % LONGEST_PIECE]
    hashes[lengths > LONGEST_PIECE] = 0
    numbers = np.argsort(hashes)
    return hashes[numbers], numbers
