"""Telling the files of an earlier export from ones that the user has edited since.

One text file of each export, its keeper, has a line with the checksum of every side file. The record then
travels with the files, to a USB stick or another computer.
"""

import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from core.export.syntax import comment
from core.i18n import _
from core.problems import reading

LABEL = "layerlab-checksums:"
_RECORD = re.compile(LABEL.encode() + rb"((?: [0-9a-f]{8})*)")


def with_label(code: str) -> str:
    """Python or R code, with a place for the checksums at its end."""
    why = _("LayerLab uses these numbers to ask before it replaces an exported file that was edited.")
    return "\n".join([code, *comment(why), f"# {LABEL}", ""])


def _checksum(contents: bytes, is_keeper: bool) -> bytes:
    """A keeper's own leaves out the record that it goes into."""
    return b"%08x" % zlib.crc32(_RECORD.sub(LABEL.encode(), contents) if is_keeper else contents)


def recorded(keeper: Path, files: Mapping[Path, bytes], side_files: list[Path]) -> bytes:
    """The keeper's contents, with the checksums after its last label."""
    before, label, after = files[keeper].rpartition(LABEL.encode())
    checksums = [_checksum(files[path], path == keeper) for path in side_files]
    return before + b" ".join([label, *checksums]) + after


def edited(keeper: Path, files: Mapping[Path, bytes], side_files: list[Path]) -> list[Path]:
    """The side files on disk that are neither as an export left them, nor as they are about to be."""
    known = b" ".join(_RECORD.findall(_on_disk(keeper))).split()
    return [
        path
        for path in side_files
        if (found := _on_disk(path))
        and found != files[path]
        and _checksum(found, path == keeper) not in known
    ]


def _on_disk(path: Path) -> bytes:
    with reading(path):
        return path.read_bytes() if path.is_file() else b""
