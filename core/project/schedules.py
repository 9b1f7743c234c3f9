"""How the learning rate changes over a run: a factor for each step."""

import numpy as np
from numpy.typing import NDArray

# "warm-up" climbs for this share of the run.
WARM_UP = 0.15
# "steps" multiplies the rate by DROP at each of these shares of the run.
DROPS_AT = (0.5, 0.75)
DROP = 0.1


def factors(schedule: str, steps: NDArray[np.int64], total: int) -> NDArray[np.float64]:
    """What the rate is multiplied by at each of `steps`, counted from 0, in a run of `total` steps."""
    if schedule == "constant":
        return np.ones(len(steps))
    if schedule == "steps":
        return np.asarray(DROP ** np.searchsorted(DROPS_AT, steps / total, side="right"), np.float64)
    climb = int(WARM_UP * total) if schedule == "warm-up" else 0
    decay = (1 + np.cos(np.pi * (steps - climb) / (total - climb))) / 2
    return np.where(steps < climb, (steps + 1) / (climb + 1), decay)
