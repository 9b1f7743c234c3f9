"""The pictures of an image folder, resized and ready to keep in a project."""

import msgspec
import numpy as np


class Skipped(msgspec.Struct, frozen=True):
    path: str
    reason: str


class Album(msgspec.Struct, frozen=True, kw_only=True, eq=False, tag=True):
    name: str
    classes: tuple[str, ...]
    # uint8: pictures × height × width × 1 or 3.
    pixels: np.ndarray
    labels: np.ndarray
    # For each picture, the row of the first one that is identical to it (its own row if none is).
    original: np.ndarray
    # The part that the folder names for each picture: 0 none or train/, 1 validation/, 2 test/.
    part: np.ndarray
    skipped: tuple[Skipped, ...] = ()
