"""Small grey versions of pictures, which is what near copies are found by.

Signatures in saved files are made from these, so the arithmetic is on whole numbers, which every machine does
alike, and must not change.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from core.arrays import Array, Floats

SIDE = 32
# Pillow's shares of red, green and blue in grey, out of 65,536.
_GREY = np.array([19595, 38470, 7471], np.float32)
_CELL = 4


def batches(count: int, values_each: int) -> Iterator[slice]:
    """Pieces that fit the processor's cache, and are too short to keep other threads waiting."""
    size = max(1, 2**17 // values_each)
    return (slice(start, start + size) for start in range(0, count, size))


@cache
def resizing(length: int) -> Floats:
    """A bilinear resize from `length` to `SIDE` as a matrix of whole numbers. Each row adds up to 256."""
    apart = abs((2 * np.arange(SIDE)[:, None] + 1) * length - (2 * np.arange(length) + 1) * SIDE)
    running = (2 * max(length, SIDE) - apart).clip(0).cumsum(axis=1)
    total = running[:, -1:]
    return np.asarray(np.diff((256 * running + total // 2) // total, prepend=0), np.float32)


def thumbnails(pixels: Array) -> Array:
    """uint8: pictures × `SIDE` × `SIDE`."""
    count, height, width, channels = pixels.shape
    small = np.empty((count, SIDE, SIDE), np.uint8)
    for batch in batches(count, height * width):
        values = pixels[batch].astype(np.float32)
        grey = np.rint(values.reshape(-1, 3) @ _GREY / 2**16) if channels == 3 else values
        small[batch] = np.rint(resizing(height) @ grey.reshape(-1, height, width) @ resizing(width).T / 2**16)
    return small


def detail(pictures: Floats) -> Floats:
    """Four times how far each inner pixel stands out from its four neighbours."""
    around = pictures[:, :-2, 1:-1] + pictures[:, 2:, 1:-1] + pictures[:, 1:-1, :-2] + pictures[:, 1:-1, 2:]
    return 4 * pictures[:, 1:-1, 1:-1] - around


def cell_sums(pictures: Array) -> Array:
    """The sum over each square of 4×4 pixels, as pictures × cells."""
    side = pictures.shape[1]
    cells = np.repeat(np.eye(side // _CELL, dtype=pictures.dtype), _CELL, axis=0)
    sums: Array = (cells.T @ pictures @ cells).reshape(len(pictures), (side // _CELL) ** 2)
    return sums


def photo_like(small: Array) -> Array:
    """Which thumbnails are full of detail, so that another picture cannot match them by chance.

    Drawings, digits, smooth slopes, stripes and objects on a plain backdrop are not.
    """
    answers = np.empty(len(small), bool)
    for batch in batches(len(small), SIDE * SIDE):
        grey = small[batch].astype(np.float32)
        frame = np.hstack([grey[:, 0], grey[:, -1], grey[:, :, 0], grey[:, :, -1]])
        usual = np.sort(frame, axis=1)[:, 2 * SIDE, None]
        answers[batch] = (abs(frame - usual) <= 2).mean(axis=1) < 0.4
        answers[batch][answers[batch]] = _textured_share(grey[answers[batch]]) > 0.55
    return answers


def _textured_share(grey: Floats) -> Array:
    """The share of cells with detail both across and down: Harris's test for a corner."""
    fine = detail(grey).astype(np.float64)
    across = fine[:, 1:-1, 2:] - fine[:, 1:-1, :-2]
    down = fine[:, 2:, 1:-1] - fine[:, :-2, 1:-1]
    xx, yy, xy = cell_sums(across * across), cell_sums(down * down), cell_sums(across * down)
    rounding_noise = 300
    shares: Array = (xx * yy - xy * xy > (xx + yy) * (rounding_noise + (xx + yy) // 12)).mean(axis=1)
    return shares
