"""Reading a model file in a process of its own, because one wrong byte can make HDF5 hang or crash."""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

from core import i18n
from core.files.keras.model_file import HDF5, ZIP, ModelFile, Refused, read_model_file

# Many times what a whole file takes on a slow computer.
SECONDS = 20
_BYTES_A_SECOND = 5_000_000
_START = f"import sys; sys.path.insert(0, sys.argv[1]); from {__name__} import serve; serve()"


def read_apart(file: BinaryIO) -> ModelFile:
    """`file` must be unread. It raises what `read_model_file` raises."""
    # A bundle has no Python of its own to start, and JSON never reaches HDF5.
    if getattr(sys, "frozen", False) or not _holds_hdf5(file):
        return read_model_file(file)
    # -P keeps any Python files in the working folder from being imported.
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[3]), i18n.language()]
    seconds = SECONDS + os.fstat(file.fileno()).st_size / _BYTES_A_SECOND
    try:
        done = subprocess.run(command, stdin=file, capture_output=True, timeout=seconds, check=True)
    except subprocess.SubprocessError as error:
        raise ValueError("HDF5") from error
    # `serve` pickled this. No byte of the file is ever unpickled.
    answer: ModelFile | Exception = pickle.loads(done.stdout)
    if isinstance(answer, Exception):
        raise answer
    return answer


def _holds_hdf5(file: BinaryIO) -> bool:
    start = os.read(file.fileno(), 4)
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    return start.startswith((HDF5, ZIP))


def serve() -> None:
    """Read the file on standard input, and put the answer on standard output."""
    i18n.set_language(sys.argv[2])
    try:
        answer: ModelFile | Exception = read_model_file(sys.stdin.buffer)
    except Refused as refusal:
        answer = refusal
    pickle.dump(answer, sys.stdout.buffer)
