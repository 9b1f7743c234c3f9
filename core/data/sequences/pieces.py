"""From a message to a row of token numbers, where a token is a piece of a word, a word or a character."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, repeat

import numpy as np

from core.arrays import Array
from core.data.sequences.tokens import NEVER_SEEN, PADDING, RESERVED, Vocabulary, normalised

# In characters. The rest of a longer text is not read.
LONGEST_TEXT = 5000
LONGEST_PIECE = 4
# They then fit in 16 bits.
MOST_PIECES = 60_000
_WORD = re.compile(r"\w+|\S")


def plain(text: str) -> str:
    """In small letters, with single spaces. Accents and emoji stay."""
    return " ".join(normalised(text).lower().split())[:LONGEST_TEXT]


def pieces(text: str) -> list[str]:
    """Its character n-grams, each once. The spaces around it let a piece tell how it starts or ends."""
    text = f" {text} "
    return list(dict.fromkeys(map(text.__getitem__, _slices()[: LONGEST_PIECE * len(text)])))


@cache
def _slices() -> list[slice]:
    """Making them once halves the time that a table takes to read."""
    return [
        slice(start, start + size)
        for start in range(LONGEST_TEXT + 2)
        for size in range(1, LONGEST_PIECE + 1)
    ]


TOKENIZERS: dict[str, Callable[[str], list[str]]] = {
    "pieces": pieces,
    "words": _WORD.findall,
    "characters": list,
}


def tokenized(text: str, tokens: str) -> list[str]:
    text = plain(text)
    return TOKENIZERS[tokens](text) if text else []


def vocabulary_from(texts: Iterable[str], tokens: str, fewest: int = 2) -> Vocabulary:
    """The tokens that are in at least `fewest` texts, the commonest first.

    The rest train the token for “never seen”, which then means something when a new word turns up.
    """
    counts = Counter(chain.from_iterable(dict.fromkeys(tokenized(text, tokens)) for text in texts))
    commonest = counts.most_common(MOST_PIECES - len(RESERVED))
    return (*RESERVED, *(token for token, count in commonest if count >= fewest))


@lru_cache(maxsize=2)
def _numbers(vocabulary: Vocabulary) -> dict[str, int]:
    return {token: number for number, token in enumerate(vocabulary)}


def token_rows(texts: Sequence[str], vocabulary: Sequence[str], tokens: str, length: int) -> Array:
    """A row for each text: its first `length` tokens.

    The padding comes before them, or a recurrent layer would have forgotten a short text by the row's end.
    """
    numbers, rows = _numbers(tuple(vocabulary)), np.full((len(texts), length), PADDING, np.uint16)
    for row, text in zip(rows, texts, strict=True):
        found = tokenized(text, tokens)[:length]
        row[length - len(found) :] = list(map(numbers.get, found, repeat(NEVER_SEEN)))
    return rows
