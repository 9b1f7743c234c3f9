"""A table's rows as samples, split so that no row has a copy, its subject or its future in training."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.random import Generator

from core.arrays import Array, Rows
from core.data.identity import Identity, merged_groups
from core.data.sources.source import Samples
from core.data.splits import SplitSettings, chronological_split, grouped_split, strata_of, stratified_split
from core.data.tables.copies import copy_groups
from core.data.tables.identity import fingerprints
from core.data.tables.series import time_order
from core.data.tables.subjects import subject_column, subject_keys
from core.data.tables.table import Layout
from core.data.tables.usable import require_classes, usable_target
from core.i18n import N_


@dataclass(frozen=True, eq=False)
class _Kinship:
    """What ties the rows that have a target to each other."""

    identity: Identity
    has_copies: bool
    # The names of the columns that tell a row's subject and its time, if there are any.
    subject: str
    clock: str
    times: Array


def split_table(used: Layout, settings: SplitSettings, shuffler: Generator) -> Samples:
    target, rows = usable_target(used), _rows_with_target(used)
    labels = target.values[rows].astype(np.int64) if target.categories else target.values[rows]
    require_classes(labels, target.categories)
    inputs = used.encode([column.values[rows] for column in used.inputs])
    kinship, shares = _kinship(used), (settings.validation, settings.test)
    identity, samples = kinship.identity, partial(Samples, inputs, labels)
    order = shuffler.permutation(len(labels))

    if settings.split == "random":
        alone = Identity(identity.fingerprints, np.arange(len(labels)))
        method = N_("Rows are split at random, so copies and neighbours can be in different parts.")
        return samples(alone, stratified_split(strata_of(labels), order, *shares), method, is_shuffled=True)

    if settings.split == "time" or (settings.split == "auto" and kinship.clock and not kinship.subject):
        splits = chronological_split(kinship.times, identity.groups, *shares)
        if kinship.clock:
            method = N_("Split by “{column}”: the earliest rows train, and the latest test.")
        else:
            method = N_("Split in the file’s order: the first rows train, and the last test.")
        return samples(identity, splits, method, {"column": kinship.clock}, is_chronological=True)

    if kinship.subject:
        method = N_("Rows with the same “{column}” stay in one part.")
    elif kinship.has_copies:
        method = N_("Rows are shuffled, and copies stay in one part.")
    else:
        method = N_("Rows are shuffled. No copies, subjects or time order tie them together.")
    splits = grouped_split(labels, identity.groups, order, *shares)
    return samples(identity, splits, method, {"column": kinship.subject}, is_shuffled=True)


def _rows_with_target(used: Layout) -> Rows | slice:
    known = ~np.isnan(usable_target(used).values)
    # A slice copies nothing, which counts in a table of a million rows.
    return slice(None) if known.all() else np.flatnonzero(known)


@lru_cache(maxsize=1)
def _kinship(used: Layout) -> _Kinship:
    rows, subject, order = _rows_with_target(used), subject_column(used), time_order(used)
    hashes, groups = fingerprints(used)[rows], merged_groups(copy_groups(used)[rows])
    places = np.arange(len(groups))
    has_copies = bool((groups != places).any())
    if subject:
        keys = subject_keys(subject)[rows]
        hashes = np.column_stack([hashes, keys])
        # A row with no subject stands alone.
        groups = merged_groups(groups, np.where(keys == 0, places.astype(np.uint64), keys))
    return _Kinship(
        Identity(hashes, groups),
        has_copies,
        subject.name if subject else "",
        order[0].name if order else "",
        _without_gaps(order[1][rows]) if order else places.astype(float),
    )


def _without_gaps(times: Array) -> Array:
    """A row with no date is taken to be as old as the row above it."""
    above = np.maximum.accumulate(np.where(np.isnan(times), 0, np.arange(len(times))))
    return np.nan_to_num(times[above], nan=-np.inf)
