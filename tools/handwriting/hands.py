"""The same digit in another hand: slanted, bent, hurried, or drawn with a finger or a mouse."""

import numpy as np
from PIL import Image

from core.arrays import Array
from core.data.handwriting.digits import BOX, SIDE
from core.data.handwriting.pen import distances, size_of
from tools.handwriting.curves import Rng, turn

_POINTS = 40


def distorted(strokes: list[Array], rng: Rng) -> list[Array]:
    points = np.concatenate(strokes)
    middle, size, sloppiness = points.mean(axis=0), size_of(points), rng.uniform(0.3, 1.3)
    strokes = [_evenly((stroke - middle) / size) for stroke in strokes]
    strokes = [_with_ends(stroke, rng) + rng.normal(0, 0.022 * sloppiness, 2) for stroke in strokes]
    if rng.random() < 0.07:  # The finger is dragged from one stroke to the next.
        strokes = [np.concatenate(strokes[:2]), *strokes[2:]] if _are_close(strokes) else strokes
    if rng.random() < 0.04:  # A line is gone over again.
        again = strokes[rng.integers(len(strokes))][rng.integers(_POINTS // 2) :]
        strokes.append(again + rng.normal(0, 0.025, 2))
    if rng.random() < 0.03:
        strokes.append(rng.uniform(-0.5, 0.5, (1, 2)))
    waves, phases = rng.normal(0, 3.5, (2, 4)), rng.uniform(0, 2 * np.pi, 4)
    bends, slant = rng.normal(0, 0.03 * sloppiness, (4, 2)), _slant(rng, 0.7 + 0.5 * sloppiness)
    strokes = [(stroke + np.sin(stroke @ waves + phases) @ bends) @ slant for stroke in strokes]
    return [_sampled(stroke, rng) for stroke in strokes] if rng.random() < 0.3 else strokes


def _slant(rng: Rng, strength: float) -> Array:
    stretch = np.diag([np.exp(strength * rng.normal(0.06, 0.22)), 1])
    lean = np.array([[1, 0], [strength * rng.normal(-0.04, 0.16), 1]])
    matrix: Array = stretch @ lean @ turn(strength * rng.normal(0, 0.08))
    return matrix


def _evenly(stroke: Array) -> Array:
    along = distances(stroke)
    places = np.linspace(0, along[-1], _POINTS)
    return np.column_stack([np.interp(places, along, axis) for axis in stroke.T])


def _are_close(strokes: list[Array]) -> bool:
    return len(strokes) > 1 and np.hypot(*(strokes[0][-1] - strokes[1][0])) < 0.65


def _with_ends(stroke: Array, rng: Rng) -> Array:
    """Each end may stop short, overshoot, or get the little hook of a pen that lands or leaves in a hurry."""
    for _end in range(2):
        heading = stroke[-1] - stroke[-3]
        heading /= np.hypot(*heading) + 1e-9
        luck = rng.random()
        if luck < 0.15:
            stroke = stroke[: -rng.integers(1, 3)]
        elif luck < 0.3:
            stroke = np.vstack([stroke, stroke[-1] + heading * rng.uniform(0.03, 0.14)])
        elif luck < 0.42:
            hook = heading @ turn(rng.choice([-1, 1]) * rng.uniform(1.2, 2.9)) * rng.uniform(0.04, 0.15)
            stroke = np.vstack([stroke, stroke[-1] + hook])
        stroke = stroke[::-1]
    return stroke


def _sampled(stroke: Array, rng: Rng) -> Array:
    """As a slow screen reports a shaky hand: few points, each a little off."""
    kept = np.vstack([stroke[: -1 : rng.integers(1, 4)], stroke[-1:]])
    return rng.normal(kept, rng.uniform(0, 0.018))


def redrawn(picture: Array, rng: Rng) -> Array:
    """An MNIST digit with another slant and another pen, fitted and centred again."""
    fine = 3 * SIDE
    undo = np.linalg.inv(_slant(rng, 0.8)).T * 1.4 / 3
    matrix = np.column_stack([undo, SIDE / 2 - undo.sum(axis=1) * fine / 2]).ravel().tolist()
    source = Image.fromarray(picture[..., 0])
    slanted = np.asarray(
        source.transform((fine, fine), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
    )
    ink = Image.fromarray((slanted > rng.uniform(0.15, 0.65) * slanted.max()) * np.uint8(255))
    ink = ink.crop(ink.getbbox())
    width, height = (max(1, round(side * BOX / max(ink.size))) for side in ink.size)
    small = ink.resize(
        (width, height), Image.Resampling.BILINEAR if rng.random() < 0.5 else Image.Resampling.BOX
    )
    mass = np.asarray(small) / np.asarray(small).sum()
    x, y = mass.sum(axis=0) @ np.arange(width), mass.sum(axis=1) @ np.arange(height)
    left, top = round(x - SIDE / 2), round(y - SIDE / 2)
    return np.asarray(small.crop((left, top, left + SIDE, top + SIDE)))[..., None]
