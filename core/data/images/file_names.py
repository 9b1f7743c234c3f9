"""The names in a zip or a folder as their owner typed them, whatever bytes stand for them."""

import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Sequence

from core.data.text import IN_ZIP_NAMES, decode

Names = tuple[str, ...]

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
# A folder gets names that are not UTF-8 from an old disk, or from a zip that was unpacked byte for byte.
_IN_FOLDER_NAMES = ("cp1252", "cp850")
# How Python stands in for bytes that are not text.
_SURROGATE = re.compile("[\ud800-\udfff]")


def readable(names: Iterable[str]) -> dict[str, str]:
    """For each name from the operating system, text that can be shown and saved."""
    shown = {name: name for name in names}
    odd = {name: os.fsencode(name) for name in shown if _SURROGATE.search(name)}
    decoded = _decoded(odd.values(), _IN_FOLDER_NAMES)
    return shown | {name: decoded[stored] for name, stored in odd.items()}


def member_names(members: Sequence[zipfile.ZipInfo]) -> list[str]:
    """Each member's path. `ZipInfo.filename` will not do: what it holds depends on the version of Python."""
    marked = [_marked_name(member) for member in members]
    unmarked = [_stored_name(member) for member, name in zip(members, marked, strict=True) if not name]
    decoded = _decoded(unmarked, IN_ZIP_NAMES)
    return [name or decoded[_stored_name(member)] for member, name in zip(members, marked, strict=True)]


def _decoded(stored: Iterable[bytes], encodings: Sequence[str]) -> dict[bytes, str]:
    """All are decoded together, since one short name says little about its encoding."""
    names = {name: name.decode("ascii", "replace") for name in stored}
    accented = [name for name in names if not name.isascii()]
    if accented:
        # No name has two slashes running, once any that it has are made single.
        text = decode(b" // ".join(re.sub(b"/+", b"/", name) for name in accented), encodings)
        names.update(zip(accented, text.split(" // "), strict=True))
    return names


def _stored_name(member: zipfile.ZipInfo) -> bytes:
    return member.orig_filename.encode("cp437")


def _marked_name(member: zipfile.ZipInfo) -> str | None:
    """The name, if the zip gives it in UTF-8: by a flag, or in the extra field that WinRAR adds."""
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        # A program that renames a member may leave the field behind, and then the checksum differs.
        current = struct.pack("<BL", 1, zlib.crc32(_stored_name(member)))
        if kind == _UNICODE_PATH_FIELD and field.startswith(current):
            return field.removeprefix(current).decode(errors="replace")
    return None
