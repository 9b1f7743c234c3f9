"""A small notation for pen paths.

"10,5 60,5! 30,95 | 20,50 60,50" is a crossed 7: points as x,y with y pointing down, joined by a smooth curve.
"!" marks a corner and "|" lifts the pen.
"""

import numpy as np

from core.arrays import Array

Rng = np.random.Generator

_T = np.linspace(0, 1, 6, endpoint=False)[:, None]
_CATMULL_ROM = (
    _T ** np.arange(4) @ np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
)


def spline(points: Array) -> Array:
    """A smooth curve through the points. It makes a corner at a point that is given twice."""
    padded = np.vstack([points[:1], points, points[-1:]])
    fours = padded[np.arange(len(points) - 1)[:, None] + np.arange(4)]
    return np.vstack([(_CATMULL_ROM @ fours).reshape(-1, 2), points[-1:]])


def trace(path: str, rng: Rng, jitter: float) -> list[Array]:
    """The strokes of `path`, with each point missed by about `jitter` and some corners rounded."""
    strokes = []
    for stroke in path.split("|"):
        if words := stroke.split():
            points = np.array([word.rstrip("!").split(",") for word in words], float)
            repeats = [1 + (word.endswith("!") and rng.random() < 0.8) for word in words]
            strokes.append(spline(np.repeat(points + rng.normal(0, jitter, points.shape), repeats, axis=0)))
    return strokes


def turn(angle: float) -> Array:
    """The matrix that rotates rows of points."""
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
