"""Whether a name that a network wrote is new, or stands in its data already."""

from functools import lru_cache

from core.data.sequences.corpus import Corpus
from core.data.sequences.tokens import normalised
from core.data.sources import Source
from core.data.sources.texts import TextSource


def are_in_data(source: Source, names: list[str]) -> list[bool] | None:
    """In any of the three parts, whatever their case. None if the list itself is not open."""
    if not isinstance(source, TextSource):
        return None
    known = _names_of(source.corpus)
    return [normalised(name).strip().casefold() in known for name in names]


@lru_cache(maxsize=1)
def _names_of(corpus: Corpus) -> frozenset[str]:
    return frozenset(corpus.text.casefold().split("\n"))
