"""Where the axes of a chart of curves begin and end. A curve is rows of (epoch, value)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array

Span = tuple[float, float]
# The first drop is taken to be over after this share of a curve.
_FIRST_DROP = 0.1
# It stays on the chart unless that squeezes the rest into less than this share of the height.
_SQUEEZED = 0.5
_CLOSEST_ZOOM = 1 / 64


@dataclass
class AxesChoices:
    """What the user chose. It can outlast the charts, which a change of theme builds anew."""

    is_log: bool = False
    shows_first_drop: bool = False
    # The epochs on show, unless all are, and how far the axis reached when they were chosen.
    zoom: Span | None = None
    reach: float = 1.0


def _between(curve: Array, first: float, last: float) -> Array:
    """The values that the line takes between two epochs."""
    epochs, values = curve[np.isfinite(curve[:, 1])].T
    ends = [end for end in (first, last) if len(epochs) and epochs[0] <= end <= epochs[-1]]
    crossings = np.interp(ends, epochs, values) if ends else []
    return np.concatenate([values[(first <= epochs) & (epochs <= last)], crossings])


def values_to_show(curves: Sequence[Array], epochs: Span, skips_drop: bool, kept: float | None) -> Array:
    """Those that the axis must reach. The epoch whose weights were `kept` is never skipped."""
    first, last = epochs
    whole, settled = [np.zeros(0)], [np.zeros(0)]
    for curve in filter(len, curves):
        drop_end = min(_FIRST_DROP * min(last, curve[-1, 0]), kept or math.inf)
        whole.append(_between(curve, first, last))
        settled.append(_between(curve, max(first, drop_end), last))
    everything, rest = np.concatenate(whole), np.concatenate(settled)
    is_squeezed = len(rest) > 0 and 0 < np.ptp(rest) < _SQUEEZED * np.ptp(everything)
    return rest if skips_drop and is_squeezed else everything


def round_numbers(low: float, high: float) -> list[float]:
    """1, 2, 5, 10, 20… over the decades from `low` to `high`, which are positive."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [digit * 10.0**power for power in powers for digit in (1, 2, 5)]


def linear_span(values: Array, is_share: bool) -> Span:
    """Round ends, so that the axis does not twitch at every new point."""
    if not len(values) or values.max() <= 0:
        return 0, 1
    low, high = float(values.min()), float(values.max())
    if not is_share and low < high / 2:
        low = min(low, 0)
    least_step = max(high - low, 0.02 if is_share else high / 10) / 8
    step = next(each for each in round_numbers(least_step, least_step) if each >= least_step)
    bottom, top = (math.ceil(low / step) - 1) * step, math.ceil(high / step) * step
    return max(bottom, min(low, 0)), min(top, 1) if is_share else top


def log_span(values: Array) -> Span:
    """As powers of ten. A loss of 0 has no logarithm, and lies below any such axis."""
    positive = values[values > 0]
    if not len(positive):
        return -2, 0
    low, high = float(positive.min()), float(positive.max())
    ends = round_numbers(low / 10, high)
    bottom, top = max(end for end in ends if end < low), min(end for end in ends if end >= high)
    return math.log10(bottom), math.log10(top)


def log_ticks(span: Span, room: int) -> list[float]:
    """At most `room` round numbers, as powers of ten."""
    low, high = span
    powers = [math.log10(each) for each in round_numbers(10**low, 10**high)]
    ticks = [power for power in powers if low - 1e-9 <= power <= high + 1e-9]
    decades = [power for power in ticks if abs(power - round(power)) < 1e-9]
    if len(ticks) > room and len(decades) > 1:
        ticks = decades
    return ticks[:: max(1, math.ceil(len(ticks) / room))]


def zoomed(shown: Span, factor: float, about: float, reach: float) -> Span | None:
    """The epochs on show after zooming in by `factor`, with `about` held in place. None for all of them."""
    first, last = shown
    width = max((last - first) / factor, reach * _CLOSEST_ZOOM)
    if width >= reach * 0.999:
        return None
    about = min(max(about, first), last)
    start = min(max(0, about - (about - first) * width / (last - first)), reach - width)
    return start, start + width
