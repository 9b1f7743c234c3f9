"""IDX, the format that MNIST was published in: a type, the sizes, and then the numbers."""

import math
from pathlib import Path
from typing import BinaryIO

import numpy as np

from core.arrays import Array
from core.data.tables.data_file import first_bytes
from core.i18n import _
from core.problems import unreadable

_TYPES = {0x08: ">u1", 0x09: ">i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_MOST_DIMENSIONS = 4


def is_idx(file: BinaryIO) -> bool:
    start = first_bytes(file, 4)
    return (
        len(start) == 4 and start[:2] == b"\0\0" and start[2] in _TYPES and 0 < start[3] <= _MOST_DIMENSIONS
    )


def read_idx(name: str, file: BinaryIO) -> Array:
    stored = file.read()
    dtype, dimensions = np.dtype(_TYPES[stored[2]]), stored[3]
    shape = [int.from_bytes(stored[4 * place : 4 * place + 4]) for place in range(1, dimensions + 1)]
    start = 4 + 4 * dimensions
    if len(stored) < start + math.prod(shape) * dtype.itemsize or not all(shape):
        raise unreadable(Path(name), _("It is damaged, or it was cut short."))
    return np.frombuffer(stored, dtype, math.prod(shape), start).reshape(shape)
