"""Telling when a network misread a 1 because MNIST has so few 1s with a hook."""

import numpy as np

from core.arrays import Array
from core.data.handwriting.digits import SIDE, fitted
from core.data.handwriting.whole_numbers import Classifier
from core.jobs import digit_reader
from core.jobs.weights import Weights, model_of

_SURE = 0.9
# In pixels: how wide a stem is, and how far it may stray from a straight line.
_STEM, _BEND = 3.5, 1.5
_SMALLEST_HOOK = 0.12


def knows_only_mnist(weights: Weights) -> bool:
    if weights.checkpoint is None or weights.project.source.name != "mnist":
        return False
    past = weights.checkpoint.provenance
    return bool(past.legs) and past.origin is None and past.is_complete


def is_misled_by_hook(classify: Classifier, picture: Array) -> bool:
    """It does not read 1, though LayerLab's reader does, and it reads 1 once the hook is rubbed out."""
    stem = without_hook(picture)
    if stem is None:
        return False
    as_drawn, as_stem = classify(np.array([picture, stem])).argmax(axis=1)
    if as_drawn == 1 or as_stem != 1:
        return False
    project, run = digit_reader.shipped()
    assert run.checkpoint is not None
    return bool(model_of(project, run.checkpoint).answers(picture[None])[0, 1] > _SURE)


def without_hook(picture: Array) -> Array | None:
    """None unless it is a straight stem with ink on its upper left."""
    from core.data.handwriting.scans import Patch

    ink = picture[..., 0].astype(np.float32) / 255
    rows = np.flatnonzero((ink > 0.4).any(axis=1))
    if len(rows) < SIDE / 2:
        return None
    # The last rows may hold a foot.
    upper = rows[1:-4]
    right_edge = SIDE - 1 - (ink[upper, ::-1] > 0.4).argmax(axis=1)
    line = np.polyfit(upper, right_edge, 1)
    if np.std(right_edge - np.polyval(line, upper)) > _BEND:
        return None
    down, across = np.indices(ink.shape)
    is_hook = (across < np.polyval(line, down) - _STEM + 0.5) & (down <= upper[-1])
    if ink[is_hook].sum() < _SMALLEST_HOOK * ink.sum():
        return None
    return fitted(Patch(ink * ~is_hook))
