"""Cross-validation: every training and validation sample takes one turn at being held out."""

from dataclasses import replace

import numpy as np

from core.arrays import Rows
from core.data import preparation
from core.data.splits import originals, strata, stratified_split
from core.i18n import _, number
from core.problems import Problem
from core.samples.dataset import Dataset

# Of what a fold learns from, this share decides when to stop early.
_VALIDATION = 0.1
# With fewer different rows than this, as in a yes/no survey, equal rows are separate cases and not copies.
# Holding out all of one kind would leave nothing to learn that kind from.
_COARSE = 0.25


def folds(dataset: Dataset, scaling: str, k: int, seed: int) -> list[Dataset]:
    """`k` datasets whose test parts are the stratified folds. The real test part is in none of them."""
    rows = np.concatenate([dataset.train, dataset.validation])
    original = originals(dataset.inputs, dataset.labels, rows)
    if dataset.inputs.ndim == 2 and len(np.unique(original)) < _COARSE * len(rows):
        original = rows
    distinct = np.random.default_rng(seed).permutation(np.unique(original))
    if len(distinct) < 2 * k:
        cause = _("{folds} folds take at least {fewest} different samples outside the test part.")
        raise Problem(_("There are too few samples to split."), cause.format(folds=k, fewest=number(2 * k)))
    groups = strata(dataset.labels)
    # Dealing round the table, one class after another, evens out both the folds and each class in them.
    by_class = distinct[np.lexsort((np.bincount(original)[distinct], groups[distinct]))]

    def copies(chosen: Rows) -> Rows:
        return rows[np.isin(original, chosen)]

    made = []
    for fold in range(k):
        held_out = by_class[fold::k]
        rest = distinct[~np.isin(distinct, held_out)]
        learned, checked, _none = stratified_split(groups, rest, _VALIDATION, 0)
        if not len(checked):
            learned, checked = rest[1:], rest[:1]
        # A row that is repeated to weigh more in training is still scored once.
        train, validation, test = copies(learned), np.unique(copies(checked)), np.unique(copies(held_out))
        fitted = preparation.fit(dataset.inputs, dataset.labels, train, scaling)
        made.append(replace(dataset, train=train, validation=validation, test=test, preparation=fitted))
    return made
