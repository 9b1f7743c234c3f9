"""NumPy's .npy and .npz files. An array of Python objects is a pickle, and is never opened."""

import math
import zipfile
from pathlib import Path
from tokenize import TokenError
from typing import IO, BinaryIO

import numpy as np

from core.arrays import Array
from core.data.tables.data_file import DAMAGE, first_bytes
from core.data.tables.grid import require_bytes
from core.data.tables.unread import zip_names
from core.i18n import _
from core.problems import unreadable

_MOST_ARRAYS = 100


def is_numpy(file: BinaryIO) -> bool:
    names = zip_names(file)
    is_npz = 0 < len(names) <= _MOST_ARRAYS and all(name.endswith(".npy") for name in names)
    return is_npz or first_bytes(file).startswith(np.lib.format.MAGIC_PREFIX)


def read_numpy(name: str, file: BinaryIO) -> dict[str, Array]:
    """Its arrays by their names. The one in a .npy file has none."""
    try:
        if not zip_names(file):
            return {"": _array(name, file)}
        with zipfile.ZipFile(file) as archive:
            require_bytes(name, sum(member.file_size for member in archive.filelist))
            arrays = {}
            for member in archive.namelist():
                with archive.open(member) as stored:
                    arrays[member.removesuffix(".npy")] = _array(name, stored)
            return arrays
    except (ValueError, SyntaxError, TokenError, RuntimeError, *DAMAGE) as error:
        raise unreadable(Path(name), _("It is damaged, or it was cut short.")) from error


def _array(name: str, file: IO[bytes]) -> Array:
    """The header comes first, since NumPy sets aside whatever memory it claims."""
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _is_fortran, dtype = read_header(file)
    if dtype.hasobject:
        cause = _("It holds Python objects, and opening those can run code. Save arrays of numbers only.")
        raise unreadable(Path(name), cause)
    if dtype.kind not in "biufU":
        cause = _("It holds values of the type {type}. Save arrays of numbers only.")
        raise unreadable(Path(name), cause.format(type=str(dtype)[:40]))
    require_bytes(name, math.prod(shape) * dtype.itemsize)
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)
