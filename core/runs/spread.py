"""The scores of several trainings of one network: one for each fold, or for each seed."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from msgspec.structs import force_setattr

from core.project.tasks.score import Score
from core.settings import Frozen

_OVERFLOW = float(np.finfo(np.float32).max)


class Spread(Frozen, frozen=True):
    """Its values are of the metric that leads: accuracies, say, or mean absolute errors."""

    values: Annotated[tuple[float, ...], Meta(min_length=2, max_length=100)]
    # Of folds: the score of all their answers together.
    pooled: Score | None = None
    # Whether `pooled` stands for the run, because its validation part is too small to.
    leads: bool = False

    def __post_init__(self) -> None:
        # JSON has no infinity or NaN, and an error that overflowed must not make a saved project unreadable.
        finite = tuple(value if abs(value) <= _OVERFLOW else _OVERFLOW for value in self.values)
        force_setattr(self, "values", finite)

    @property
    def mean(self) -> float:
        """Folds differ a little in size, so each sample counts once and not each fold."""
        return self.pooled.lead if self.pooled else float(np.mean(self.values))

    @property
    def deviation(self) -> float:
        return float(np.std(self.values, ddof=1))
