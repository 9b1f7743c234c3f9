"""One drawing as many other hands might have drawn it, so that a few drawings are enough to learn from."""

import numpy as np
from numpy.random import Generator

from core.arrays import Array
from core.data.handwriting.digits import BOX, MNIST_PEN, SIDE
from core.data.handwriting.pen import Strokes, painted, size_of, steadied

# Each is the spread of a bell curve. Lengths are shares of the drawing's size.
_STROKE_SHIFT, _STROKE_SKEW, _BEND = 0.04, 0.08, 0.045
# How much x and y each add to a point's x and y: stretch on the diagonal, and tilt and lean off it.
_SKEW = np.array([[0.175, 0.15], [0.19, 0.175]])
_WAVES, _WAVE_NUMBER = 4, 3.5
_PIXELS_OFF_CENTRE = 0.6
_AT_ONCE = 125


def distorted_pictures(strokes: Strokes, count: int, rng: Generator) -> Array:
    """`count` pictures in the form that `picture_of` gives. The drawing must be more than a dot."""
    marks = [np.asarray(stroke, float) for stroke in strokes if len(stroke)]
    points = np.concatenate(marks)
    middle, size = points.mean(axis=0), size_of(points)
    # At 28 pixels, every third point still gives an unbroken line.
    trails = [trail[::3] for trail in steadied([(mark - middle) / size for mark in marks], 1)]
    pictures = np.empty((count, SIDE, SIDE, 1), np.uint8)
    for first in range(0, count, _AT_ONCE):
        copies = _fitted(_in_other_hands(trails, min(_AT_ONCE, count - first), rng), rng)
        pictures[first : first + _AT_ONCE, ..., 0] = painted(copies, MNIST_PEN / 2, SIDE) * 255 + 0.5
    return pictures


def _in_other_hands(trails: list[Array], count: int, rng: Generator) -> Array:
    """Copies × points × 2. Each stroke moves on its own, and then the whole is bent and skewed."""
    moved = []
    for trail in trails:
        middle = trail.mean(axis=0)
        skew = np.eye(2) + rng.normal(0, _STROKE_SKEW, (count, 2, 2))
        moved.append((trail - middle) @ skew + middle + rng.normal(0, _STROKE_SHIFT, (count, 1, 2)))
    copies = np.concatenate(moved, axis=1)
    waves = rng.normal(0, _WAVE_NUMBER, (count, 2, _WAVES))
    phases = rng.uniform(0, 2 * np.pi, (count, 1, _WAVES))
    bent = copies + np.sin(copies @ waves + phases) @ rng.normal(0, _BEND, (count, _WAVES, 2))
    return np.asarray(bent @ (np.eye(2) + rng.normal(0, _SKEW, (count, 2, 2))))


def _fitted(copies: Array, rng: Generator) -> Array:
    """In pixels: as large as MNIST's box, and nearly centred."""
    sizes = np.ptp(copies, axis=1).max(axis=1)
    scaled = copies * ((BOX - MNIST_PEN) / sizes)[:, None, None]
    centres = rng.normal(SIDE / 2 + 0.5, _PIXELS_OFF_CENTRE, (len(copies), 1, 2))
    return np.asarray(scaled - scaled.mean(axis=1, keepdims=True) + centres)
