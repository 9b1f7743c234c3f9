"""Which files a folder or a zip holds, and the class and part that their paths give them."""

import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.data.images.file_names import Names, member_names, readable
from core.data.images.image_set import Skipped
from core.data.tables.spelling import name_words
from core.i18n import _, number
from core.problems import unreadable

MOST_FILES = 200_000

_CLUTTER = re.compile(r"\..*|__MACOSX|thumbs\.db|desktop\.ini|icon[\r\n]", re.I)
# In the order of `ImageSet.split`.
_SPLITS = ("train(ing)?|treino|treinamento", "val(id)?|validation|validacao", "test(s|ing|es?)?")


@dataclass(frozen=True)
class Placed:
    names: Names
    label: str
    split: int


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


def _split_named(name: str) -> int | None:
    words = name_words(name)
    return next(
        (split for split, known in enumerate(_SPLITS) if any(re.fullmatch(known, w) for w in words)), None
    )


def _splits_in(folders: set[Names], depth: int) -> dict[str, int]:
    """The folders at this depth that name parts. A lone “train” is a class, beside “car” and “boat”."""
    names = {folder[depth] for folder in folders if len(folder) > depth}
    splits = {name: split for name in names if (split := _split_named(name)) is not None}
    return splits if 0 in splits.values() and len(set(splits.values())) > 1 else {}


def _wrapping(folders: set[Names]) -> int:
    """How many folders wrap the classes, as in a zip of a folder. A read-me beside a wrapper is no bar."""
    depth = 0
    while any(len(folder) > depth + 1 for folder in folders):
        if len({folder[depth] for folder in folders if len(folder) > depth}) > 1:
            break
        depth += 1
    return depth


def place(files: list[Names]) -> Iterator[Placed]:
    """Read class/, train/class/ and class/train/ alike. A file outside every class has an empty label."""
    folders = {names[:-1] for names in files}
    depth = _wrapping(folders)
    outer, inner = _splits_in(folders, depth), _splits_in(folders, depth + 1)
    # Some sets wrap each part once more, as in train/train/cat.
    class_depth = {
        name: depth + max(1, _wrapping({f[depth:] for f in folders if f[depth : depth + 1] == (name,)}))
        for name in outer
    }
    for names in files:
        first, second = (*names[depth:-1], "", "")[:2]
        if not outer:
            yield Placed(names, first, inner.get(second, 0))
        elif first in outer:
            yield Placed(names, (*names[class_depth[first] : -1], "")[0], outer[first])
        else:
            yield Placed(names, "", 0)
