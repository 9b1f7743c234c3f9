"""The .layerlab file: a zip of one JSON description and the arrays that it names. See docs/files.md."""

import dataclasses
import hashlib
import io
import logging
import math
import zipfile
import zlib
from collections.abc import Callable
from itertools import count, takewhile
from pathlib import Path
from tokenize import TokenError
from typing import Any, get_args

import msgspec
import numpy as np

from core.atomic_write import replacing
from core.data.shared import Shared
from core.files import photo_arrays
from core.files.migrations import version_1
from core.files.migrations.provenance import with_provenance
from core.files.stamps import require_unchanged, stamp_of
from core.files.work import Work
from core.i18n import _, number
from core.problems import Problem, reading, unreadable
from core.project.checks import blocking
from core.project.project import Project
from core.project.stages import stages
from core.runs.hand_in import HandIn
from core.runs.run import Run

SUFFIX = ".layerlab"
VERSION = 2
MOST_BYTES = 4 * 2**30
_MOST_DESCRIPTION_BYTES = 256 * 2**20
_DESCRIPTION = "project.json"
# Wraps the user's data, once that is decoded.
Share = Callable[[object], Shared[object]]
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    TokenError,
    SyntaxError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    AttributeError,
)


class _Header(msgspec.Struct):
    version: int


class _StoredWork(_Header):
    # What several projects hold, such as the user's table, stands here once and is named by its place.
    shared: list[msgspec.Raw]
    project: msgspec.Raw
    runs: msgspec.Raw
    current: int | None
    hand_in: HandIn = HandIn()


