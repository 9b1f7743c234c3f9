"""Splitting data whose files name its parts, as train.csv and test.csv do."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_settings

from core.arrays import Array, Rows
from core.data.sources.source import Samples
from core.data.splits import TEST, TRAIN, VALIDATION, Splits, SplitSettings
from core.i18n import N_, _
from core.problems import Problem

# Each by the name of the setting that gives its share.
HELD_OUT = {"validation": VALIDATION, "test": TEST}
_LARGEST_SHARE = 0.3


def named_settings(named: Rows | None) -> tuple[str, ...]:
    """The shares that the files have settled."""
    return tuple(name for name, split in HELD_OUT.items() if named is not None and (named == split).any())


def in_latest_file(named: Rows, groups: Rows) -> Array:
    """For each row, whether no later split's file has a row of its group."""
    latest = np.full(len(named), TRAIN)
    np.maximum.at(latest, groups, named)
    return np.asarray(latest[groups] == named)


def with_named_shares(named: Rows, settings: SplitSettings) -> SplitSettings:
    """For dealing all the rows anew, to splits of about the files' sizes."""
    shares = {
        name: min(float((named == HELD_OUT[name]).mean()), _LARGEST_SHARE) for name in named_settings(named)
    }
    return replace_settings(settings, **shares)


def with_named_splits(
    named: Rows, copies: Rows, settings: SplitSettings, split: Callable[[Rows, SplitSettings], Samples]
) -> Samples:
    """`split` deals the rows that it is given, which are the training file's, to the splits with no file.

    A row that has a copy in a later split's file is left out.
    """
    is_kept = in_latest_file(named, copies)
    free = np.flatnonzero(is_kept & (named == TRAIN))
    if not len(free):
        cause = _("Every training row is in the test file too. Move that file to another folder.")
        raise Problem(_("There is nothing left to train on."), cause)
    samples = split(free, replace_settings(settings, **dict.fromkeys(named_settings(named), 0)))
    train, validation, test = samples.splits
    splits = Splits(
        train,
        np.concatenate([validation, np.flatnonzero(is_kept & (named == VALIDATION))]),
        np.concatenate([test, np.flatnonzero(named == TEST)]),
    )
    if is_kept.all():
        method = N_("The files name their parts.")
    else:
        method = N_("The files name their parts. Left out, as copies of rows in a later part: {count}.")
    details = {"count": int((~is_kept).sum())}
    return replace(samples, splits=splits, method=method, details=details, is_shuffled=False)
