"""Laying one thumbnail over another by shifting it, and by scaling and turning it a little."""

from functools import cache

import numpy as np

from core.arrays import Array, Floats
from core.data.images.thumbnails import SIDE

_MIDDLE = (SIDE - 1) / 2
_CYCLES = np.arange(-7, 8)
_SHIFTS = np.arange(-9, 10)


@cache
def _gaussian(sigma: float) -> Floats:
    weights = np.exp(-0.5 * ((np.arange(SIDE)[:, None] - np.arange(SIDE)) / sigma) ** 2)
    # Numbers too small for float32 would slow every product down.
    weights[weights < 1e-4] = 0
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def blur(pictures: Floats, sigma: float) -> Floats:
    return _gaussian(sigma) @ pictures @ _gaussian(sigma).T


@cache
def _grid(start: int, step: int) -> Floats:
    """Rows of y, x and 1 for evenly spread pixels, measured from the middle."""
    places = np.arange(SIDE)[start : SIDE - start : step] - _MIDDLE
    y, x = np.meshgrid(places, places, indexing="ij")
    return np.array([y.ravel(), x.ravel(), np.ones(y.size)], np.float32)


def _sample(pictures: Floats, motions: Floats, grid: Floats) -> tuple[Floats, Array]:
    """The bilinear value at each moved point of the grid, and whether the point is inside the picture."""
    moved = (motions.reshape(-1, 3) @ grid).reshape(len(pictures), 2, -1) + grid[:2] + _MIDDLE
    held = moved.clip(0, SIDE - 1.001)
    inside = abs(moved - held) < 0.5
    corner = np.floor(held)
    down, across = (held - corner).transpose(1, 0, 2)
    at = (corner[:, 0] * SIDE + corner[:, 1]).astype(np.intp) + SIDE * SIDE * np.arange(len(pictures))[
        :, None
    ]
    flat = pictures.ravel()
    upper = flat.take(at) * (1 - across) + flat[1:].take(at) * across
    lower = flat[SIDE:].take(at) * (1 - across) + flat[SIDE + 1 :].take(at) * across
    return upper + (lower - upper) * down, inside[:, 0] & inside[:, 1]


def standardised(values: Floats, counted: Array) -> Floats:
    """The `counted` values of each row with mean 0 and length 1, so that brightness plays no part."""
    weights = counted.astype(np.float32)
    mean = np.vecdot(values, weights) / weights.sum(axis=1).clip(1)
    centred = (values - mean[:, None]) * weights
    return np.asarray(centred / np.sqrt(np.vecdot(centred, centred) + 1)[:, None])


def best_shifts(fixed: Floats, moving: Floats) -> Floats:
    """Whole-pixel motions by phase correlation, which sees further than `refine`. Zero where unsure."""
    window = np.sin(np.pi * (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE) ** 0.5
    waves = (np.exp(-2j * np.pi * _CYCLES[:, None] * np.arange(SIDE) / SIDE) * window).astype(np.complex64)
    half = waves[len(waves) // 2 :]
    a, b = (waves @ (p - p.mean(axis=(1, 2), keepdims=True)) @ half.T for p in (fixed, moving))
    product = a.conj() * b
    product /= abs(product) + 1
    back = np.exp(2j * np.pi * _SHIFTS[:, None] * _CYCLES / SIDE).astype(np.complex64)
    agreement = (back @ product @ back[:, len(waves) // 2 :].T).real.reshape(len(fixed), -1)
    motions = np.zeros((len(fixed), 2, 3), np.float32)
    motions[:, :, 2] = _SHIFTS[np.transpose(np.divmod(agreement.argmax(axis=1), len(_SHIFTS)))]
    motions[agreement.max(axis=1) < 0.25 * product[0].size] = 0
    return motions


def refine(
    fixed: Floats, moving: Floats, motions: Floats, sigma: float, spacing: int, steps: int
) -> tuple[Floats, Floats]:
    """Better `motions` (affine: pairs × 2 × 3) by Lucas and Kanade's method, and the correlation reached."""
    fixed, moving = blur(fixed, sigma), blur(moving, sigma)
    grid = _grid(2, spacing)
    here, before, after = (slice(2 + by, SIDE - 2 + by, spacing) for by in (0, -1, 1))
    target = fixed[:, here, here].reshape(len(fixed), -1)
    slopes = np.stack(
        [fixed[:, after, here] - fixed[:, before, here], fixed[:, here, after] - fixed[:, here, before]],
        axis=1,
    )
    slopes /= 2 * np.sqrt(target.var(axis=1) * target.shape[1] + 1)[:, None, None, None]
    jacobian = (slopes.reshape(len(fixed), 2, 1, -1) * grid).reshape(len(fixed), 6, -1)
    jacobian -= jacobian.mean(axis=2, keepdims=True)
    damping = np.diag(np.array([0.02, 0.02, 0.0002] * 2, np.float32))
    solver = np.linalg.inv(jacobian @ jacobian.mT + damping) @ jacobian
    for _step in range(steps):
        values, inside = _sample(moving, motions, grid)
        wanted, values = standardised(target, inside), standardised(values, inside)
        motions = motions + (solver @ (wanted - values)[:, :, None]).reshape(-1, 2, 3)
    return motions, np.vecdot(wanted, values)


def warp(pictures: Floats, motions: Floats) -> tuple[Floats, Array]:
    """The moved pictures, and which of their pixels came from inside the frame."""
    values, inside = _sample(pictures, motions, _grid(0, 1))
    return values.reshape(pictures.shape), inside.reshape(pictures.shape)
