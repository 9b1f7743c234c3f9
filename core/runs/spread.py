"""The scores of several trainings of one network: one for each fold, or for each seed."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from msgspec.structs import force_setattr

from core.settings import Frozen

_OVERFLOW = float(np.finfo(np.float32).max)


class Spread(Frozen, frozen=True):
    """Accuracies, or mean absolute errors for regression."""

    values: Annotated[tuple[float, ...], Meta(min_length=2, max_length=100)]

    def __post_init__(self) -> None:
        # JSON has no infinity or NaN, and an error that overflowed must not make a saved project unreadable.
        finite = tuple(value if abs(value) <= _OVERFLOW else _OVERFLOW for value in self.values)
        force_setattr(self, "values", finite)

    @property
    def mean(self) -> float:
        return float(np.mean(self.values))

    @property
    def deviation(self) -> float:
        return float(np.std(self.values, ddof=1))
