"""Joining rows that are linked in pairs into groups."""

import numpy as np

from core.arrays import Rows


def connected(count: int, first: Rows, second: Rows) -> Rows:
    """For each of `count` rows, the lowest row that a chain of pairs leads to."""
    groups = np.arange(count)
    while (groups[first] != groups[second]).any():
        ends = groups[first], groups[second]
        np.minimum.at(groups, np.maximum(*ends), np.minimum(*ends))
        while (groups[groups] != groups).any():
            groups = groups[groups]
    return groups
