"""The formats that LayerLab does not read, so that a refusal can say what a file is."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from core.data.tables.data_file import DAMAGE, first_bytes
from core.i18n import N_, _
from core.problems import unreadable

_SAVE = N_("This is a file in the {format} format, which LayerLab does not read. Save its table as CSV.")
_UNPACK = N_("This is an archive in the {format} format. Unpack it and open the folder, or make a zip of it.")
_COPY = N_("This is a document in the {format} format. Copy its table into a spreadsheet, and open that.")
_PAGE = N_("This is a web page, not data. On the site, use the button that downloads the raw file.")
_POINTER = N_("This is only a {format} pointer to the data. On the site, download the file itself.")
_PICKLE = N_("This is a Python pickle, and opening one can run code. Save the data as CSV or with np.savez.")


class _Unread(NamedTuple):
    name: str
    advice: str
    suffixes: tuple[str, ...]
    # How its bytes start. One without a mark of its own is known by its suffix.
    start: bytes = b""
    # For a format that is a zip: a member that it always has.
    member: str = ""


_FORMATS = (
    _Unread("Parquet", _SAVE, (".parquet",), rb"PAR1\x15"),
    _Unread("Feather", _SAVE, (".feather", ".arrow"), rb"ARROW1\0|FEA1\0"),
    _Unread("SPSS", _SAVE, (".sav", ".zsav"), rb"\$FL[23]"),
    _Unread("Stata", _SAVE, (".dta",), rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0"),
    _Unread("SAS", _SAVE, (".sas7bdat", ".xpt"), rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}"),
    _Unread("RData", _SAVE, (".rdata", ".rda", ".rds"), rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]"),
    _Unread("MATLAB", _SAVE, (".mat",), rb"MATLAB \d\.\d MAT-file|# Created by Octave"),
    _Unread("SQLite", _SAVE, (".sqlite", ".sqlite3", ".db"), rb"SQLite format 3\0"),
    _Unread("Access", _SAVE, (".mdb", ".accdb"), rb"\0\x01\0\0Standard (Jet|ACE)"),
    _Unread("dBase", _SAVE, (".dbf", ".dbc")),
    _Unread("HDF5", _SAVE, (".h5", ".hdf5"), rb"\x89HDF\r\n"),
    _Unread("NetCDF", _SAVE, (".nc",), rb"CDF[\x01\x02\x05]"),
    _Unread("Numbers", _SAVE, (".numbers",), member="Index/Document.iwa"),
    _Unread("PyTorch", _PICKLE, (".pt", ".pth")),
    _Unread("pickle", _PICKLE, (".pkl", ".pickle", ".joblib"), rb"\x80[\x02-\x05][\x95\](}c]"),
    _Unread("RAR", _UNPACK, (".rar",), rb"Rar!\x1a\x07"),
    _Unread("7z", _UNPACK, (".7z",), rb"7z\xbc\xaf\x27\x1c"),
    _Unread("tar", _UNPACK, (".tar", ".tgz"), rb"(?s).{257}ustar[\0 ]"),
    _Unread("PDF", _COPY, (), rb"%PDF-\d"),
    _Unread("Word", _COPY, (), rb"\{\\rtf", "word/document.xml"),
    _Unread("Word", _COPY, (".doc",)),
    _Unread("PowerPoint", _COPY, (), member="ppt/presentation.xml"),
    _Unread("Jupyter", _COPY, (), rb'\{\s*"(cells"\s*:\s*\[\s*\{\s*"(cell_type|attachments)|nbformat)"'),
    _Unread("HTML", _PAGE, (), rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)"),
    _Unread("XML", _SAVE, (), rb"(\xef\xbb\xbf)?\s*<\?xml"),
    _Unread("Git LFS", _POINTER, (), rb"version \S+git-lfs"),
)
# Of the files in a folder or a zip, these hold data, though it cannot be read.
UNREAD_SUFFIXES = tuple(suffix for each in _FORMATS if each.advice != _COPY for suffix in each.suffixes)


def zip_names(file: BinaryIO) -> list[str]:
    """Its members, if it is a zip."""
    names: list[str] = []
    if first_bytes(file, 2) == b"PK":
        with suppress(ValueError, *DAMAGE), zipfile.ZipFile(file) as archive:
            names = archive.namelist()
        file.seek(0)
    return names


def is_unread(name: str, file: BinaryIO) -> bool:
    return _format_of(name, file) is not None


def require_known_format(name: str, file: BinaryIO) -> None:
    if found := _format_of(name, file):
        raise unreadable(Path(name), _(found.advice).format(format=found.name))


def _format_of(name: str, file: BinaryIO) -> _Unread | None:
    start, members = first_bytes(file), zip_names(file)
    for each in _FORMATS:
        if (each.start and re.match(each.start, start)) or (each.member and each.member in members):
            return each
    # Text is worth a try under any name.
    is_binary = b"\0" in start
    return next((each for each in _FORMATS if is_binary and name.lower().endswith(each.suffixes)), None)
