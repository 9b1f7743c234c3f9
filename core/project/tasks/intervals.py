"""95% intervals for scores. Samples of one group give each other away, so they count as one."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from core.arrays import Array

Interval = tuple[float, float]
_Z = NormalDist().inv_cdf(0.975)
# Student's t for 1, 2 and 3 degrees of freedom, where its series is still too coarse.
_FIRST_T = (12.7062, 4.3027, 3.1824)


def effective_count(groups: Array) -> float:
    """Kish's effective sample size: the number of groups if they are of one size, and otherwise fewer."""
    sizes = np.unique(groups, return_counts=True)[1]
    return len(groups) ** 2 / float(np.square(sizes).sum()) if len(groups) else 0.0


def of_share(is_right: Array, groups: Array) -> Interval:
    """Wilson's interval, which stays wide where a few samples are all right."""
    share, count = float(is_right.mean()), effective_count(groups)
    centre = (count * share + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * math.sqrt(count * share * (1 - share) + _Z**2 / 4) / (count + _Z**2)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


def of_mean_share(shares: Sequence[float], intervals: Sequence[Interval]) -> Interval:
    """Newcombe's method: the distances to each share's own ends add up as independent errors do."""
    lows, highs = zip(*intervals, strict=True)
    mean = sum(shares) / len(shares)
    return mean - math.dist(shares, lows) / len(shares), mean + math.dist(shares, highs) / len(shares)


def of_mean_error(errors: Array, groups: Array) -> Interval | None:
    """Student's interval, from how the groups differ. One group alone tells nothing of that."""
    mean = float(errors.mean())
    deviations = np.bincount(np.unique(groups, return_inverse=True)[1], errors - mean)
    count = len(deviations)
    if count < 2:
        return None
    standard_error = math.sqrt(count / (count - 1)) * float(np.linalg.norm(deviations)) / len(errors)
    reach = student_t(count - 1) * standard_error
    return (max(0.0, mean - reach), mean + reach) if math.isfinite(reach) else None


def student_t(freedom: int) -> float:
    """How many standard errors hold 95%. Fisher's series, right to three digits."""
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
