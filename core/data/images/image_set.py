"""The pictures of an image folder, resized and ready to keep in a project."""

from typing import Annotated

import msgspec
import numpy as np

# The side of a resized picture, in pixels.
SMALLEST_SIZE, DEFAULT_SIZE, LARGEST_SIZE = 8, 64, 224
# From this side up, pictures count as photos: they suit the pretrained network, and are stored as JPEG.
SMALLEST_PHOTO = 96
# Of all the resized pictures.
MOST_BYTES = 2**30
# The value that became 255 in pictures of more than 8 bits. 0 stands for the top of each file's range.
White = Annotated[float, msgspec.Meta(ge=0)]


class Skipped(msgspec.Struct, frozen=True):
    path: str
    reason: str


class ImageSet(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    name: str
    classes: tuple[str, ...]
    # uint8: pictures × height × width × 1 or 3.
    pixels: np.ndarray
    labels: np.ndarray
    # For each picture, the row of the first one that is identical to it (its own row if none is).
    original: np.ndarray
    # The part that the folder names for each picture: 0 none or train/, 1 validation/, 2 test/.
    split: np.ndarray
    skipped: tuple[Skipped, ...] = ()
    # How the classes were found, and what was left out, as whole sentences.
    notes: tuple[str, ...] = ()
    white: White = 0

    def __post_init__(self) -> None:
        pixels = self.pixels
        if pixels.dtype != np.uint8 or pixels.ndim != 4 or pixels.shape[3] not in (1, 3) or not pixels.size:
            raise ValueError("pixels")
        for name, end in (("labels", len(self.classes)), ("original", len(pixels)), ("split", 3)):
            values = getattr(self, name)
            if values.dtype.kind != "i" or values.shape != (len(pixels),):
                raise ValueError(name)
            if values.min() < 0 or values.max() >= end:
                raise ValueError(name)
        if (self.original[self.original] != self.original).any():
            raise ValueError("original")
