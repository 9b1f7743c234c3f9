"""How alike two thumbnails are, once one is laid over the other."""

import numpy as np

from core.arrays import Array, Floats, Rows
from core.data.images.alignment import best_shifts, blur, refine, standardised, warp
from core.data.images.thumbnails import SIDE, batches, cell_sums, detail

LIKENESS = np.dtype(
    [
        # The mean, over the cells of the picture, of the correlation of their fine detail.
        ("shared_detail", np.float32),
        # One less the correlation of the edges.
        ("mismatch", np.float32),
        # The root mean square difference, in grey levels, in the cell that differs most.
        ("worst_cell", np.float32),
        # The share of the cells whose detail is the same before anything is moved.
        ("still_share", np.float32),
        # How many pixels the middle of a side had to move, at most.
        ("moved", np.float32),
    ]
)
_UNLIKE = (0, 1, 255, 0, SIDE)
_LEAST_ROUGH_CORRELATION = 0.8
_SIDES = np.array([[1, -1, 0, 0], [0, 0, 1, -1], [2 / SIDE] * 4], np.float32) * SIDE / 2


def likeness(small: Array, first: Rows, second: Rows, may_mirror: Array) -> Array:
    """A `LIKENESS` for each pair of rows."""
    results = np.empty(len(first), LIKENESS)
    results[:] = _UNLIKE
    for batch in batches(len(first), SIDE * SIDE):
        fixed, moving = small[first[batch]].astype(np.float32), small[second[batch]].astype(np.float32)
        mirrored = may_mirror[batch] & (np.vecdot(_lopsidedness(fixed), _lopsidedness(moving)) < -0.4)
        moving[mirrored] = moving[mirrored, :, ::-1]
        motions = best_shifts(fixed, moving)
        motions, correlation = refine(fixed, moving, motions, sigma=2, spacing=3, steps=4)
        close = correlation > _LEAST_ROUGH_CORRELATION
        if close.any():
            results[batch][close] = _compare_closely(fixed[close], moving[close], motions[close])
    return results


def _lopsidedness(pictures: Floats) -> Floats:
    """What changes sign in a mirror."""
    cells = cell_sums(pictures).reshape(len(pictures), SIDE // 4, -1)
    difference = (cells - cells[:, :, ::-1]).reshape(len(pictures), -1)
    return standardised(difference, np.ones_like(difference))


def _compare_closely(fixed: Floats, moving: Floats, motions: Floats) -> Array:
    motions, _correlation = refine(fixed, moving, motions, sigma=1, spacing=2, steps=3)
    moved, inside = warp(moving, motions)
    # The blur hides what resizing and JPEG do to single pixels.
    fixed, unmoved, moved = blur(fixed, 0.8), blur(moving, 0.8), blur(moved, 0.8)
    inside = inside[:, 2:-2, 2:-2].astype(np.float32)
    results = np.empty(len(fixed), LIKENESS)

    wanted, before, after = (detail(pictures)[:, 1:-1, 1:-1] for pictures in (fixed, unmoved, moved))
    overlap = inside.mean(axis=(1, 2))
    results["shared_detail"] = _cell_correlations(wanted * inside, after * inside).mean(axis=1)
    results["still_share"] = (_cell_correlations(wanted, before) > 0.9).mean(axis=1)
    results["mismatch"] = 1 - np.vecdot(_edges(fixed, inside), _edges(moved, inside)) * (overlap > 0.6)

    a, b = (pictures[:, 2:-2, 2:-2] * inside for pictures in (fixed, moved))
    brighter = (a.sum(axis=(1, 2), keepdims=True) + 1) / (b.sum(axis=(1, 2), keepdims=True) + 1)
    results["worst_cell"] = np.sqrt(cell_sums((a - brighter * b) ** 2).max(axis=1) / 16)
    results["moved"] = abs(motions @ _SIDES).max(axis=(1, 2))
    return results


def _cell_correlations(a: Floats, b: Floats) -> Floats:
    """Near 0 for a flat cell, which is no evidence either way."""
    return np.asarray(cell_sums(a * b) / np.sqrt((cell_sums(a * a) + 16) * (cell_sums(b * b) + 16)))


def _edges(pictures: Floats, inside: Floats) -> Floats:
    across = (pictures[:, 2:-2, 3:-1] - pictures[:, 2:-2, 2:-2]) * inside
    down = (pictures[:, 3:-1, 2:-2] - pictures[:, 2:-2, 2:-2]) * inside
    edges = np.hstack([across, down]).reshape(len(pictures), -1)
    # The constant leaves nearly flat pictures with nothing to match.
    return np.asarray(edges / np.sqrt(np.vecdot(edges, edges) + 50)[:, None])
