"""Generated data: points on a plane in two classes, and curves to fit."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Labels = NDArray[np.int64]
# Takes each point's class and its place along the pattern (0 to 1), and gives x and y before noise.
Pattern = Callable[[Labels, Numbers], tuple[Numbers, Numbers]]

_GOLDEN = (5**0.5 - 1) / 2


def _blobs(label: Labels, place: Numbers) -> tuple[Numbers, Numbers]:
    return np.where(label, -1.0, -6.0), np.where(label, 5.5, 2.5)


def _xor(label: Labels, place: Numbers) -> tuple[Numbers, Numbers]:
    x = np.where(place < 0.5, -3.0, 3.0)
    return x, np.where(label, -x, x)


def _circles(label: Labels, place: Numbers) -> tuple[Numbers, Numbers]:
    radius, angle = np.where(label, 0.4, 1.0), 2 * np.pi * place
    return radius * np.cos(angle), radius * np.sin(angle)


def _moons(label: Labels, place: Numbers) -> tuple[Numbers, Numbers]:
    x, y = np.cos(np.pi * place), np.sin(np.pi * place)
    return np.where(label, 1 - x, x), np.where(label, 0.5 - y, y)


def _spiral(label: Labels, place: Numbers) -> tuple[Numbers, Numbers]:
    radius, angle = 5 * place, 1.75 * 2 * np.pi * place + np.pi * label
    return radius * np.sin(angle), radius * np.cos(angle)


# The perceptron's textbook set, as (x₁, x₂, class), in the order that it is visited.
FOURTEEN = np.column_stack(
    [
        (2, 1, 2, 5, 7, 2, 3, 6, 1, 2, 5, 4, 6, 5),
        (2, 3, 3, 3, 3, 4, 4, 4, 5, 0.5, 5, 6, 6, 7),
        (0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 1, 1),
    ]
)
CURVES: dict[str, Callable[[Numbers], Numbers]] = {
    "line": lambda x: 0.6 * x + 0.5,
    "wave": lambda x: np.sin(2 * x),
    "steps": lambda x: np.floor(x / 1.5),
}
PATTERNS: dict[str, Pattern] = {
    "blobs": _blobs,
    "xor": _xor,
    "circles": _circles,
    "moons": _moons,
    "spiral": _spiral,
}


def generate(name: str, count: int, noise: float, rng: np.random.Generator) -> tuple[Numbers, NDArray[Any]]:
    """Asking for more points keeps the earlier ones, and golden-ratio steps spread any number evenly."""
    if name in CURVES:
        x = 6 * ((rng.random() + np.arange(count) * _GOLDEN) % 1) - 3
        return x[:, None], (CURVES[name](x) + noise * rng.standard_normal(count)).astype(np.float32)
    turn, labels = np.divmod(np.arange(count), 2)
    place = (rng.random(2)[labels] + turn * _GOLDEN) % 1
    return np.column_stack(PATTERNS[name](labels, place)) + noise * rng.standard_normal((count, 2)), labels
