"""Dealing samples into the training, validation and test parts."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Rows


def _every(share: float, count: int, phase: float) -> NDArray[np.bool_]:
    """Pick `share` of `count` places, evenly and never the first. More places keep the earlier picks."""
    return np.diff(np.floor(np.arange(count + 1) * share + phase * (1 - share) + 1e-9)) > 0


def stratified_split(labels: Rows, order: Rows, validation: float, test: float) -> tuple[Rows, Rows, Rows]:
    """Deal the rows in `order` so that every class has the same shares and trains on at least one row.

    A row's part depends only on the rows of its class before it, so rows added at the end move no other.
    """
    splits = np.zeros(len(order), int)
    classes = int(labels.max()) + 1
    for label in range(classes):
        # Each class rounds at another point, so that the totals come out right too.
        phase = (label + 0.5) / classes
        places = np.flatnonzero(labels[order] == label)
        for split, share in ((2, test), (1, validation / (1 - test))):
            picked = _every(share, len(places), phase)
            splits[places[picked]] = split
            places = places[~picked]
    return order[splits == 0], order[splits == 1], order[splits == 2]


def subsample(rows: Rows, labels: Rows, count: int, rng: np.random.Generator) -> Rows:
    """`count` of the rows, at random but with the classes in their usual proportions."""
    shuffled = rng.permutation(rows)
    turn = np.empty(len(rows))
    for label in np.unique(labels[rows]):
        own = labels[shuffled] == label
        turn[own] = np.arange(own.sum()) / own.sum()
    return shuffled[np.argsort(turn, kind="stable")[:count]]


def strata(labels: NDArray[Any]) -> Rows:
    """The groups to keep in proportion: the classes, or fifths of a numeric target."""
    if labels.dtype.kind != "f":
        return labels
    return np.searchsorted(np.quantile(labels, [0.2, 0.4, 0.6, 0.8]), labels)


def originals(inputs: NDArray[Any], labels: NDArray[Any], rows: Rows) -> Rows:
    """For each of `rows`, the first of them that holds the same sample.

    Equal pictures are the same sample whatever their labels. Rows of numbers need equal labels too.
    """
    first: dict[bytes, int] = {}
    found = np.empty(len(rows), np.int64)
    for place, row in enumerate(rows.tolist()):
        sample = inputs[row].tobytes() + (labels[row].tobytes() if inputs.ndim == 2 else b"")
        found[place] = first.setdefault(hashlib.sha256(sample).digest(), row)
    return found
