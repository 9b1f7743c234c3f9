"""The .layerlab file: a zip of one JSON description and the arrays that it names. See docs/files.md."""

import io
import math
import zipfile
import zlib
from pathlib import Path

import msgspec
import numpy as np

from core.checks import blocking
from core.i18n import _, number
from core.network import stages
from core.problems import reading, unreadable
from core.project import Project
from core.runs import Run
from core.saving import replacing

SUFFIX = ".layerlab"
VERSION = 1
MOST_BYTES = 4 * 2**30
_MOST_DESCRIPTION_BYTES = 256 * 2**20
_DESCRIPTION = "project.json"


class _Header(msgspec.Struct):
    version: int


class _Contents(_Header):
    project: Project
    run: Run | None


def save(path: Path, project: Project, run: Run | None) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:

        def store(array: np.ndarray) -> str:
            name = f"arrays/{len(archive.filelist)}.npy"
            with archive.open(name, "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
            return name

        description = msgspec.json.encode(_Contents(VERSION, project, run), enc_hook=store)
        archive.writestr(_DESCRIPTION, description, zipfile.ZIP_DEFLATED)


def load(path: Path) -> tuple[Project, Run | None]:
    with reading(path), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                contents = _read(path, archive)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError) as error:
            cause = _("It is not a LayerLab project, or it was damaged or cut short.")
            raise unreadable(path, cause) from error
        except (ValueError, msgspec.DecodeError) as error:
            cause = _("Part of the project is not valid: {detail}").format(detail=error)
            raise unreadable(path, cause) from error
    return contents.project, contents.run


def _read(path: Path, archive: zipfile.ZipFile) -> _Contents:
    size = sum(member.file_size for member in archive.filelist)
    if size > MOST_BYTES or archive.getinfo(_DESCRIPTION).file_size > _MOST_DESCRIPTION_BYTES:
        cause = _("It would unpack to {size} MB, which is more than a project can hold.")
        raise unreadable(path, cause.format(size=number(size // 2**20)))
    description = archive.read(_DESCRIPTION)
    if msgspec.json.decode(description, type=_Header).version > VERSION:
        raise unreadable(path, _("It was saved by a newer LayerLab. Update LayerLab to open it."))
    # Each array can be named once, so that the size checked above bounds the memory used.
    members = {member.filename: member for member in archive.filelist}
    contents = msgspec.json.decode(
        description, type=_Contents, dec_hook=lambda _type, name: _array(archive.read(members.pop(name)))
    )
    if contents.run and not _is_whole(contents.run):
        raise unreadable(path, _("Its weights do not fit its network."))
    return contents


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
