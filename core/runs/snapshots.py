"""Snapshots along a run, for rewinding, within a fixed memory budget."""

from dataclasses import dataclass

import numpy as np

from core.runs.checkpoint import Checkpoint

BUDGET = 200 * 10**6
_MOST_SNAPSHOTS = 80


@dataclass(frozen=True, eq=False)
class Snapshot:
    epoch: float
    checkpoint: Checkpoint


def _capacity(checkpoint: Checkpoint) -> int:
    """A run takes half of the budget, and the runs that it continues share the other half."""
    return min(_MOST_SNAPSHOTS, BUDGET // 2 // checkpoint.size)


def snapshot_steps(total_steps: int, first: Checkpoint) -> list[int]:
    """After which steps to take one. They crowd the start, where learning is fastest."""
    places = np.linspace(0, 1, _capacity(first)) ** 2
    return sorted({round(place * total_steps) for place in places.tolist()})


def inherited(snapshots: list[Snapshot], before: float) -> list[Snapshot]:
    """What a run that goes on from the epoch `before` keeps of the earlier snapshots."""
    earlier = [snapshot for snapshot in snapshots if snapshot.epoch < before]
    while sum(snapshot.checkpoint.size for snapshot in earlier) > BUDGET // 2:
        earlier = earlier[:-1:2]
    return earlier
