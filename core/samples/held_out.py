"""The rule behind every score: no validation or test sample is of a group that the weights trained on.

A source keeps each group within one split. That settles it for weights that only ever met this split. This
module settles it for weights with a past: another split, another version of the file, or other data.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.arrays import Array, Rows
from core.data.identity import Seen
from core.data.splits import first_of_each, strata_of
from core.i18n import _
from core.problems import Problem
from core.samples.dataset import Dataset


@lru_cache(maxsize=2)
def held_out_from(dataset: Dataset, seen: Seen) -> Dataset:
    """The dataset for weights that trained on `seen`.

    What they saw moves to the training split. Groups that they never saw take its place, where the split is a
    matter of chance. Training on the result and asking again gives the same result.
    """
    is_leaked = leaked_samples(dataset, seen)
    if not (is_leaked[dataset.validation].any() or is_leaked[dataset.test].any()):
        return dataset
    train, fair = dataset.train, {}
    spare = train[~dataset.identity.is_seen(seen)[train]] if dataset.samples.is_shuffled else train[:0]
    for split in ("test", "validation"):
        rows = dataset.rows(split)
        leaked = rows[is_leaked[rows]]
        replacements = _replacements(dataset, leaked, spare)
        fair[split] = np.concatenate([rows[~is_leaked[rows]], dataset.samples.real(replacements)])
        train = np.concatenate([train[~np.isin(train, replacements)], leaked])
        spare = spare[~np.isin(spare, replacements)]
    if any(len(dataset.rows(split)) and not len(rows) for split, rows in fair.items()):
        raise Problem(
            _("These weights cannot be scored fairly on this data."),
            _("They have already trained on the samples that would validate or test them."),
        )
    return replace(dataset, train=train, validation=fair["validation"], test=fair["test"])


@lru_cache(maxsize=2)
def leaked_samples(dataset: Dataset, seen: Seen) -> Array:
    """For each sample, whether its group was trained on outside this dataset's own training split."""
    # Equal rows of a truth table are separate cases, which the source itself put on both sides.
    earlier = seen - dataset.seen
    return dataset.identity.is_seen(earlier) if earlier else np.zeros(len(dataset.labels), bool)


def _replacements(dataset: Dataset, leaked: Rows, spare: Rows) -> Rows:
    """Whole groups from `spare`, with about as many samples of each class as `leaked` has."""
    groups, strata = dataset.identity.groups, strata_of(dataset.labels)
    leaders, sizes = first_of_each(groups, spare), np.bincount(groups[spare], minlength=len(groups))
    is_chosen = np.zeros(len(groups), bool)
    for stratum, wanted in zip(*np.unique(strata[leaked], return_counts=True), strict=True):
        candidates = groups[leaders[strata[leaders] == stratum]]
        taken_before = np.cumsum(sizes[candidates]) - sizes[candidates]
        is_chosen[candidates[taken_before < wanted]] = True
    return spare[is_chosen[groups[spare]]]
