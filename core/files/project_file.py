"""The .layerlab file: a zip of one JSON description and the arrays that it names. See docs/files.md."""

import io
import math
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError

import msgspec
import numpy as np
from msgspec.structs import replace

from core.atomic_write import replacing
from core.data.images.image_set import ImageSet
from core.data.tables.table import Table
from core.i18n import _, number
from core.problems import Problem, reading, unreadable
from core.project.checks import blocking
from core.project.project import Project
from core.project.stages import stages
from core.runs.run import Run

SUFFIX = ".layerlab"
VERSION = 1
MOST_BYTES = 4 * 2**30
_MOST_DESCRIPTION_BYTES = 256 * 2**20
_DESCRIPTION = "project.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    TokenError,
    SyntaxError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
)


class _Header(msgspec.Struct):
    version: int


class _StoredRun(msgspec.Struct):
    run: Run
    imported: int | None


class _StoredWork(_Header):
    """Runs share the user's data, so it is stored once in `data` and named by its place there."""

    data: list[Table | ImageSet]
    project: Project
    imported: int | None
    runs: list[_StoredRun]
    current: int | None


@dataclass(frozen=True)
class Work:
    """All that a project file holds."""

    project: Project
    runs: tuple[Run, ...] = ()
    # The run on screen, which is one of `runs`.
    run: Run | None = None


def _stored(work: Work) -> _StoredWork:
    projects = [work.project, *(run.project for run in work.runs)]
    data = list(dict.fromkeys(project.imported for project in projects if project.imported))
    own, *places = (data.index(project.imported) if project.imported else None for project in projects)
    runs = [replace(run, project=replace(run.project, imported=None)) for run in work.runs]
    current = work.runs.index(work.run) if work.run else None
    return _StoredWork(
        VERSION, data, replace(work.project, imported=None), own, list(map(_StoredRun, runs, places)), current
    )


def _restored(contents: _StoredWork) -> Work:
    def whole(project: Project, place: int | None) -> Project:
        if place is None and project.data.source == "imported":
            raise ValueError("imported")
        return replace(project, imported=None if place is None else contents.data[place])

    runs = tuple(replace(each.run, project=whole(each.run.project, each.imported)) for each in contents.runs)
    current = None if contents.current is None else runs[contents.current]
    return Work(whole(contents.project, contents.imported), runs, current)


def save(path: Path, work: Work) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:

        def store(array: np.ndarray) -> str:
            name = f"arrays/{len(archive.filelist)}.npy"
            with archive.open(name, "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
            return name

        description = msgspec.json.encode(_stored(work), enc_hook=store)
        archive.writestr(_DESCRIPTION, description, zipfile.ZIP_DEFLATED)
        if _is_too_large(archive):
            headline = _("“{name}” could not be saved.").format(name=path.name)
            raise Problem(headline, _("It is too large. Delete some runs under “Runs” and save again."))


def _is_too_large(archive: zipfile.ZipFile) -> bool:
    size = sum(member.file_size for member in archive.filelist)
    return size > MOST_BYTES or archive.getinfo(_DESCRIPTION).file_size > _MOST_DESCRIPTION_BYTES


def load(path: Path) -> Work:
    with reading(path), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(path, archive)
        except (ValueError, msgspec.DecodeError) as error:
            cause = _("Part of the project is not valid: {detail}").format(detail=error)
            raise unreadable(path, cause) from error
        except _DAMAGE as error:
            cause = _("It is not a LayerLab project, or it was damaged or cut short.")
            raise unreadable(path, cause) from error


def _read(path: Path, archive: zipfile.ZipFile) -> Work:
    # Only these two methods unpack piece by piece, and so stop at the size that the zip declares.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in archive.filelist):
        raise zipfile.BadZipFile
    if _is_too_large(archive):
        cause = _("It would unpack to more than a project can hold, which is {size} GB.")
        raise unreadable(path, cause.format(size=number(MOST_BYTES // 2**30)))
    members = {member.filename: member for member in archive.filelist}

    def take(name: str) -> bytes:
        """Each member can be named once, so the size checked above bounds the memory used."""
        member = members.pop(name)
        with archive.open(member) as file:
            return file.read(member.file_size)

    description = take(_DESCRIPTION)
    if msgspec.json.decode(description, type=_Header).version > VERSION:
        raise unreadable(path, _("It was saved by a newer LayerLab. Update LayerLab to open it."))
    work = _restored(
        msgspec.json.decode(description, type=_StoredWork, dec_hook=lambda _t, n: _array(take(n)))
    )
    if not all(map(_is_whole, work.runs)):
        raise unreadable(path, _("Its weights do not fit its network."))
    return work


def _array(stored: bytes) -> np.ndarray:
    """A view of the stored bytes: `np.load` would first allocate whatever size the header claims."""
    file = io.BytesIO(stored)
    np.lib.format.read_magic(file)
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.kind not in "fiu":
        raise ValueError(dtype)
    values = np.frombuffer(stored, dtype, math.prod(shape), file.tell())
    return values.reshape(shape, order="F" if fortran_order else "C")


def _is_whole(run: Run) -> bool:
    checkpoint = run.checkpoint
    if run.active or checkpoint is None:
        return not run.active
    wanted = {name: shape for stage in stages(run.project) for name, shape in stage.variable_shapes.items()}
    stored = {name: array.shape for name, array in checkpoint.variables.items()}
    scales = {len(checkpoint.preparation.offset), len(checkpoint.preparation.factor)}
    return (
        wanted.items() <= stored.items()
        and scales == {run.project.source.shape[-1]}
        and checkpoint.step >= 0
        and not blocking(run.project, memory=math.inf)
    )
