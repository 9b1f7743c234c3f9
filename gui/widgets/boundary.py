"""Colouring the plane by a network's answers. Plain NumPy, so the worker can do it."""

from collections.abc import Callable
from functools import cache

import numpy as np

from core.arrays import Array, Floats
from gui.style import theme

# (left, right, bottom, top)
Bounds = tuple[float, float, float, float]
_ASKED, _DRAWN = 64, 320
# Beyond this lead in the logarithm, float32 probabilities no longer say how far off the boundary is.
_CERTAIN = 11.5
_MOST_SHARPENED = 16_000
# Four places within a pixel, no two in one row or column, so that a slanting edge is smooth.
_WITHIN_PIXEL = np.array([(1, 3), (3, -1), (-1, -3), (-3, 1)]) / 8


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


def _logarithms(probabilities: Floats) -> Floats:
    return np.asarray(np.log(np.clip(probabilities, 1e-7, 1)))


def _abrupt(asked: Floats) -> Array:
    """The places where a certain answer lies beside another class, as with a threshold unit."""
    winner, ranked = asked.argmax(axis=0), np.sort(asked, axis=0)
    is_certain = ranked[-1] - ranked[-2] > _CERTAIN
    found = np.zeros(winner.shape, bool)
    for won, certain, marked in ((winner, is_certain, found), (winner.T, is_certain.T, found.T)):
        jumps = (won[1:] != won[:-1]) & (certain[1:] | certain[:-1])
        marked[1:] |= jumps
        marked[:-1] |= jumps
    return found


def _scores(probabilities: Callable[[Array], Floats], bounds: Bounds) -> Floats:
    """The logarithm of each class's probability, at each pixel."""
    # They are nearly linear across a boundary, so they interpolate to a smooth one.
    asked = _logarithms(probabilities(grid(bounds, _ASKED))).T.reshape(-1, _ASKED, _ASKED)
    scores: Floats = _stretch() @ asked @ _stretch().T
    # A jump would interpolate to a staircase, so the pixels around it are asked about themselves.
    band = _stretch() @ _abrupt(asked) @ _stretch().T > 0
    if not 0 < np.count_nonzero(band) <= _MOST_SHARPENED:
        return scores
    left, right, bottom, top = bounds
    offsets = _WITHIN_PIXEL * (right - left, top - bottom) / (_DRAWN - 1)
    places = grid(bounds, _DRAWN)[band.ravel(), None] + offsets
    exact = _logarithms(probabilities(places.reshape(-1, 2).astype(np.float32)))
    scores[:, band] = exact.reshape(len(places), len(offsets), -1).mean(axis=1).T
    # Softened over two pixels, the jump has a slope from which to draw the line.
    for turned in (scores, scores.swapaxes(1, 2)) * 2:
        turned[:, 1:-1] = (turned[:, :-2] + turned[:, 1:-1] + turned[:, 2:]) / 3
    return scores


def boundary(probabilities: Callable[[Array], Floats], bounds: Bounds) -> Array:
    """RGBA bytes: each place in its likeliest class's colour, stronger where surer, with a line between."""
    scores = _scores(probabilities, bounds)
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
