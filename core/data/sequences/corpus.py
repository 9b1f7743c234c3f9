"""A text to learn from: one long text, or a list of names with one on each line."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from msgspec import Meta

from core.arrays import Array
from core.data.sequences.tokens import MOST_TOKENS, RESERVED, Vocabulary, code_points, vocabulary_of
from core.settings import Frozen

MOST_CHARACTERS = 20_000_000
# The label of a position that does not count.
UNCOUNTED = -1
# Of a long text, the share that validates at first, and the share that tests.
HELD_OUT = 0.1
SHORTEST_CONTEXT, LONGEST_CONTEXT = 4, 256
_USUAL_CONTEXT = 32
_SHORT_TEXT = 2000


class Corpus(Frozen, frozen=True, kw_only=True):
    name: str
    # Normalised. In a list, each name ends in a line break.
    text: Annotated[str, Meta(min_length=1, max_length=MOST_CHARACTERS + 1)]
    is_list: bool
    # Fixed when the text is read, so that another split never changes the shape of a network.
    vocabulary: Annotated[Vocabulary, Meta(min_length=len(RESERVED) + 1, max_length=MOST_TOKENS)]
    # The first lines of a list, if they were a heading and were left out.
    heading: str = ""

    def __post_init__(self) -> None:
        characters = self.vocabulary[len(RESERVED) :]
        if self.vocabulary[: len(RESERVED)] != RESERVED or any(len(each) != 1 for each in characters):
            raise ValueError("vocabulary")


@lru_cache(maxsize=2)
def name_lengths(text: str) -> Array:
    """Of each name of a list's text, without its line break."""
    return np.diff(np.flatnonzero(code_points(text) == ord("\n")), prepend=-1) - 1


def book_corpus(name: str, text: str) -> Corpus:
    """Its vocabulary comes from the part that trains."""
    training_part = text[: max(1, round(len(text) * (1 - 2 * HELD_OUT)))]
    return Corpus(name=name, text=text, is_list=False, vocabulary=vocabulary_of(training_part))


def list_corpus(name: str, names: list[str], heading: str = "") -> Corpus:
    """However it is split, its training part gets a name with each character of the vocabulary."""
    text = "\n".join(names) + "\n"
    return Corpus(name=name, text=text, is_list=True, vocabulary=vocabulary_of(text), heading=heading)


def usual_context(corpus: Corpus) -> int:
    """Of a list: room for nearly every name, since a few long ones would make all the others wait."""
    if not corpus.is_list:
        return _USUAL_CONTEXT if len(corpus.text) > _SHORT_TEXT else _USUAL_CONTEXT // 2
    lengths = name_lengths(corpus.text)
    longest = min(int(lengths.max()), max(_USUAL_CONTEXT - 1, int(np.quantile(lengths, 0.99))))
    return int(np.clip(longest + 1, SHORTEST_CONTEXT, 2 * _USUAL_CONTEXT))
