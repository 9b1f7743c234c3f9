"""Colouring the plane by a network's answers. Plain NumPy, so the worker can do it."""

from collections.abc import Callable
from functools import cache

import numpy as np

from core.arrays import Array, Floats
from gui.style import theme

# (left, right, bottom, top)
Bounds = tuple[float, float, float, float]
_ASKED, _DRAWN = 64, 320


def bounds_of(points: Array, square: bool) -> Bounds:
    low, high = (np.nan_to_num(end.reduce(points, axis=0)).astype(float) for end in (np.fmin, np.fmax))
    half = np.where(high > low, high - low, np.maximum(1, np.abs(high))) * 0.56
    if square:
        half[:] = half.max()
    (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
    return left, right, bottom, top


def grid(bounds: Bounds, side: int) -> Floats:
    """Points over the plane, row by row from the top left."""
    left, right, bottom, top = bounds
    x, y = np.meshgrid(np.linspace(left, right, side), np.linspace(top, bottom, side))
    return np.column_stack([x.ravel(), y.ravel()]).astype(np.float32)


@cache
def _stretch() -> Floats:
    """The matrix that interpolates _ASKED values to _DRAWN."""
    places = np.linspace(0, _ASKED - 1, _DRAWN)[:, None]
    return np.asarray(np.maximum(0, 1 - np.abs(places - np.arange(_ASKED))), np.float32)


def boundary(probabilities: Callable[[Array], Floats], bounds: Bounds) -> Array:
    """RGBA bytes: each place in its likeliest class's colour, stronger where surer, with a line between."""
    # Logarithms of probabilities are nearly linear across a boundary, so they interpolate to a smooth one.
    asked = np.log(np.clip(probabilities(grid(bounds, _ASKED)), 1e-7, 1)).T.reshape(-1, _ASKED, _ASKED)
    scores = _stretch() @ asked @ _stretch().T
    best, second = scores[0], np.full_like(scores[0], -np.inf)
    winner = np.zeros(best.shape, np.uint8)
    for label, score in enumerate(scores[1:], 1):
        winner[score > best] = label % 256
        second, best = np.maximum(second, np.minimum(best, score)), np.maximum(best, score)
    lead = best - second
    # The lead over its own slope is the distance to the boundary, in pixels.
    slope = np.full_like(lead, 1e-9)
    for flipped_lead, flipped_slope in ((lead, slope), (lead.T, slope.T)):
        change = np.abs(np.diff(flipped_lead, axis=0))
        np.maximum(flipped_slope[1:], change, out=flipped_slope[1:])
        np.maximum(flipped_slope[:-1], change, out=flipped_slope[:-1])
    line = np.clip(1.6 - lead / slope, 0, 1) * (slope > 1e-6)
    colours = np.array([theme.rgba(theme.class_colour(label)) for label in range(len(scores))], np.uint8)
    pixels = colours.view(np.uint32)[:, 0][winner].view(np.uint8).reshape(_DRAWN, _DRAWN, 4)
    pixels[..., 3] = np.maximum(22 + 78 * np.tanh(lead / 2), 200 * line)
    return pixels
