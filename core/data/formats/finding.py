"""Finding the data files in a folder or a zip, and those that lie beside a file."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from core.data.formats.names import is_data_name, split_of
from core.data.images.listing import folder_files, zip_files
from core.data.splits import TRAIN
from core.data.tables.data_file import DAMAGE, DataFile, in_zip, on_disk
from core.data.tables.unread import UNREAD_SUFFIXES, is_unread, zip_names
from core.i18n import _
from core.problems import Problem, reading, unreadable

# One of these is in every xlsx, xlsb and ods file, which are zips too.
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DOCUMENT = re.compile(
    r"(read.?me|leia.?me|licen[sc]e|index$|requirements|thumbs\.db|\.).*|.*(submission|description|metadata).*"
    r"|.*\.(md|pdf|names|info|ipynb|py|r|rmd|html?|docx?|pptx?|zip|ini)",
    re.I,
)
# Two classes take this many pictures. Fewer, beside a table, are only its figures.
_FEWEST_PICTURES = 6


def is_container(path: Path) -> bool:
    """Whether it is a folder, or a zip that is not a format of its own."""
    with suppress(OSError):
        if path.is_dir():
            return True
        with path.open("rb") as file:
            if is_unread(path.name, file):
                return False
            if names := zip_names(file):
                is_arrays = all(name.endswith(".npy") for name in names) and path.suffix.lower() != ".zip"
                return not (is_arrays or _WORKBOOK_MEMBERS & set(names))
    return path.suffix.lower() == ".zip"


def holds_tables(container: Path) -> bool:
    """Whether it has data files, and hardly any pictures. It stops at the first few of those."""
    has_data, others = False, 0
    with suppress(OSError):
        for name in _file_names(container):
            has_data = has_data or _holds_data(name)
            others += not (_holds_data(name) or _DOCUMENT.fullmatch(name))
            if others >= _FEWEST_PICTURES:
                return False
    return has_data


def _file_names(container: Path) -> Iterator[str]:
    if container.is_dir():
        for _parent, folders, files in os.walk(container):
            folders[:] = [name for name in folders if not name.startswith(".")]
            yield from files
    else:
        with container.open("rb") as file:
            yield from (Path(name).name for name in zip_names(file) if not name.endswith("/"))


def _holds_data(name: str) -> bool:
    is_data = is_data_name(name) or name.lower().endswith(UNREAD_SUFFIXES)
    return is_data and not _DOCUMENT.fullmatch(name.removesuffix(".zip"))


def files_in(container: Path) -> list[DataFile]:
    """Its data files, with the likeliest first."""
    if not container.is_dir():
        return _members(on_disk(container))
    with reading(container):
        paths = folder_files(container, [])
    found = {names: Path(path) for names, path in paths.items() if _holds_data(names[-1])}
    return _by_promise({names: on_disk(path) for names, path in found.items() if path.is_file()})


def _members(archive: DataFile) -> list[DataFile]:
    path = Path(archive.name)
    try:
        with reading(path), archive.opener() as file, zipfile.ZipFile(file) as opened:
            members = zip_files(path, opened)
    except (ValueError, *DAMAGE) as error:
        raise unreadable(path, _("It is not a folder or a zip, or it was cut short.")) from error
    found = {names: member for names, member in members.items() if _holds_data(names[-1])}
    return _by_promise({names: in_zip(names[-1], archive, member) for names, member in found.items()})


def _by_promise(files: dict[tuple[str, ...], DataFile]) -> list[DataFile]:
    """Each is named by its path, less the folders that all share: train/data.csv is not test/data.csv."""
    levels = zip(*(names[:-1] for names in files), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    named = [replace(file, name="/".join(names[shared:])) for names, file in files.items()]

    def promise(file: DataFile) -> tuple[bool, bool, bool, int]:
        is_training = split_of(file.name)[0] == TRAIN
        return is_data_name(file.name), is_training, not file.name.lower().endswith(".txt"), file.size

    return sorted(named, key=promise, reverse=True)


def unzipped(file: DataFile) -> DataFile:
    """The table in a file such as train.csv.zip."""
    if not file.name.lower().endswith(".zip"):
        return file
    with reading(Path(file.name)), file.opener() as stored:
        is_zip = bool(zip_names(stored))
    return next(iter(_members(file)), file) if is_zip else file


def files_beside(path: Path) -> Iterable[DataFile]:
    with suppress(OSError, Problem), os.scandir(path.parent) as entries:
        names = sorted(entry.name for entry in entries if is_data_name(entry.name) and entry.is_file())
        return [on_disk(path.with_name(name)) for name in names if not name.startswith(".")]
    return []


def path_to_predict(opened: Path, test_name: str) -> Path:
    """The test file that lies beside what was opened, or else the folder or the zip that holds it."""
    is_set = opened.is_dir() or (is_container(opened) and split_of(opened.name)[0] is None)
    beside = opened.parent / test_name
    return beside if not is_set and beside.is_file() else opened
