"""Choosing how a series is put to a network, by what suits a linear autoregression on its earlier part."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Array
from core.data.sequences.forecasting import filled

# The part that trains under the usual shares. No later value has a say.
_EARLIER = 0.7
_MOST_VALUES = 6000
# A week of hours, and a little more.
_LONGEST_WINDOW = 180
_SHORTEST_WINDOW = 8
# Dickey and Fuller's statistic, below which only 1 drifting series in 100 falls.
_RETURNS_TO_ITS_MEAN = -3.45
# In standard deviations, between the means of the two halves.
_LEVEL = 0.5
# With steps this small, neighbouring values are so alike that gradient descent can hardly tell them apart.
_SMOOTH = 0.3


def suited_window(values: Array) -> tuple[int, bool]:
    """How many steps to look back, and whether to learn the changes in place of the values."""
    earlier = filled(values)[: int(_EARLIER * len(values))][-_MOST_VALUES:]
    # Each window costs samples, at the start and between the parts.
    longest = min(_LONGEST_WINDOW, max(1, len(values) // 10))
    shortest = min(_SHORTEST_WINDOW, max(1, len(values) // 30))
    if len(earlier) < 2 * longest + 6 or not np.ptp(earlier):
        return shortest, True
    earlier = (earlier - earlier.mean()) / earlier.std()
    lags = _best_lags(np.diff(earlier), longest)
    is_smooth = np.diff(earlier).std() < _SMOOTH
    # With many lags the test overlooks a cycle, and with one it can overlook a trend under noise.
    first, second = np.array_split(earlier, 2)
    tried = (lags, 1) if abs(first.mean() - second.mean()) < _LEVEL else (lags,)
    if is_smooth or min(_dickey_fuller(earlier, each) for each in tried) > _RETURNS_TO_ITS_MEAN:
        return max(shortest, lags), True
    return max(shortest, _best_lags(earlier, longest)), False


def _lagged(steps: Array, lags: int) -> tuple[Array, Array]:
    """A 1 and the steps before, the latest first; and the step that follows them."""
    rows = sliding_window_view(steps, lags + 1)[:, ::-1]
    return np.column_stack([np.ones(len(rows)), rows[:, 1:]]), rows[:, 0]


def _squared_errors(inputs: Array, targets: Array) -> Array:
    """Of the least-squares fits on the first 0, 1, 2… inputs. One QR decomposition holds them all."""
    shares = np.asarray(np.linalg.qr(np.column_stack([inputs, targets]), mode="r"))[:, -1] ** 2
    return np.asarray(shares[::-1].cumsum()[::-1] + 1e-12)


def _best_lags(steps: Array, most: int) -> int:
    """By Akaike's criterion, with its correction for few samples."""
    inputs, targets = _lagged(steps, most)
    count, errors = len(targets), _squared_errors(inputs, targets)[1:]
    weights = np.arange(1, len(errors) + 1)
    return int(np.argmin(count * np.log(errors) + 2 * weights * count / np.maximum(count - weights - 1, 1)))


def _dickey_fuller(values: Array, lags: int) -> float:
    """How surely a high value is followed by a fall, in standard errors. Near 0 if the series drifts."""
    inputs, changes = _lagged(np.diff(values), lags)
    inputs = np.column_stack([inputs, values[lags:-1]])
    without, with_level = _squared_errors(inputs, changes)[-2:]
    pull = np.linalg.lstsq(inputs, changes)[0][-1]
    freedom = max(1, len(changes) - inputs.shape[1])
    return float(np.sign(pull) * np.sqrt(max(0.0, without / with_level - 1) * freedom))
