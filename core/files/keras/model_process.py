"""Reading a model file in a process of its own, because one wrong byte can make HDF5 hang or crash."""

import os
import pickle
import subprocess
import sys
from typing import BinaryIO

from core import i18n
from core.files.keras.model_file import HDF5, ZIP, ModelFile, Refused, read_model_file
from core.paths import own_command

# Many times what a whole file takes on a slow computer.
SECONDS = 20
_BYTES_A_SECOND = 5_000_000
_READY = b"."


def read_apart(file: BinaryIO) -> ModelFile:
    """`file` must be unread. It raises what `read_model_file` raises."""
    # JSON never reaches HDF5.
    if not _holds_hdf5(file):
        return read_model_file(file)
    command = [*own_command(), "--read-model", i18n.language()]
    seconds = SECONDS + os.fstat(file.fileno()).st_size / _BYTES_A_SECOND
    with subprocess.Popen(
        command, bufsize=0, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout
        # The clock starts once it is ready: a slow start, as from a USB stick, is no fault of the file's.
        process.stdout.read(len(_READY))
        try:
            pickled = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired as error:
            raise ValueError("HDF5 hung") from error
        finally:
            process.kill()
    if process.returncode:
        raise ValueError("HDF5 failed")
    # `serve` pickled this. No byte of the file is ever unpickled.
    answer: ModelFile | Exception = pickle.loads(pickled)
    if isinstance(answer, Exception):
        raise answer
    return answer


def _holds_hdf5(file: BinaryIO) -> bool:
    start = os.read(file.fileno(), 4)
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    return start.startswith((HDF5, ZIP))


def serve(language: str) -> int:
    """Read the file on standard input, and put the answer on standard output. main.py calls this."""
    i18n.set_language(language)
    sys.stdout.buffer.write(_READY)
    sys.stdout.flush()
    try:
        answer: ModelFile | Exception = read_model_file(sys.stdin.buffer)
    except Refused as refusal:
        answer = refusal
    except Exception:
        # Left uncaught, it would open an error box in the Windows app.
        return 1
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.flush()
    return 0
