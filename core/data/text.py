"""The one place where users' bytes become text. Bytes that are not text raise UnicodeError."""

import io
import re
from collections.abc import Sequence
from typing import BinaryIO, TextIO

# What editors and spreadsheets save in: Unicode, Windows's code page and Excel's “CSV (MS-DOS)”.
IN_FILES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp850")
# Names that a zip does not mark as UTF-8: macOS writes them in UTF-8 and Windows, in Brazil, in cp850.
IN_ZIP_NAMES = ("utf-8", "cp850")
_SAMPLE_BYTES = 2**17
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")


def open_text(file: BinaryIO, encodings: Sequence[str] = IN_FILES) -> TextIO:
    """The text of a file that can seek, with every kind of line end turned into a newline."""
    import chardet

    # Allowed to say “ascii”, the library answers for most files without loading its statistics.
    found = chardet.detect(_sample(file), include_encodings=("ascii", *encodings))
    file.seek(0)
    return io.TextIOWrapper(file, found["encoding"] or "utf-8")


def decode(stored: bytes, encodings: Sequence[str] = IN_FILES) -> str:
    return open_text(io.BytesIO(stored), encodings).read()


def _sample(file: BinaryIO) -> bytes:
    """The different words round the first accent, since digits and repeats drown what the library goes by."""
    first = piece = file.read(_SAMPLE_BYTES)
    while piece and piece.isascii():
        piece = file.read(_SAMPLE_BYTES)
    piece = piece + file.read(16) if piece else first
    return b" ".join(dict.fromkeys(_WORD.findall(piece))) if b"\0" not in piece else piece
