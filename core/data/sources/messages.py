"""Texts to classify: the built-in town names, and a column of the user's own table."""

import csv
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Annotated, Literal, Self

import msgspec
import numpy as np
from numpy.random import Generator

import resources
from core.arrays import Array, Rows
from core.data.identity import merged_groups
from core.data.sequences.messages import Messages, classifiable, messages_of
from core.data.sequences.piece_rows import many_token_rows
from core.data.sequences.pieces import LONGEST_TEXT, tokenized, vocabulary_from
from core.data.shared import Shared
from core.data.sources.named_splits import named_settings, with_named_splits
from core.data.sources.source import (
    IMPORTED,
    BaseSource,
    Description,
    Drawings,
    InputKindName,
    Meaning,
    Samples,
    some_names,
)
from core.data.sources.texts import TOWNS_CREDIT
from core.data.splits import SplitSettings, first_of_each, grouped_split
from core.data.tables.table import Table, Use, layout
from core.data.tables.table_notes import rare_class_notes
from core.data.tables.usable import require_classes, require_rows
from core.i18n import N_, _, ngettext, number
from core.problems import Problem
from core.settings import setting

MOST_TOKENS_IN_ALL = 150_000_000
# Counting tokens is slow, so a large table is judged by this many of its characters.
_FOR_THE_VOCABULARY, _FOR_THE_LENGTH = 600_000, 100_000
_READ_WHOLE, _SHORTEST_ROW = 0.99, 16
COUNTRIES = (
    N_("Brazil"),
    N_("France"),
    N_("Germany"),
    N_("Indonesia"),
    N_("Italy"),
    N_("Mexico"),
    N_("Poland"),
    N_("United Kingdom"),
)
Tokens = Annotated[
    str,
    setting(
        N_("Tokens"),
        N_(
            "What a text is cut into. Pieces of 1 to 4 characters learn best from little data. "
            "Words and characters keep their order, for a GRU or a Conv1D."
        ),
        choices={"pieces": N_("pieces"), "words": N_("words"), "characters": N_("characters")},
    ),
]


