"""Large photos are rounded to what JPEG holds as they come in, so that a project stores them compactly."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from core.data.images.image_set import SMALLEST_PHOTO

# The rounding steps for brightness and for colour. JPEG's usual ones suit the eye, and drop fine texture that
# a network uses. With steps no finer than these, a decoded photo nearly always encodes to itself again.
_STEPS = [[4] * 64, [6] * 64]


def to_jpeg(photo: NDArray[np.uint8]) -> bytes:
    file = io.BytesIO()
    picture = Image.fromarray(photo if photo.shape[2] == 3 else photo[..., 0])
    # Not `optimize`: with it, Pillow guesses the size beforehand, and fails on a very noisy picture.
    picture.save(file, "JPEG", qtables=_STEPS[: photo.shape[2]], subsampling=0)
    return file.getvalue()


def shape_of(stored: bytes) -> tuple[int, int, int]:
    """Without decoding it."""
    picture = JpegImageFile(io.BytesIO(stored))
    return picture.height, picture.width, len(picture.getbands())


def from_jpeg(stored: bytes) -> NDArray[np.uint8]:
    return np.atleast_3d(np.asarray(JpegImageFile(io.BytesIO(stored))))


def as_stored(picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Small pictures stay exactly as they are."""
    return from_jpeg(to_jpeg(picture)) if min(picture.shape[:2]) >= SMALLEST_PHOTO else picture
