"""Which files a folder or a zip holds."""

import os
import re
import zipfile
from pathlib import Path

from core.data.images.file_names import Names, member_names, readable
from core.data.images.image_set import Skipped
from core.data.images.pictures import has_picture_suffix
from core.i18n import _, number
from core.problems import reading, unreadable

MOST_FILES = 200_000

_CLUTTER = re.compile(r"\..*|__MACOSX|thumbs\.db|desktop\.ini|icon[\r\n]", re.I)


def folder_files(folder: Path, skipped: list[Skipped]) -> dict[Names, str]:
    """Each file's names from the folder down, and its path. Folders that refuse are added to `skipped`."""
    found: dict[Names, str] = {}
    seen = set()
    refusals: dict[Names, str] = {}

    def refused(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise error
        refusals[Path(error.filename).relative_to(folder).parts] = error.strerror or str(error)

    for parent, folders, files in os.walk(folder, onerror=refused, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:  # A link that leads back up.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _CLUTTER.fullmatch(name))
        above = Path(parent).relative_to(folder).parts
        found.update({(*above, f): parent + os.sep + f for f in files if not _CLUTTER.fullmatch(f)})
        _require_few(folder, len(found) + len(seen))
    shown = readable(name for names in (*found, *refusals) for name in names)
    skipped.extend(Skipped("/".join(shown[name] for name in names), why) for names, why in refusals.items())
    return {tuple(shown[name] for name in names): path for names, path in found.items()}


def pictures_in_folder(folder: Path) -> list[Path]:
    """At any depth, in the order of their names."""
    with reading(folder):
        files = folder_files(folder, [])
    pictures = [Path(files[names]) for names in sorted(files) if has_picture_suffix(names[-1])]
    if not pictures:
        raise unreadable(folder, _("There are no pictures in it."))
    return pictures


def zip_files(path: Path, archive: zipfile.ZipFile) -> dict[Names, zipfile.ZipInfo]:
    _require_few(path, len(archive.filelist))
    paths = {
        member: re.split(r"[/\\]+", name)
        for member, name in zip(archive.filelist, member_names(archive.filelist), strict=True)
        if not name.endswith(("/", "\\"))
    }
    named = {tuple(name for name in names if name not in ("", ".")): m for m, names in paths.items()}
    return {names: m for names, m in named.items() if names and not any(map(_CLUTTER.fullmatch, names))}


def _require_few(path: Path, count: int) -> None:
    if count > MOST_FILES:
        cause = _("It holds more than {most} files. Choose the folder that has just the pictures.")
        raise unreadable(path, cause.format(most=number(MOST_FILES)))
