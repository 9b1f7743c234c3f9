"""From a series' latest values to a network's window, and from its answers to the values that follow.

A network learns either the values or, where they trend, the changes from step to step: next year's value can
lie outside all that it has seen, while next year's change will not.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Array


def filled(values: Array) -> Array:
    """A missing value takes the one before it, and never one from its future."""
    latest_known = np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))
    return np.asarray(values[latest_known])


def span_of(window: int, of_changes: bool) -> int:
    """How many values a window is made from."""
    return window + 1 if of_changes else window


def windows_of(values: Array, window: int, of_changes: bool) -> Array:
    """Every window of filled values, as (windows, steps, 1). They share memory, so they take almost none."""
    steps = np.diff(values) if of_changes else values
    return sliding_window_view(steps.astype(np.float32), window)[:, :, None]


def run_on(
    history: Sequence[float | None] | Array,
    ahead: int,
    window: int,
    of_changes: bool,
    answer: Callable[[Array], float],
) -> list[float]:
    """The values after `history`, which is oldest first. Each goes into the next one's window."""
    span = span_of(window, of_changes)
    values = filled(np.array(history, float))[-span:].tolist()
    if len(values) < span or np.isnan(values).any():
        raise ValueError(f"A forecast takes the last {span} values.")
    for _step in range(ahead):
        answered = answer(windows_of(np.array(values[-span:]), window, of_changes)[0])
        values.append(values[-1] + answered if of_changes else answered)
    return list(values[span:])
