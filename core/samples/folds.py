"""Cross-validation: every training and validation sample takes one turn at being held out."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from core.arrays import Rows
from core.data.identity import Seen
from core.data.splits import Splits, first_of_each, grouped_split, strata_of, without_overlap
from core.i18n import _, number
from core.problems import Problem
from core.project.project import Project
from core.samples.dataset import Dataset, prepared
from core.samples.loading import cut_to_limit

# Of what a fold learns from, this share decides when to stop early.
_VALIDATION = 0.1
# It takes this many groups more than there are folds.
SPARE_GROUPS = 2


def folds(project: Project, dataset: Dataset, k: int, seen: Seen) -> list[Dataset]:
    """`k` datasets whose test splits are the folds. The real test split is in none of them.

    Groups stay whole. Those in `seen`, which the starting weights trained on, are never held out.
    """
    rows = np.concatenate([dataset.train, dataset.validation])
    is_seen = dataset.identity.is_seen(seen)[rows]
    group_of = dataset.identity.groups
    always_trains = is_seen | ~np.isin(group_of[rows], group_of[dataset.samples.real(rows)])
    fresh = rows[~always_trains]
    groups = len(first_of_each(group_of, fresh))
    if groups < k + SPARE_GROUPS:
        if is_seen.any():
            cause = _("The weights that it started from have already trained on nearly all of these samples.")
            raise Problem(_("This run cannot be cross-validated."), cause)
        cause = _("{folds} folds take at least {fewest} different samples outside the test part.")
        fewest = number(k + SPARE_GROUPS)
        raise Problem(_("There are too few samples to split."), cause.format(folds=k, fewest=fewest))
    if dataset.samples.is_chronological:
        made = _forward_in_time(dataset, fresh, k)
    else:
        made = _stratified(dataset, fresh, k, project.data.split_seed)
    datasets = []
    for train, *held_out in made:
        # A row that is repeated to weigh more in training is still scored once.
        scored = (dataset.samples.real(np.unique(part)) for part in held_out)
        splits = Splits(np.append(rows[always_trains], train), *scored)
        datasets.append(prepared(project, dataset.samples, splits))
    return datasets


def cut_down(project: Project, fold: Dataset, most: int) -> Dataset:
    """The fold with at most this many training samples."""
    if len(fold.train) <= most:
        return fold
    train = cut_to_limit(fold.samples, fold.train, most, np.random.default_rng(project.data.split_seed))
    return prepared(project, fold.samples, Splits(train, fold.validation, fold.test))


def _stratified(dataset: Dataset, rows: Rows, k: int, seed: int) -> Iterator[Splits]:
    groups = dataset.identity.groups
    rows = np.random.default_rng(seed).permutation(rows)
    leaders = first_of_each(groups, rows)
    # Taking turns, one class after another, evens out both the folds and each class in them.
    sizes = np.bincount(groups[rows])[groups[leaders]]
    by_class = leaders[np.lexsort((sizes, strata_of(dataset.labels)[leaders]))]
    for fold in range(k):
        is_held_out = np.isin(groups[rows], groups[by_class[fold::k]])
        train, validation, _none = grouped_split(dataset.labels, groups, rows[~is_held_out], _VALIDATION, 0)
        if not len(validation):
            is_first = groups[train] == groups[train[0]]
            train, validation = train[~is_first], train[is_first]
        yield Splits(train, validation, rows[is_held_out])


def _forward_in_time(dataset: Dataset, rows: Rows, k: int) -> Iterator[Splits]:
    """Each fold is one stretch of time, and learns only from what came before it."""
    groups = dataset.identity.groups
    leaders = first_of_each(groups, rows)
    overlap = dataset.samples.overlap
    # The first two groups are for the first fold to train and validate on. Windows that overlap need more.
    first = max(2 * overlap + 4, len(leaders) // 2) if overlap else max(2, len(leaders) // (k + 1))
    if first + k > len(leaders):
        raise Problem(_("This run cannot be cross-validated."), _("The window is too long for this series."))
    starts = np.linspace(first, len(leaders), k + 1).astype(int)
    turn = np.zeros(len(groups), int)
    turn[groups[leaders]] = np.arange(len(leaders))
    turns = turn[groups[rows]]
    for start, end in pairwise(starts):
        validating = start - overlap - max(1, round(_VALIDATION * (start - 2 * overlap)))
        train, validation, test, _later = (
            np.digitize(turns, [validating, start, end]) == n for n in range(4)
        )
        yield without_overlap(Splits(rows[train], rows[validation], rows[test]), overlap)
