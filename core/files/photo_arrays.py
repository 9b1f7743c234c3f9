"""An array of large photos in a project file: a JPEG for each, and whatever else it takes to be exact."""

import weakref
import zlib
from collections.abc import Callable, Sequence

import numpy as np

from core.data.images.image_set import SMALLEST_PHOTO

FOLDER = "photos/"
REMAINDER = "remainder"
# By the id of their array, for as long as that lives. A recovery copy saves the same photos again and again.
_encoded: dict[int, dict[str, bytes]] = {}


def is_photos(array: np.ndarray) -> bool:
    is_pictures = array.dtype == np.uint8 and array.ndim == 4 and array.shape[3] in (1, 3)
    return is_pictures and len(array) > 0 and min(array.shape[1:3]) >= SMALLEST_PHOTO


def members_of(photos: np.ndarray) -> dict[str, bytes]:
    """By their names inside the array's folder."""
    from core.data.images.jpeg import from_jpeg, to_jpeg

    if id(photos) not in _encoded:
        jpegs, pieces, compressor = [to_jpeg(photo) for photo in photos], [], zlib.compressobj()
        for photo, stored in zip(photos, jpegs, strict=True):
            pieces.append(compressor.compress((photo - from_jpeg(stored)).tobytes()))
        _remember(photos, jpegs, b"".join([*pieces, compressor.flush()]))
    return _encoded[id(photos)]


def _remember(photos: np.ndarray, jpegs: Sequence[bytes], remainder: bytes) -> None:
    _encoded[id(photos)] = {f"{row}.jpg": stored for row, stored in enumerate(jpegs)} | {REMAINDER: remainder}
    weakref.finalize(photos, _encoded.pop, id(photos), None)


def photos_from(jpegs: Sequence[bytes], remainder: bytes, reserve: Callable[[int], None]) -> np.ndarray:
    """`reserve` is told how many bytes they take before any is decoded, and may raise."""
    from core.data.images.jpeg import from_jpeg, shape_of

    (shape,) = set(map(shape_of, jpegs))
    size = len(jpegs) * shape[0] * shape[1] * shape[2]
    reserve(size)
    differences = np.frombuffer(zlib.decompressobj().decompress(remainder, size), np.uint8)
    photos = differences.reshape(len(jpegs), *shape).copy()
    for photo, stored in zip(photos, jpegs, strict=True):
        photo += from_jpeg(stored)
    _remember(photos, jpegs, remainder)
    return photos
