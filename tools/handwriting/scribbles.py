"""Drawings that are no digit. The reader learns from some families; the others only measure it."""

from collections.abc import Callable

import numpy as np

from core.arrays import Array
from tools.handwriting.curves import Rng, polar, spline, trace, turn
from tools.handwriting.forms import any_form

Family = Callable[[Rng], list[Array]]

_RING = "50,0 14,14 0,50 14,86 50,100 86,86 100,50 86,14 50,0"
# Letters that look like a digit (B, D, G, I, O, S, Z, b, g, l, q) are left out.
_LETTERS = (
    "0,100 36,0! 72,100 | 14,62 58,62",
    "70,14 40,0 6,24 6,76 40,100 70,86",
    "62,0 0,0! 0,100! 62,100 | 0,50 50,50",
    "62,0 0,0! 0,100 | 0,48 50,48",
    "0,0 0,100 | 66,0 66,100 | 0,50 66,50",
    "0,0 0,100 | 62,0 0,54! 66,100",
    "0,100 6,0! 44,70! 82,0! 88,100",
    "0,100 0,0! 68,100! 68,0",
    "0,100 0,0! 44,2 60,26 42,50 0,52",
    "0,100 0,0! 44,2 58,26 40,48 4,52! 64,100",
    "0,0 90,0 | 45,0 45,100",
    "0,0 40,100! 80,0",
    "0,0 26,100! 54,30! 82,100! 108,0",
    "0,0 76,100 | 76,0 0,100",
    "0,0 2,100! 8,30 34,4 52,30 54,100! 60,30 86,4 104,30 106,100",
    "0,0 2,100! 10,30 44,2 74,26 78,100",
    "4,54 76,44 60,6 22,6 0,50 22,96 78,88",
)
_DOODLES = (
    f"{_RING} | 34,30 34,40 | 66,30 66,40 | 26,62 50,80 74,62",
    "30,0 30,30 | 70,0 70,30 | 0,56 26,88 74,88 100,56",
    "50,28 28,0 0,20 16,62 50,100! 84,62 100,20 72,0 50,28",
    "8,44 8,100! 92,100! 92,44! 8,44! 50,0! 92,44",
    "0,90 50,0! 100,90! 0,90",
    "50,0 50,100 | 0,50 100,50",
    "0,30 100,30 | 0,66 100,66",
    "0,56 28,96! 110,0",
    "0,20 70,70 116,46 70,18 0,72! 0,20",
    f"{_RING} | 14,14 86,86 | 86,14 14,86",
    "0,0 0,100! 100,100! 100,0! 0,0! 100,100 | 100,0 0,100",
    "20,60 0,44 20,24! 40,0 66,16! 96,10 104,34! 120,54 96,66! 60,74 20,60",
)


def _turned(strokes: list[Array], rng: Rng) -> list[Array]:
    matrix = np.diag([1, rng.uniform(0.55, 1)]) @ turn(rng.uniform(0, 2 * np.pi))
    return [stroke @ matrix for stroke in strokes]


def _count(rng: Rng, fewest: int, most: int) -> int:
    """Mostly near `fewest`: simple scribbles are the ones that are hard to tell from digits."""
    return round(fewest + (most - fewest) * rng.random() ** 3)


def tangle(rng: Rng) -> list[Array]:
    points = rng.random((_count(rng, 6, 30), 2))
    return _turned([spline(points) if rng.random() < 0.65 else points], rng)


def wander(rng: Rng) -> list[Array]:
    """A pen that keeps its speed and drifts between turning left and right."""
    bends = spline(rng.normal(0, rng.uniform(0.2, 0.6), (_count(rng, 7, 30), 2)))[:, 0]
    return _turned([polar(1, bends.cumsum()).cumsum(axis=0)], rng)


def stagger(rng: Rng) -> list[Array]:
    return [rng.normal(size=(_count(rng, 12, 200), 2)).cumsum(axis=0)]


def zigzag(rng: Rng) -> list[Array]:
    count = _count(rng, 6, 22)
    across = (-1.0) ** np.arange(count) * rng.uniform(0.4, 1, count) * rng.uniform(0.2, 0.8)
    points = np.column_stack([np.linspace(0, 1, count) + rng.normal(0, 0.03, count), across])
    return _turned([spline(points) if rng.random() < 0.5 else points], rng)


