"""A table's rows as samples, split so that no row has a copy, its subject or its future in training."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from numpy.random import Generator

from core.arrays import Array, Rows
from core.data.identity import Identity, groups_by_key, merged_groups
from core.data.sources.named_splits import in_latest_file, with_named_shares, with_named_splits
from core.data.sources.source import Samples
from core.data.splits import (
    Splits,
    SplitSettings,
    chronological_split,
    grouped_split,
    strata_of,
    stratified_split,
)
from core.data.tables.copies import copy_groups
from core.data.tables.identity import fingerprints
from core.data.tables.series import time_order
from core.data.tables.subjects import subject_column, subject_keys
from core.data.tables.table import Layout
from core.data.tables.usable import require_classes, usable_target
from core.i18n import N_

# The share of a file's rows that must remain, once those of a later file's subjects are left out.
_LEAST_KEPT = 0.5


@dataclass(frozen=True, eq=False)
class _Kinship:
    """What ties the rows that have a target to each other."""

    identity: Identity
    # The groups that copies make, before subjects join them.
    copies: Rows
    # The names of the columns that tell a row's subject and its time, if there are any.
    subject: str
    clock: str
    times: Array


def split_table(used: Layout, settings: SplitSettings, shuffler: Generator, named: Rows | None) -> Samples:
    """`named` is the split that each row's file names, if the table came in several."""
    target, rows = usable_target(used), _rows_with_target(used)
    labels = target.values[rows].astype(np.int64) if target.categories else target.values[rows]
    require_classes(labels, target.categories)
    inputs = used.encode([column.values[rows] for column in used.inputs])
    kinship = _kinship(used)
    split = partial(_split_rows, inputs, labels, kinship, shuffler)
    if named is None:
        return split(np.arange(len(labels)), settings)
    return _split_files(named[rows], kinship, settings, split)


def _split_files(
    named: Rows, kinship: _Kinship, settings: SplitSettings, split: Callable[[Rows, SplitSettings], Samples]
) -> Samples:
    """The files keep their parts as far as that leaves no subject in two of them."""
    groups, subject = kinship.identity.groups, {"column": kinship.subject}
    is_original, is_apart = in_latest_file(named, kinship.copies), in_latest_file(named, groups)
    if (is_original == is_apart).all():
        return with_named_splits(named, kinship.copies, settings, split)
    if settings.split == "random":
        method = N_(
            "The files name their parts. The same “{column}” is in both, so new ones may score lower."
        )
        return replace(
            with_named_splits(named, kinship.copies, settings, split), method=method, details=subject
        )
    if all(is_apart[named == part].mean() >= _LEAST_KEPT for part in np.unique(named)):
        samples = with_named_splits(named, groups, settings, split)
        method = N_("The files name their parts. Left out, as rows of a “{column}” in a later part: {count}.")
        return replace(samples, method=method, details={**samples.details, **subject})
    samples = split(np.arange(len(named)), with_named_shares(named, settings))
    method = N_("The files share values of “{column}”, so their rows are dealt anew, with each in one part.")
    return replace(samples, method=method, details=subject)


def _split_rows(
    inputs: Array, labels: Array, kinship: _Kinship, shuffler: Generator, rows: Rows, settings: SplitSettings
) -> Samples:
    shares = (settings.validation, settings.test)
    identity, samples = kinship.identity, partial(Samples, inputs, labels)
    order = shuffler.permutation(rows)

    if settings.split == "random":
        alone = Identity(identity.fingerprints, np.arange(len(labels)))
        method = N_("Rows are split at random, so copies and neighbours can be in different parts.")
        return samples(alone, stratified_split(strata_of(labels), order, *shares), method, is_shuffled=True)

    if settings.split == "time" or (settings.split == "auto" and kinship.clock and not kinship.subject):
        groups = np.unique(identity.groups[rows], return_inverse=True)[1]
        splits = Splits(
            *(rows[places] for places in chronological_split(kinship.times[rows], groups, *shares))
        )
        if kinship.clock:
            method = N_("Split by “{column}”: the earliest rows train, and the latest test.")
        else:
            method = N_("Split in the file’s order: the first rows train, and the last test.")
        return samples(identity, splits, method, {"column": kinship.clock}, is_chronological=True)

    if kinship.subject:
        method = N_("Rows with the same “{column}” stay in one part.")
    elif (kinship.copies != np.arange(len(labels))).any():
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
    rows = _rows_with_target(used)
    # NumPy lets go of Python's lock, so the two longest steps can share the cores.
    with ThreadPoolExecutor(1) as pool:
        hashing = pool.submit(fingerprints, used)
        subject, order = subject_column(used), time_order(used)
        copies = merged_groups(copy_groups(used)[rows])
    hashes = hashing.result()[rows]
    groups, places = copies, np.arange(len(copies))
    if subject:
        keys = subject_keys(subject)[rows]
        hashes = np.column_stack([hashes, keys])
        groups = merged_groups(groups, groups_by_key(keys))
    return _Kinship(
        Identity(hashes, groups),
        copies,
        subject.name if subject else "",
        order[0].name if order else "",
        _without_gaps(order[1][rows]) if order else places.astype(float),
    )


def _without_gaps(times: Array) -> Array:
    """A row with no date is taken to be as old as the row above it."""
    above = np.maximum.accumulate(np.where(np.isnan(times), 0, np.arange(len(times))))
    return np.nan_to_num(times[above], nan=-np.inf)
