"""From text to token numbers and back. A token is one character, and a vocabulary names the tokens."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from core.arrays import Array

PADDING, NEVER_SEEN = 0, 1
# Longer than a character, so that no text can be taken for them.
RESERVED = ("<pad>", "<unk>")
MOST_TOKENS = 2000
Vocabulary = tuple[str, ...]
_SIGNS = {RESERVED[PADDING]: "∅", RESERVED[NEVER_SEEN]: "�", " ": "␣", "\n": "↵", "\t": "⇥"}


def normalised(text: str) -> str:
    """A Mac can store “ã” as “a” and a tilde. After this it is one character, however it was typed."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").replace("\0", "")
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def vocabulary_of(text: str, most: int = MOST_TOKENS) -> Vocabulary:
    """The characters of a normalised text, in Unicode's order. Of too many, the commonest."""
    counts = np.bincount(code_points(text))
    found = np.flatnonzero(counts)
    commonest = found[np.argsort(-counts[found], kind="stable")[: most - len(RESERVED)]]
    return (*RESERVED, *map(chr, np.sort(commonest).tolist()))


def encode(text: str, vocabulary: Sequence[str]) -> Array:
    """One token for each character of a normalised text."""
    known = code_points("".join(vocabulary[len(RESERVED) :]))
    # Its last place is for every character past the known ones.
    table = np.full(int(known.max(initial=0)) + 2, NEVER_SEEN, np.int16)
    table[known] = np.arange(len(RESERVED), len(vocabulary))
    return table[np.minimum(code_points(text), len(table) - 1)]


def encode_lines(lines: Sequence[str], vocabulary: Sequence[str], width: int) -> Array:
    """A row of `width` tokens for each normalised text: its start, and then padding."""
    cut = [line[:width] for line in lines]
    rows = np.full((len(cut), width), PADDING, np.int16)
    rows[np.arange(width) < np.fromiter(map(len, cut), int)[:, None]] = encode("".join(cut), vocabulary)
    return rows


def decode(tokens: Array, vocabulary: Sequence[str]) -> str:
    """Padding gives nothing, and a character that was never seen gives “�”."""
    characters = ("", _SIGNS[RESERVED[NEVER_SEEN]], *vocabulary[len(RESERVED) :])
    return "".join(characters[token] for token in tokens.astype(int).tolist())


def visible(name: str) -> str:
    """One entry of a vocabulary, with a sign in the place of what would show as nothing."""
    if name in _SIGNS:
        return _SIGNS[name]
    is_blank = len(name) == 1 and unicodedata.category(name)[0] in "CMZ"
    return f"U+{ord(name):04X}" if is_blank else name
