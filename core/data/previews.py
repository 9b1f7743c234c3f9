"""The first few pictures of a built-in set, without unpacking the rest."""

import math
import zipfile
from functools import cache

import numpy as np

import resources
from core.arrays import Array


@cache
def first_pictures(file: str, count: int) -> Array:
    with zipfile.ZipFile(resources.path("datasets", file)) as archive, archive.open("x_train.npy") as member:
        np.lib.format.read_magic(member)
        shape = np.lib.format.read_array_header_1_0(member)[0][1:]
        return np.frombuffer(member.read(count * math.prod(shape)), np.uint8).reshape(count, *shape)
