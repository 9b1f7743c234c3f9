"""A drawn outline as Fashion-MNIST shows a garment: filled in, and as large as the picture."""

import numpy as np

from core.arrays import Array

_CLOTH = 170
_INKED = 100


def filled(picture: Array) -> Array:
    """Cloth wherever there is ink on all four sides, so an outline need not be closed."""
    is_ink = picture > _INKED
    is_inside = np.ones_like(is_ink)
    for axis in (0, 1):
        is_inside &= np.logical_or.accumulate(is_ink, axis)
        is_inside &= np.flip(np.logical_or.accumulate(np.flip(is_ink, axis), axis), axis)
    return np.where(is_inside, _CLOTH, np.minimum(picture, _CLOTH)).astype(np.uint8)


def enlarged(picture: Array) -> Array:
    """With its longer side from edge to edge."""
    from PIL import Image

    image = Image.fromarray(picture[..., 0])
    left, top, right, bottom = image.getbbox() or (0, 0, *image.size)
    side = max(right - left, bottom - top)
    x, y = (left + right - side) // 2, (top + bottom - side) // 2
    square = image.crop((x, y, x + side, y + side))
    return np.asarray(square.resize(image.size, Image.Resampling.BILINEAR))[..., None]