def coil(rng: Rng) -> list[Array]:
    along = np.linspace(0, 1, 140)
    angle = along * 2 * np.pi * _count(rng, 25, 80) / 10
    radius = rng.uniform(0.1, 0.4) * (1 + 0.3 * np.sin(along * rng.uniform(3, 20)))
    return _turned([polar(radius, angle) + np.outer(along, [1, 0])], rng)


def spiral(rng: Rng) -> list[Array]:
    along = np.linspace(rng.uniform(0, 0.2), 1, 120)
    return _turned([polar(along, rng.choice([-1, 1]) * along * 2 * np.pi * _count(rng, 20, 50) / 10)], rng)


def sticks(rng: Rng) -> list[Array]:
    return [spline(rng.random((rng.integers(2, 5), 2))) for _stick in range(_count(rng, 3, 9))]


def dash(rng: Rng) -> list[Array]:
    """A line or a wave that lies too flat to be a 1."""
    count = rng.integers(2, 12)
    points = np.column_stack([np.linspace(0, 1, count), rng.normal(0, rng.uniform(0, 0.15), count)])
    return [spline(points) @ turn(rng.uniform(-0.4, 0.4))]


def star(rng: Rng) -> list[Array]:
    tips = rng.integers(5, 9)
    if rng.random() < 0.5:
        return _turned([polar(1, np.arange(6) * 4 * np.pi / 5)], rng)
    corners = np.arange(2 * tips + 1)
    return _turned([polar(np.where(corners % 2, 0.4, 1), corners * np.pi / tips)], rng)


def specks(rng: Rng) -> list[Array]:
    size = rng.uniform(0.01, 0.12)
    return [rng.random(2) + rng.normal(0, size, (3, 2)) for _speck in range(rng.integers(3, 12))]


def two_digits(rng: Rng) -> list[Array]:
    first, second = (any_form(digit, rng) for digit in rng.integers(2, 10, 2))
    return first + [stroke + np.array([rng.uniform(40, 110), rng.normal(0, 12)]) for stroke in second]


def letter(rng: Rng) -> list[Array]:
    return trace(_LETTERS[rng.integers(len(_LETTERS))], rng, 3)


def doodle(rng: Rng) -> list[Array]:
    return trace(_DOODLES[rng.integers(len(_DOODLES))], rng, 3)


def lissajous(rng: Rng) -> list[Array]:
    time = np.linspace(0, 2 * np.pi, 150)[:, None]
    return _turned([np.sin(time * rng.uniform(1.5, 5, 2) + rng.uniform(0, 6, 2))], rng)


def flower(rng: Rng) -> list[Array]:
    angle = np.linspace(0, 2 * np.pi, 150)
    return _turned([polar(np.abs(np.sin(angle * rng.integers(4, 8) / 2)), angle)], rng)


def arrow(rng: Rng) -> list[Array]:
    return _turned(trace("0,50 100,50 | 64,16 100,50! 64,84", rng, 3), rng)


def grid(rng: Rng) -> list[Array]:
    return _turned(trace("32,0 32,100 | 68,0 68,100 | 0,32 100,32 | 0,68 100,68", rng, 4), rng)


def stick_figure(rng: Rng) -> list[Array]:
    return trace("40,0 26,14 40,28 54,14 40,0 | 40,28 40,66 | 10,44 70,44 | 14,100 40,66! 66,100", rng, 3)


def sun(rng: Rng) -> list[Array]:
    rays = polar(1, np.linspace(0, 2 * np.pi, rng.integers(6, 11), endpoint=False))
    return [polar(0.45, np.linspace(0, 2 * np.pi, 30)), *(np.outer([0.55, 1], ray) for ray in rays)]


# The most varied families are named several times, to be picked more often.
TAUGHT: tuple[Family, ...] = (
    *(tangle, tangle, wander, stagger, zigzag, sticks, letter, doodle) * 2,
    *(coil, spiral, dash, star, specks, two_digits),
)
UNTAUGHT: tuple[Family, ...] = (lissajous, flower, arrow, grid, stick_figure, sun)
