"""Random shifts, turns, zooms and flips of training pictures. They depend only on the seed and the step."""

import numpy as np

from core.arrays import Array, Floats
from core.project.training import Augmentation

# Keeps these random numbers apart from the ones that shuffle the batches.
_STREAM = 1


def transforms(
    augmentation: Augmentation, shape: tuple[int, ...], count: int, seed: int, step: int
) -> Floats:
    """For each of `count` pictures, the 2×3 matrix that takes a new pixel's (x, y, 1) to its old place."""
    draws = np.random.default_rng([seed, step, _STREAM]).uniform(-1, 1, (count, 5))
    size = np.array([shape[1], shape[0]])
    angle = np.radians(augmentation.rotate) * draws[:, 0]
    zoom = 1 + augmentation.zoom * draws[:, 1]
    shift = augmentation.shift * draws[:, 2:4] * size
    mirror = np.where(augmentation.flip & (draws[:, 4] < 0), -1, 1)
    cos, sin = np.cos(angle) / zoom, np.sin(angle) / zoom
    turn = np.stack([mirror * cos, -mirror * sin, sin, cos], axis=1).reshape(count, 2, 2)
    centre = (size - 1) / 2
    offset = centre[:, None] - turn @ (centre + shift)[:, :, None]
    return np.concatenate([turn, offset], axis=2).astype(np.float32)


def preview(pictures: Array, augmentation: Augmentation, seed: int) -> Array:
    """The pictures as the first batch of a run would show them. Edges are stretched to fill the gaps."""
    count, height, width, _channels = pictures.shape
    down, across = np.indices((height, width)).reshape(2, -1)
    places = transforms(augmentation, (height, width), count, seed, 0) @ [across, down, np.ones_like(down)]
    x, y = places[:, 0].clip(0, width - 1), places[:, 1].clip(0, height - 1)
    left, top = x.astype(int), y.astype(int)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    each, to_right, to_bottom = np.arange(count)[:, None], (x - left)[..., None], (y - top)[..., None]
    upper, lower = (
        pictures[each, row, left] * (1 - to_right) + pictures[each, row, right] * to_right
        for row in (top, bottom)
    )
    blended: Array = upper * (1 - to_bottom) + lower * to_bottom
    return blended.round().astype(np.uint8).reshape(pictures.shape)
