"""Telling whether a project file still holds what it held when it was read or written.

A stamp comes from the checksums in the zip's directory, so it costs the same for any size of project. File
times would not do: a USB stick keeps them to two seconds, and copying or synchronising a folder changes them.
"""

import hashlib
import zipfile
from pathlib import Path

from core.i18n import _
from core.problems import Problem

# It matches no file that exists.
NO_FILE = ""


class ChangedElsewhere(Problem):
    def __init__(self, path: Path) -> None:
        headline = _("“{name}” has been changed elsewhere.").format(name=path.name)
        super().__init__(headline, _("Another window or program saved it. Replacing it loses those changes."))


def stamp_of(archive: zipfile.ZipFile) -> str:
    members = [(member.filename, member.file_size, member.CRC) for member in archive.filelist]
    return hashlib.sha256(ascii(members).encode()).hexdigest()


def stamp_at(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            return stamp_of(archive)
    except FileNotFoundError:
        return NO_FILE
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return "unreadable"


def require_unchanged(path: Path, stamp: str) -> None:
    """A file that was deleted meanwhile has nothing to lose."""
    if stamp_at(path) not in (stamp, NO_FILE):
        raise ChangedElsewhere(path)