class _Packer:
    """Puts the arrays of some work into a zip, each different one once, and describes the rest as JSON."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names: dict[tuple[object, ...], str] = {}
        self.places: dict[Shared[object], int] = {}
        self.arrays: dict[str, np.ndarray] = {}
        # What the photos take once they are decoded.
        self.photo_bytes = 0

    def pack(self, work: Work) -> bytes:
        project, runs = self._encoded(work.project), self._encoded(work.runs)
        shared = [self._encoded(each.value) for each in self.places]
        current = work.runs.index(work.run) if work.run else None
        return msgspec.json.encode(_StoredWork(VERSION, shared, project, runs, current, work.hand_in))

    def _encoded(self, value: object) -> msgspec.Raw:
        return msgspec.Raw(msgspec.json.encode(value, enc_hook=self._reference))

    def _reference(self, value: Shared[object] | np.ndarray) -> int | str:
        if isinstance(value, Shared):
            return self.places.setdefault(value, len(self.places))
        key = (value.shape, value.dtype, hashlib.sha256(np.ascontiguousarray(value).data).digest())
        if key not in self._names and photo_arrays.is_photos(value):
            self._names[key] = f"{photo_arrays.FOLDER}{len(self._names)}"
            self.arrays[self._names[key]] = value
            self.photo_bytes += value.nbytes
            for name, contents in photo_arrays.members_of(value).items():
                self._archive.writestr(zipfile.ZipInfo(f"{self._names[key]}/{name}"), contents)
        elif key not in self._names:
            self._names[key] = f"arrays/{len(self._names)}.npy"
            self.arrays[self._names[key]] = value
            with self._archive.open(self._names[key], "w", force_zip64=True) as member:
                np.save(member, value, allow_pickle=False)
        return self._names[key]


class _Unpacker:
    """Each member is read once however often it is named, so the zip's size bounds the memory used."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._arrays: dict[str, np.ndarray] = {}
        self._photo_bytes = 0

    def member(self, name: str) -> bytes:
        with self._archive.open(name) as file:
            return file.read(self._archive.getinfo(name).file_size)

    def array(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            is_photos = name.startswith(photo_arrays.FOLDER)
            self._arrays[name] = self._photos(name) if is_photos else _array(self.member(name))
        return self._arrays[name]

    def _photos(self, folder: str) -> np.ndarray:
        names = (f"{folder}/{row}.jpg" for row in count())
        jpegs = [self.member(name) for name in takewhile(self._archive.NameToInfo.__contains__, names)]
        return photo_arrays.photos_from(
            jpegs, self.member(f"{folder}/{photo_arrays.REMAINDER}"), self._reserve
        )

    def _reserve(self, size: int) -> None:
        self._photo_bytes += size
        if self._photo_bytes > MOST_BYTES:
            raise zipfile.BadZipFile

    def add(self, array: np.ndarray) -> str:
        """Give a name to an array that a migration made."""
        name = f"made/{len(self._arrays)}"
        self._arrays[name] = array
        return name


def _decoded(
    description: bytes, array: Callable[[str], np.ndarray], share: Callable[[int, object], Shared[object]]
) -> Work:
    """`share` is given the place and the value of each thing that several projects hold."""
    stored = msgspec.json.decode(description, type=_StoredWork)
    shared: dict[tuple[int, object], Shared[object]] = {}

    def referred_to(kind: Any, reference: Any) -> object:
        if kind is np.ndarray:
            return array(reference)
        if (reference, kind) not in shared:
            value = msgspec.json.decode(
                stored.shared[reference], type=get_args(kind)[0], dec_hook=referred_to
            )
            shared[reference, kind] = share(reference, value)
        return shared[reference, kind]

    project = msgspec.json.decode(stored.project, type=Project, dec_hook=referred_to)
    runs = msgspec.json.decode(stored.runs, type=tuple[Run, ...], dec_hook=referred_to)
    return Work(project, runs, None if stored.current is None else runs[stored.current], stored.hand_in)


def save(path: Path, work: Work, expected: str | None = None) -> str:
    """Gives the new file's stamp. With `expected`, only a file that has that stamp is replaced."""
    headline = _("“{name}” could not be saved.").format(name=path.name)
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        packer = _Packer(archive)
        description = packer.pack(work)
        # On a long text, the usual level takes four times as long, to save a sixth.
        archive.writestr(_DESCRIPTION, description, zipfile.ZIP_DEFLATED, compresslevel=1)
        if _is_too_large(archive) or packer.photo_bytes > MOST_BYTES:
            raise Problem(headline, _("It is too large. Delete some runs under “Runs” and save again."))
        if fault := _why_it_would_not_open(description, packer):
            logging.getLogger(__name__).error("Work that would not open again: %s", fault)
            cause = _("It would not open again ({detail}). Undo your last changes, or delete that run.")
            raise Problem(headline, cause.format(detail=fault))
        if expected is not None:
            require_unchanged(path, expected)
    return stamp_of(archive)


def _why_it_would_not_open(description: bytes, packer: _Packer) -> str:
    """A file that the reader refuses must never take the place of one that it opens."""
    # The data is decoded, and then the original stands in for it, whose split and vocabulary are known.
    originals = list(packer.places)
    try:
        work = _decoded(description, packer.arrays.__getitem__, lambda place, _value: originals[place])
    except msgspec.ValidationError as error:
        return str(error)
    broken = next((run for run in work.runs if not _is_whole(run)), None)
    return _("run {number}").format(number=broken.number) if broken else ""


def _is_too_large(archive: zipfile.ZipFile) -> bool:
    size = sum(member.file_size for member in archive.filelist)
    return size > MOST_BYTES or archive.getinfo(_DESCRIPTION).file_size > _MOST_DESCRIPTION_BYTES


def load(path: Path, share: Share = Shared) -> Work:
    with reading(path), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(path, archive, share)
        except (ValueError, msgspec.DecodeError) as error:
            cause = _("Part of the project is not valid: {detail}").format(detail=error)
            raise unreadable(path, cause) from error
        except _DAMAGE as error:
            cause = _("It is not a LayerLab project, or it was damaged or cut short.")
            raise unreadable(path, cause) from error


def _read(path: Path, archive: zipfile.ZipFile, share: Share) -> Work:
    # Only these two methods unpack piece by piece, and so stop at the size that the zip declares.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in archive.filelist):
        raise zipfile.BadZipFile
    if _is_too_large(archive):
        cause = _("It would unpack to more than a project can hold, which is {size} GB.")
        raise unreadable(path, cause.format(size=number(MOST_BYTES // 2**30)))
    unpacker = _Unpacker(archive)
    description = unpacker.member(_DESCRIPTION)
    version = msgspec.json.decode(description, type=_Header).version
    if version > VERSION:
        raise unreadable(path, _("It was saved by a newer LayerLab. Update LayerLab to open it."))
    if version == 1:
        upgraded = version_1.upgraded_project(msgspec.json.decode(description), unpacker.array, unpacker.add)
        description = msgspec.json.encode(upgraded)
    work = _decoded(description, unpacker.array, lambda _place, value: share(value))
    if not all(map(_is_whole, work.runs)):
        raise unreadable(path, _("Its weights do not fit its network."))
    return dataclasses.replace(with_provenance(work) if version == 1 else work, stamp=stamp_of(archive))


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
        and scales == {run.project.source.input_shape[-1]}
        and checkpoint.preparation.derived == run.project.source.derived
        and checkpoint.step >= 0
        and not blocking(run.project, memory=math.inf)
    )
