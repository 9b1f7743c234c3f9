"""Classic operations on the shapes in a grey or two-tone picture."""

import numpy as np

from core.arrays import Array
from core.data.chains import connected


def dilate(picture: Array, reach: int) -> Array:
    """The largest value within `reach` pixels across and down."""
    for _axis in range(2):
        picture = np.pad(picture, ((reach, reach), (0, 0)), "edge")
        # Each pass doubles the window, so a wide one costs little more than a narrow one.
        window = 1
        while step := min(window, 2 * reach + 1 - window):
            picture = np.maximum(picture[step:], picture[:-step])
            window += step
        picture = picture.T
    return picture


def erode(picture: Array, reach: int) -> Array:
    return -dilate(-picture, reach)


def close(picture: Array, reach: int) -> Array:
    """Fill in everything dark that is narrower than the window."""
    return erode(dilate(picture, reach), reach)


def grow(picture: Array, pixels: int) -> Array:
    """Move every outline out by `pixels`, or in if negative, about equally in all directions."""
    if pixels < 0:
        return -grow(-picture, -pixels)
    square = round(0.41 * pixels)
    picture = dilate(picture, square)
    for _step in range(pixels - square):
        wide = np.pad(picture, 1, "edge")
        picture = np.max([picture, wide[2:, 1:-1], wide[:-2, 1:-1], wide[1:-1, 2:], wide[1:-1, :-2]], axis=0)
    return picture


def pieces(mask: Array) -> Array:
    """Number the connected pieces of `mask` from 1. Corners connect, and the background is 0."""
    starts = mask & ~np.pad(mask, ((0, 0), (1, 0)))[:, :-1]
    runs = starts.cumsum().reshape(mask.shape) * mask
    above, below = runs[:-1], runs[1:]
    neighbours = (above, below), (above[:, 1:], below[:, :-1]), (above[:, :-1], below[:, 1:])
    first, second = np.hstack([np.array([a, b])[:, (a > 0) & (b > 0)] for a, b in neighbours])
    root = connected(runs.max() + 1, first, second)
    numbered: Array = np.unique(root, return_inverse=True)[1][runs]
    return numbered
