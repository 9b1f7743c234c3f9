"""A file of data, whether it lies on the disk, in a zip, or compressed on its own."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO

from core.data.tables.grid import MOST_BYTES, require_bytes
from core.i18n import _, number
from core.problems import reading, unreadable

# What an archive raises when it is cut short or damaged.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, gzip.BadGzipFile, EOFError, NotImplementedError)
_COMPRESSED: dict[bytes, Callable[[BinaryIO], io.BufferedIOBase]] = {
    rb"\x1f\x8b\x08": lambda file: gzip.GzipFile(fileobj=file),
    rb"BZh\d1AY": bz2.BZ2File,
    rb"\xfd7zXZ": lzma.LZMAFile,
}
_PIECE = 2**20


@dataclass(frozen=True)
class DataFile:
    name: str
    # As it is stored.
    size: int
    opener: Callable[[], BinaryIO]

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Its bytes, unpacked, in a file that can seek."""
        require_bytes(self.name, self.size)
        with reading(Path(self.name)), self.opener() as file:
            start = first_bytes(file)
            unpack = next((each for mark, each in _COMPRESSED.items() if re.match(mark, start)), None)
            yield _in_memory(self.name, partial(unpack, file)) if unpack else file


def on_disk(path: Path) -> DataFile:
    with reading(path):
        return DataFile(path.name, path.stat().st_size, lambda: path.open("rb"))


def in_zip(name: str, archive: DataFile, member: zipfile.ZipInfo) -> DataFile:
    def opener() -> BinaryIO:
        if member.flag_bits & 1:
            cause = _("It is locked with a password. Unpack it, and open the folder.")
            raise unreadable(Path(archive.name), cause)
        with archive.opener() as file, zipfile.ZipFile(file) as opened:
            return _in_memory(name, partial(opened.open, member))

    return DataFile(name, member.file_size, opener)


def first_bytes(file: BinaryIO, count: int = 512) -> bytes:
    start = file.read(count)
    file.seek(0)
    return start


def _in_memory(name: str, opener: Callable[[], IO[bytes] | io.BufferedIOBase]) -> BinaryIO:
    unpacked = io.BytesIO()
    try:
        with opener() as packed:
            while piece := packed.read(_PIECE):
                if unpacked.tell() + len(piece) > MOST_BYTES:
                    cause = _("It unpacks to more than {most} MB. Keep fewer rows or columns.")
                    raise unreadable(Path(name), cause.format(most=number(MOST_BYTES // 2**20)))
                unpacked.write(piece)
    except DAMAGE as error:
        raise unreadable(Path(name), _("It is damaged, or it was cut short.")) from error
    unpacked.seek(0)
    return unpacked
