"""Splitting samples for training, validation and test."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Array, Rows
from core.i18n import N_
from core.settings import LARGEST_SEED, Frozen, setting

TRAIN, VALIDATION, TEST = range(3)


class Splits(NamedTuple):
    train: Rows
    validation: Rows
    test: Rows


class SplitSettings(Frozen, frozen=True, kw_only=True):
    validation: Annotated[
        float,
        setting(
            N_("Validation"),
            N_("The share kept aside to check the network while it learns. 0 sets none aside."),
            low=0,
            high=0.45,
            step=0.05,
            share=True,
        ),
    ] = 0.2
    test: Annotated[
        float,
        setting(
            N_("Test"),
            N_("The share kept aside for the final score."),
            low=0.01,
            high=0.45,
            step=0.05,
            share=True,
        ),
    ] = 0.2
    split: Annotated[
        str,
        setting(
            N_("Split"),
            N_("At random, a copy of a training sample can land in the test and raise its score."),
            choices={
                "auto": N_("automatic"),
                "groups": N_("by group"),
                "time": N_("by time"),
                "random": N_("at random"),
            },
        ),
    ] = "auto"
    split_seed: Annotated[
        int, setting(N_("Split seed"), N_("Another number deals the samples anew."), high=LARGEST_SEED)
    ] = 0

    def training_share_of(self, count: int) -> int:
        return round(count * (1 - self.validation - self.test))


def _every(share: float, count: int, phase: float) -> NDArray[np.bool_]:
    """Pick `share` of `count` places, evenly and never the first. More places keep the earlier picks."""
    return np.diff(np.floor(np.arange(count + 1) * share + phase * (1 - share) + 1e-9)) > 0


def stratified_split(
    strata: Rows, order: Rows, validation: float, test: float, kinds: int | None = None
) -> Splits:
    """Split the rows in `order` so that every stratum has the same shares and trains on at least one row.

    Given how many `kinds` of stratum there can be, a row's split depends only on the rows of its stratum
    before it, so rows added at the end move no other.
    """
    chosen = np.full(len(order), TRAIN)
    kinds = kinds or int(strata.max()) + 1
    ordered = strata[order]
    for stratum in range(kinds):
        # Each stratum rounds at another point, so that the totals come out right too.
        phase = (stratum + 0.5) / kinds
        places = np.flatnonzero(ordered == stratum)
        for split, share in ((TEST, test), (VALIDATION, validation / (1 - test))):
            picked = _every(share, len(places), phase)
            chosen[places[picked]] = split
            places = places[~picked]
    return in_order(order, chosen)


def in_order(order: Rows, chosen: Rows) -> Splits:
    """`chosen` says, for each row in `order`, which split it is in."""
    return Splits(order[chosen == TRAIN], order[chosen == VALIDATION], order[chosen == TEST])


def grouped_split(labels: Array, groups: Rows, order: Rows, validation: float, test: float) -> Splits:
    """A stratified split of whole groups, in which every split holds every class that it can."""
    strata = strata_of(labels)
    # The first row of each group stands for it. Going from large to small evens out the totals.
    leaders = first_of_each(groups, order)
    sizes = np.bincount(groups[order])[groups[leaders]]
    leaders = leaders[np.argsort(-sizes, kind="stable")]
    chosen = np.full(len(labels), TRAIN)
    for split, rows in enumerate(stratified_split(strata, leaders, validation, test)):
        chosen[groups[rows]] = split
    large, single = np.split(leaders, [np.count_nonzero(sizes > 1)])
    for stratum in np.unique(strata[large]):
        members, singles = groups[order[strata[order] == stratum]], groups[single[strata[single] == stratum]]
        _even_out(chosen, members, singles, {VALIDATION: validation, TEST: test})
    # A numeric target has no classes: it is enough that no split is empty.
    classes = np.zeros_like(strata) if labels.dtype.kind == "f" else strata
    for split, share in ((VALIDATION, validation), (TEST, test)):
        if share:
            _add_absent_classes(chosen, split, classes[order], groups[order])
    return in_order(order, chosen[groups[order]])


def first_of_each(groups: Rows, order: Rows) -> Rows:
    """The first row of each group, in the order that they come."""
    first = np.full(len(groups), len(order))
    np.minimum.at(first, groups[order], np.arange(len(order)))
    leaders: Rows = order[np.sort(first[first < len(order)])]
    return leaders


def _even_out(chosen: Rows, members: Rows, singles: Rows, shares: dict[int, float]) -> None:
    """Large groups leave a stratum's shares uneven, and its groups of one make up the difference."""
    for split, share in shares.items():
        surplus = np.count_nonzero(chosen[members] == split) - round(share * len(members))
        if surplus > 0:
            chosen[singles[chosen[singles] == split][:surplus]] = TRAIN
        else:
            chosen[singles[chosen[singles] == TRAIN][:-surplus]] = split


def _add_absent_classes(chosen: Rows, split: int, classes: Rows, groups: Rows) -> None:
    """Move a group out of training for each class that `split` lacks, if training can spare one."""
    for absent in np.setdiff1d(classes, classes[chosen[groups] == split]):
        is_training = chosen[groups] == TRAIN
        candidates, sizes = np.unique(groups[is_training & (classes == absent)], return_counts=True)
        if len(candidates) < 2 or (classes[chosen[groups] == split] == absent).any():
            continue
        smallest = candidates[sizes.argmin()]
        is_moved = groups == smallest
        if np.isin(classes[is_moved], classes[is_training & ~is_moved]).all():
            chosen[smallest] = split


def chronological_split(times: Array, groups: Rows, validation: float, test: float) -> Splits:
    """The earliest rows train, the next validate and the latest test. A group goes by its earliest row."""
    earliest = np.full(len(times), np.inf)
    np.minimum.at(earliest, groups, times)
    moments = earliest[groups]
    order = np.argsort(moments, kind="stable")
    ordered = moments[order]
    starts = [round(len(order) * share) for share in (1 - validation - test, 1 - test)]
    # A cut moves on to where the moment changes.
    cuts = np.searchsorted(ordered, ordered[np.maximum(starts, 1) - 1], side="right")
    return Splits(*np.split(order, cuts))


def without_overlap(splits: Splits, overlap: int) -> Splits:
    """Of splits in time order, drop each one's last rows, whose windows would reach into the next."""
    if not overlap:
        return splits
    train, validation, test = splits
    end = test.min() - overlap if len(test) else np.inf
    validation = validation[validation < end]
    end = validation.min() - overlap if len(validation) else end
    return Splits(train[train < end], validation, test)


def subsample(rows: Rows, labels: Rows, count: int, rng: np.random.Generator) -> Rows:
    """`count` of the rows, at random but with the classes in their usual proportions."""
    shuffled = rng.permutation(rows)
    turn = np.empty(len(rows))
    for label in np.unique(labels[rows]):
        own = labels[shuffled] == label
        turn[own] = np.arange(own.sum()) / own.sum()
    return shuffled[np.argsort(turn, kind="stable")[:count]]


def strata_of(labels: Array) -> Rows:
    """What to keep in proportion: the classes, or fifths of a numeric target."""
    if labels.ndim > 1:
        return np.zeros(len(labels), int)
    if labels.dtype.kind != "f":
        return labels
    # In float32, so that a value at the very edge of a fifth falls on the same side everywhere.
    values = labels.astype(np.float32)
    return np.searchsorted(np.quantile(values, [0.2, 0.4, 0.6, 0.8]), values)
