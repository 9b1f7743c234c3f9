"""Cutting a text into samples, in which each position's label is the character that follows it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from core.arrays import Array, Rows
from core.data.identity import Identity
from core.data.sequences.corpus import UNCOUNTED, Corpus, name_lengths
from core.data.sequences.passages import PASSAGE, is_repeated, name_hashes, passage_hashes, plain_codes
from core.data.sequences.tokens import NEVER_SEEN, PADDING, RESERVED, Vocabulary, encode
from core.data.sources.source import Samples
from core.data.splits import Splits, SplitSettings, chronological_split, grouped_split
from core.i18n import N_, _, number
from core.problems import Problem

_FEWEST_WINDOWS = 10
_CHARACTERS_FOR_A_FINGERPRINT = 5
# Names that begin with this many equal characters are one name, whatever the context.
_TELLING_LENGTH = 32


class TextRows(NamedTuple):
    inputs: Array
    labels: Array
    identity: Identity
    # How many characters do not count, because they lie in passages that came before.
    repeats: int = 0


def book_rows(text: str, vocabulary: Vocabulary, context: int) -> TextRows:
    """The windows lie end to end, so no character is in two of them, or in two splits."""
    width = context + 1
    tokens = _in_rows(encode(text, vocabulary), width, PADDING)
    hashes = passage_hashes(text)
    fingerprints = _lowest(hashes, width)
    is_repeat = is_repeated(hashes)
    del hashes
    is_counted = ((tokens != PADDING) & ~_in_rows(is_repeat, width, False))[:, 1:]
    kept = np.flatnonzero(is_counted.any(axis=1))
    labels = np.where(is_counted[kept], tokens[kept, 1:], UNCOUNTED)
    identity = Identity(fingerprints[kept], np.arange(len(kept)))
    return TextRows(tokens[kept, :-1], labels, identity, int(np.count_nonzero(is_repeat)))


def book_samples(corpus: Corpus, context: int, settings: SplitSettings) -> Samples:
    inputs, labels, identity, repeats = book_rows(corpus.text, corpus.vocabulary, context)
    if len(inputs) < _FEWEST_WINDOWS:
        raise _too_short(_FEWEST_WINDOWS * (context + 1), len(corpus.text), repeats)
    splits = chronological_split(identity.groups, identity.groups, settings.validation, settings.test)
    method = N_("The text is cut into windows. Its start trains and its end tests.")
    if repeats:
        method = N_(
            "The text is cut into windows. Its start trains and its end tests. "
            "Left out, as passages that came before: {count} characters."
        )
    samples = Samples(inputs, labels, identity, splits, method, {"count": repeats}, is_chronological=True)
    return with_characters_of(samples, splits.train, corpus.vocabulary)


def with_characters_of(samples: Samples, train: Rows, vocabulary: Vocabulary) -> Samples:
    """A character that the rows `train` lack was never seen, though another split gave it a token."""
    is_known = np.zeros(len(vocabulary) + 1, bool)
    for known in (samples.inputs[train], samples.labels[train], [PADDING, NEVER_SEEN, UNCOUNTED]):
        is_known[known] = True
    if is_known.all():
        return samples
    inputs, labels = (np.where(is_known[rows], rows, NEVER_SEEN) for rows in (samples.inputs, samples.labels))
    return replace(samples, inputs=inputs, labels=labels)


def _in_rows(values: Array, width: int, filling: int) -> Array:
    return np.pad(values, (0, -len(values) % width), constant_values=filling).reshape(-1, width)


def _lowest(hashes: Array, width: int) -> Array:
    """Each window's lowest few. Cut the text elsewhere, and windows that overlap still share some."""
    count, step = 1 + width // _CHARACTERS_FOR_A_FINGERPRINT, 4096 * width
    pieces = (hashes[first : first + step] for first in range(0, len(hashes), step))
    rows = (_in_rows(piece, width, piece[-1]) for piece in pieces)
    lowest = np.concatenate([np.sort(each, axis=1)[:, :count].copy() for each in rows])
    # No whole passage begins in the last windows, so they go by the one before them.
    whole = max(1, (len(hashes) - PASSAGE) // width)
    lowest[whole:] = lowest[whole - 1]
    return lowest


def _too_short(fewest: int, length: int, repeats: int) -> Problem:
    cause = _("It takes at least {fewest} characters, and it has {count}.")
    if repeats:
        cause = _("It takes at least {fewest} characters. Without the passages that repeat, it has {count}.")
    cause = cause.format(fewest=number(fewest), count=number(length - repeats))
    return Problem(_("The text is too short to learn from."), cause)


def name_rows(text: str, vocabulary: Vocabulary, context: int) -> TextRows:
    """A line break comes before each name, and the last label is the one that ends it."""
    lengths = name_lengths(text)
    starts = np.cumsum(lengths + 1) - lengths - 1
    labels = _stretches(encode(text, vocabulary), starts, lengths + 1, context)
    inputs = np.roll(labels, 1, axis=1)
    inputs[:, 0] = vocabulary.index("\n")
    is_padding = labels == PADDING
    inputs[is_padding], labels[is_padding] = PADDING, UNCOUNTED
    codes = _stretches(plain_codes(text), starts, lengths, min(_TELLING_LENGTH, int(lengths.max())))
    whole, as_read = name_hashes(codes), name_hashes(codes[:, :context])
    groups = np.unique(as_read, return_inverse=True)[1]
    return TextRows(inputs, labels, Identity(np.column_stack([whole, as_read]), groups))


def _stretches(values: Array, starts: Rows, lengths: Rows, width: int) -> Array:
    """A row of `width` for each stretch of `values`: its start, and then zeros."""
    rows: Array = sliding_window_view(np.pad(values, (0, width)), width)[starts]
    rows *= np.arange(width) < lengths[:, None]
    return rows


def name_samples(corpus: Corpus, context: int, settings: SplitSettings, shuffler: Generator) -> Samples:
    inputs, labels, identity, _repeats = name_rows(corpus.text, corpus.vocabulary, context)
    order = shuffler.permutation(len(labels))
    splits = grouped_split(labels, identity.groups, order, settings.validation, settings.test)
    splits = _with_every_character(splits, np.maximum(labels, PADDING), identity.groups)
    method = N_("Names are dealt at random, and copies of a name stay together.")
    return Samples(inputs, labels, identity, splits, method, is_shuffled=True)


def _with_every_character(splits: Splits, tokens: Array, groups: Rows) -> Splits:
    """A name moves to training if it has a character that training lacks, unless its split would empty."""
    train, *held_out = splits
    is_known = np.zeros(int(tokens.max()) + 1, bool)
    is_known[: len(RESERVED)] = is_known[tokens[train]] = True
    for place, rows in enumerate(held_out):
        for row in rows[~is_known[tokens[rows]].all(axis=1)].tolist():
            if is_known[tokens[row]].all():
                continue
            is_moved = groups[rows] == groups[row]
            if not is_moved.all():
                is_known[tokens[rows[is_moved]]] = True
                train, rows = np.append(train, rows[is_moved]), rows[~is_moved]
        held_out[place] = rows
    return Splits(train, *held_out)