class MessageSource(BaseSource, frozen=True, kw_only=True):
    own_settings = ("tokens",)
    has_slow_meaning = True

    tokens: Tokens = "pieces"
    # The project's own split, which `Data` keeps up to date. The vocabulary comes from its training part.
    dealt: SplitSettings = SplitSettings()

    @property
    def messages(self) -> Messages:
        raise NotImplementedError

    @property
    def named_split(self) -> Rows | None:
        return None

    @property
    def kind(self) -> InputKindName:
        return "messages"

    def for_split(self, settings: SplitSettings) -> Self:
        dealt = SplitSettings(
            validation=settings.validation, test=settings.test, split_seed=settings.split_seed
        )
        return self if dealt == self.dealt else msgspec.structs.replace(self, dealt=dealt)

    @property
    def meaning(self) -> Meaning:
        return _meaning(self)

    @property
    def input_shape(self) -> tuple[int, ...]:
        return (_row_length(self.messages, self.tokens),)

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("scaling", *named_settings(self.named_split), *self.missing_splits)

    def as_learned_from(self, samples: Samples, train: Rows) -> Samples:
        """The Embedding keeps its size, so the rarest tokens may not fit."""
        vocabulary = _vocabulary(self, train)[: len(self.vocabulary)]
        return replace(samples, inputs=many_token_rows(samples.texts, vocabulary, self.tokens, self.shape[0]))

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return self.possible(settings).training_share_of(len(self.messages.texts))

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        messages, [length] = self.messages, self.input_shape
        require_rows(len(messages.texts))
        require_classes(messages.labels, messages.classes)
        if len(messages.texts) * length > MOST_TOKENS_IN_ALL:
            cause = _("With texts this long, {rows} rows would fit. Keep fewer, or use words as tokens.")
            raise Problem(
                _("The table is too large."), cause.format(rows=number(MOST_TOKENS_IN_ALL // length))
            )
        inputs = many_token_rows(messages.texts, self.vocabulary, self.tokens, length)
        return replace(_split(self), inputs=inputs, texts=messages.texts)


class TownCountries(MessageSource, frozen=True, kw_only=True):
    name: Literal["towns"] = "towns"

    @property
    def messages(self) -> Messages:
        return _towns()

    @property
    def description(self) -> Description:
        about = N_("Which of eight countries is a town in, going by its name?")
        defaults = {"scaling": "none", "validation": 0.05, "test": 0.1}
        return Description(N_("Towns and countries"), about, TOWNS_CREDIT, defaults)

    def shown(self, name: str) -> str:
        return _(name) if name in (*COUNTRIES, N_("town"), N_("country")) else name

    @property
    def exported_classes(self) -> list[str]:
        return list(self.classes)


class OwnMessages(MessageSource, frozen=True, kw_only=True):
    no_score_label = N_("no score until the texts differ more")

    name: Literal["imported"] = IMPORTED
    contents: Shared[Table]
    text: str
    # How the table was used. It gives the target, and is there again if the user goes back.
    columns: tuple[Use, ...] = ()

    def __post_init__(self) -> None:
        if self.text not in classifiable(self.table, self.columns):
            raise ValueError("text")

    @property
    def table(self) -> Table:
        return self.contents.value

    @property
    def messages(self) -> Messages:
        return messages_of(self.table, self.columns, self.text)

    @property
    def named_split(self) -> Rows | None:
        return None if self.table.split is None else self.table.split[self.messages.rows]

    @property
    def description(self) -> Description:
        return Description(N_("My own data"), "", "", {"scaling": "none"})

    @property
    def title(self) -> str:
        return self.table.name

    @property
    def missing_splits(self) -> tuple[str, ...]:
        """It takes two classes to tell apart. Parts that the files name are left as they are."""
        if self.table.split is not None:
            return ()
        few = _classes_of_few_patterns(self)
        return ("validation", "test") if few and len(self.messages.classes) - len(few) < 2 else ()

    @property
    def why_no_score(self) -> str:
        if not self.missing_splits:
            return ""
        return _(
            "For a score, add texts of {names} that are worded differently. "
            "They follow only one or two patterns, and near copies cannot test each other."
        ).format(names=some_names(_classes_of_few_patterns(self)))

    @property
    def notes(self) -> list[str]:
        texts, rare = self.messages.texts, layout(self.table, self.columns).rare_classes
        notes = [*self.table.notes, *rare_class_notes(rare)]
        if dropped := self.table.rows - len(texts) - sum(rare.values()):
            note = ngettext(
                "{count} row has no text or no class, and is left out.",
                "{count} rows have no text or no class, and are left out.",
                dropped,
            )
            notes.append(note.format(count=number(dropped)))
        if (few := _classes_of_few_patterns(self)) and not self.missing_splits:
            note = _(
                "The texts of {names} follow only one or two patterns, so a score may count none of them."
            )
            notes.append(note.format(names=some_names(few)))
        if max(map(len, texts), default=0) > LONGEST_TEXT:
            notes.append(
                _("Only the first {count} characters of a text are read.").format(count=number(LONGEST_TEXT))
            )
        return notes


@cache
def _towns() -> Messages:
    with resources.path("datasets", "towns.csv").open(encoding="utf-8", newline="") as file:
        (column, target), *rows = csv.reader(file)
    labels = np.array([COUNTRIES.index(country) for _town, country in rows])
    return Messages(
        tuple(town for town, _country in rows), labels, COUNTRIES, column, target, np.arange(len(rows))
    )


def _some(texts: tuple[str, ...], rows: Rows, characters: int) -> list[str]:
    """The texts of the first rows, up to about this many characters."""
    lengths = np.minimum([len(texts[row]) for row in rows.tolist()], LONGEST_TEXT)
    return [texts[row] for row in rows[np.cumsum(lengths) <= characters].tolist()]


@lru_cache(maxsize=4)
def _row_length(messages: Messages, tokens: str) -> int:
    """Enough for nearly every text. One very long text must not slow down all the others."""
    shuffled = np.random.default_rng(0).permutation(len(messages.texts))
    counts = [len(tokenized(text, tokens)) for text in _some(messages.texts, shuffled, _FOR_THE_LENGTH)]
    return max(_SHORTEST_ROW, 8 * int(np.ceil(np.quantile(counts or [0], _READ_WHOLE, method="higher") / 8)))


@lru_cache(maxsize=32)
def _classes_of_few_patterns(source: MessageSource) -> tuple[str, ...]:
    return source.messages.classes_of_few_patterns if source.messages.texts else ()


def _split(source: MessageSource) -> Samples:
    """Its samples, still without their inputs."""
    messages, named = source.messages, source.named_split
    deal = partial(_dealt, messages)
    if named is None:
        return deal(np.arange(len(messages.texts)), source.possible(source.dealt))
    return with_named_splits(named, messages.identity.groups, source.dealt, deal)


def _dealt(messages: Messages, rows: Rows, settings: SplitSettings) -> Samples:
    order, identity = np.random.default_rng(settings.split_seed).permutation(rows), messages.identity
    splits = grouped_split(messages.labels, identity.groups, order, settings.validation, settings.test)
    method = N_("Texts are shuffled. Copies and near copies stay in one part.")
    no_inputs: Array = np.zeros((len(messages.texts), 0))
    return Samples(no_inputs, messages.labels, identity, splits, method, is_shuffled=True)


def _vocabulary(source: MessageSource, train: Rows) -> tuple[str, ...]:
    messages = source.messages
    if source.is_private:
        # Copies of a text count once, or all its words would pass for common and go into every export.
        train = first_of_each(merged_groups(messages.identity.fingerprints[:, 0]), train)
    return vocabulary_from(_some(messages.texts, train, _FOR_THE_VOCABULARY), source.tokens)


@lru_cache(maxsize=32)
def _meaning(source: MessageSource) -> Meaning:
    messages = source.messages
    try:
        train = _split(source).splits.train if messages.texts else messages.rows
    except Problem:
        train = messages.rows[:0]  # Loading says why.
    return Meaning(
        shape=source.input_shape,
        classes=messages.classes,
        target=messages.target,
        vocabulary=_vocabulary(source, train),
        tokens=source.tokens,
        text_column=messages.column,
    )
