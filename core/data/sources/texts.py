"""Texts whose next character is to be guessed: the built-in town names, and the user's own."""

import csv
from functools import cache
from typing import Annotated, Literal

from numpy.random import Generator

import resources
from core.arrays import Rows
from core.data.sequences.corpus import (
    HELD_OUT,
    LONGEST_CONTEXT,
    SHORTEST_CONTEXT,
    Corpus,
    list_corpus,
    name_lengths,
)
from core.data.shared import Shared
from core.data.sources.source import (
    IMPORTED,
    BaseSource,
    Description,
    Drawings,
    InputKindName,
    Meaning,
    Samples,
    TaskName,
)
from core.data.splits import SplitSettings
from core.i18n import N_, _, ngettext, number
from core.settings import setting

TOWNS_CREDIT = N_("Town names: GeoNames. CC BY 4.0.")
_DEFAULTS = {"scaling": "none", "validation": HELD_OUT, "test": HELD_OUT}
_TOWNS = {
    "brazil-towns": Description(
        N_("Brazilian towns"),
        N_("4,000 names of towns, to learn to invent more."),
        TOWNS_CREDIT,
        _DEFAULTS,
    ),
    "world-towns": Description(
        N_("Towns of eight countries"),
        N_("28,689 names of towns, to learn to invent more."),
        TOWNS_CREDIT,
        _DEFAULTS,
    ),
}


class TextSource(BaseSource, frozen=True, kw_only=True):
    own_settings = ("context",)

    context: Annotated[
        int,
        setting(
            N_("Context"),
            N_("How many characters the network reads at once. It cannot look further back than this."),
            low=SHORTEST_CONTEXT,
            high=LONGEST_CONTEXT,
            step=4,
        ),
    ] = 32

    @property
    def corpus(self) -> Corpus:
        raise NotImplementedError

    @property
    def kind(self) -> InputKindName:
        return "names" if self.corpus.is_list else "book"

    @property
    def task_name(self) -> TaskName:
        return "next-character"

    @property
    def meaning(self) -> Meaning:
        return Meaning(shape=(self.context,), vocabulary=self.corpus.vocabulary)

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("scaling",) if self.corpus.is_list else ("scaling", "split_seed")

    @property
    def notes(self) -> list[str]:
        corpus, notes = self.corpus, []
        if corpus.heading:
            text = _("“{heading}” was taken for a heading and left out.")
            notes.append(text.format(heading=corpus.heading[:80]))
        if corpus.is_list and (cut := _count_names(corpus, self.context)):
            text = ngettext(
                "{count} name is too long for the context, so only its start is used.",
                "{count} names are too long for the context, so only their start is used.",
                cut,
            )
            notes.append(text.format(count=number(cut)))
        return notes

    def as_learned_from(self, samples: Samples, train: Rows) -> Samples:
        """The network keeps its size, and the tokens of the other characters go unused."""
        from core.data.sources.text_samples import with_characters_of

        return with_characters_of(samples, train, self.vocabulary)

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        corpus = self.corpus
        count = _count_names(corpus, 0) if corpus.is_list else len(corpus.text) // (self.context + 1)
        return settings.training_share_of(count)

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        from core.data.sources.text_samples import book_samples, name_samples

        if self.corpus.is_list:
            return name_samples(self.corpus, self.context, settings, shuffler)
        return book_samples(self.corpus, self.context, settings)


class TownNames(TextSource, frozen=True, kw_only=True):
    name: Literal["brazil-towns", "world-towns"]

    @property
    def corpus(self) -> Corpus:
        return _town_names(self.name)

    @property
    def description(self) -> Description:
        return _TOWNS[self.name]


class OwnText(TextSource, frozen=True, kw_only=True):
    name: Literal["imported"] = IMPORTED
    contents: Shared[Corpus]

    @property
    def corpus(self) -> Corpus:
        return self.contents.value

    @property
    def description(self) -> Description:
        return Description(N_("My own data"), "", "", _DEFAULTS)

    @property
    def title(self) -> str:
        return self.corpus.name


@cache
def _town_names(name: str) -> Corpus:
    with resources.path("datasets", "towns.csv").open(encoding="utf-8", newline="") as file:
        _header, *rows = csv.reader(file)
    return list_corpus(name, [town for town, country in rows if name == "world-towns" or country == "Brazil"])


def _count_names(corpus: Corpus, shortest: int) -> int:
    return int((name_lengths(corpus.text) >= shortest).sum())
