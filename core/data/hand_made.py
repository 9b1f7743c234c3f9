"""Inputs that are made by hand from a point's x₁ and x₂, where a hidden layer would learn its own."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Array

InputName = Literal["x1", "x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"]
COORDINATES: tuple[InputName, ...] = ("x1", "x2")


class HandMadeInput(NamedTuple):
    label: str
    # The same formula twice: for exported scripts, and to run here.
    code: str
    value: Callable[[Array, Array], Array]


# A network gets those that are chosen, in this order.
HAND_MADE: dict[InputName, HandMadeInput] = {
    "x1": HandMadeInput("x₁", "x1", lambda x1, x2: x1),
    "x2": HandMadeInput("x₂", "x2", lambda x1, x2: x2),
    "x1^2": HandMadeInput("x₁²", "x1**2", lambda x1, x2: x1**2),
    "x2^2": HandMadeInput("x₂²", "x2**2", lambda x1, x2: x2**2),
    "x1*x2": HandMadeInput("x₁x₂", "x1 * x2", lambda x1, x2: x1 * x2),
    "sin(x1)": HandMadeInput("sin x₁", "np.sin(x1)", lambda x1, x2: np.sin(x1)),
    "sin(x2)": HandMadeInput("sin x₂", "np.sin(x2)", lambda x1, x2: np.sin(x2)),
}


def derive(samples: Array, names: Sequence[InputName]) -> Array:
    """The named inputs of each point. With no names, samples of any kind stay as they are."""
    if not names:
        return samples
    x1, x2 = samples[..., 0], samples[..., 1]
    return np.stack([HAND_MADE[name].value(x1, x2) for name in names], axis=-1)
