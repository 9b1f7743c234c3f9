"""Keeps the checkpoints of older runs on disk, behind arrays that read like any others."""

import mmap
import sys
import tempfile
from typing import IO
from weakref import WeakSet

import numpy as np
from msgspec.structs import replace

from core.runs.checkpoint import Checkpoint

# Many checkpoints share a file, because each mapping holds one of the process's few file handles.
_FILE_BYTES = 64 * 2**20


class CheckpointCache:
    """Its files have no name, and vanish with their last array or with the process. One thread at a time."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._mapped: mmap.mmap | bytes = b""
        self._mappings: WeakSet[mmap.mmap] = WeakSet()

    def put(self, checkpoint: Checkpoint) -> Checkpoint:
        self._release_pages()
        return replace(
            checkpoint,
            variables={name: self._stored(array) for name, array in checkpoint.variables.items()},
            slots={name: self._stored(array) for name, array in checkpoint.slots.items()},
            progress={name: self._stored(array) for name, array in checkpoint.progress.items()},
        )

    def _stored(self, array: np.ndarray) -> np.ndarray:
        if self._file is None or self._file.tell() + array.nbytes > len(self._mapped):
            self.close()
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            self._file.truncate(max(_FILE_BYTES, array.nbytes))
            self._mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
            self._mappings.add(self._mapped)
            self._file.seek(0)
        start = self._file.tell()
        self._file.write(array.tobytes())
        self._file.flush()
        return np.ndarray(array.shape, array.dtype, self._mapped, start)

    def _release_pages(self) -> None:
        """Every save reads all the checkpoints, which would bring them back into memory for good."""
        if sys.platform != "win32":
            for mapping in self._mappings:
                mapping.madvise(mmap.MADV_DONTNEED)

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None
