"""Reading a folder or a zip of labelled pictures. Any thread may call this."""

import hashlib
import io
import math
import os
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from core.data.images.class_folders import Placed
from core.data.images.file_names import Names, readable
from core.data.images.image_set import (
    DEFAULT_SIZE,
    LARGEST_SIZE,
    MOST_BYTES,
    SMALLEST_PHOTO,
    SMALLEST_SIZE,
    ImageSet,
    Skipped,
)
from core.data.images.jpeg import as_stored
from core.data.images.label_tables import Opener
from core.data.images.labelling import find_labels, rare_classes
from core.data.images.listing import folder_files, zip_files
from core.data.images.pictures import NotAPicture, decode_picture
from core.data.images.pixels import fit_picture
from core.data.tables.spelling import category_key, tidy
from core.data.tables.table import MOST_CATEGORIES
from core.i18n import _, number
from core.problems import Problem, reading, unreadable

MOST_FILE_BYTES = 2**28
_BATCH = 16
_PHOTO_SIDES = (LARGEST_SIZE, 160, 128, SMALLEST_PHOTO)
# A few files tell whether a folder holds photos or small pictures.
_MOST_MEASURED = 5

Progress = Callable[[int, int], None]
# From an open file to a sample.
Preparer = Callable[[IO[bytes]], NDArray[np.uint8]]


def read_image_set(
    path: Path,
    size: int | None = DEFAULT_SIZE,
    colour: bool = True,
    progress: Progress = lambda done, total: None,
    white: float | None = None,
) -> ImageSet:
    """`progress(done, total)` is called on this thread after each file. To cancel, raise from it.

    With no `size`, photos keep as much detail as there is room for, and small pictures get the default.
    Give the `white` of the pictures that these are to join, if any.
    """
    if size is not None and not SMALLEST_SIZE <= size <= LARGEST_SIZE:
        cause = _("Choose a size from {least} to {most} pixels.").format(
            least=SMALLEST_SIZE, most=LARGEST_SIZE
        )
        raise Problem(_("Pictures cannot be resized to {size}×{size}.").format(size=size), cause)
    skipped: list[Skipped] = []
    with _opened(path, skipped) as (files, opener):
        labelling = find_labels(sorted(files), opener, skipped)
        side = size or _side_for_photos(labelling.placed, opener)
        shape = (side, side, 3 if colour else 1)
        _require_room(path, labelling.placed, shape)
        whites: set[float] = set()

        def prepare(file: IO[bytes]) -> NDArray[np.uint8]:
            picture = decode_picture(file, shape[0], white)
            if "white" in picture.info:
                whites.add(picture.info["white"])
            return as_stored(fit_picture(picture, shape))

        pixels, kept = _decode_all(labelling.placed, opener, shape, prepare, progress, skipped)
        if white is None:
            # One white for all, or a dark picture would come out as bright as a light one.
            white = max(whites, default=0)
            if len(whites) > 1:
                pixels, kept = _decode_all(kept, opener, shape, prepare, progress, skipped)
    _require_pictures(path, kept)
    rare, notes = rare_classes(kept)
    if rare:
        pixels = pixels[[file.label not in rare for file in kept]]
        kept = [file for file in kept if file.label not in rare]
    keys = {label: category_key(label) for label in dict.fromkeys(file.label for file in kept)}
    spellings = {key: tidy(label) for label, key in reversed(keys.items())}
    classes = {key: place for place, key in enumerate(sorted(spellings))}
    first: dict[bytes, int] = {}
    name = path.resolve().name
    return ImageSet(
        name=readable([name])[name],
        classes=tuple(spellings[key] for key in classes),
        pixels=pixels,
        labels=np.array([classes[keys[file.label]] for file in kept]),
        original=np.array(
            [first.setdefault(hashlib.sha256(p).digest(), row) for row, p in enumerate(pixels)]
        ),
        split=np.array([file.split for file in kept]),
        skipped=tuple(sorted(skipped, key=lambda file: file.path)),
        notes=(*labelling.notes, *notes),
        # Fractions up to 1 are the whole range of a file of floats.
        white=float(white) if white > 1 else 0,
    )


def read_samples(
    path: Path, shape: tuple[int, ...], prepare: Preparer
) -> tuple[NDArray[np.uint8], list[Placed], list[Skipped]]:
    """Every labelled picture, for a network that is already trained. No class is too small for that."""
    skipped: list[Skipped] = []
    with _opened(path, skipped) as (files, opener):
        placed = find_labels(sorted(files), opener, skipped).placed
        _require_room(path, placed, shape)
        pixels, kept = _decode_all(placed, opener, shape, prepare, lambda done, total: None, skipped)
    _require_pictures(path, kept)
    return pixels, kept, skipped


def _require_pictures(path: Path, kept: list[Placed]) -> None:
    if not kept:
        cause = _(
            "No pictures were found in its sub-folders. Give each class a folder with its pictures in it, "
            "name them like cat.1.jpg, or put a table of file names and labels beside them."
        )
        raise unreadable(path, cause)


def _side_for_photos(placed: list[Placed], opener: Opener) -> int:
    sides = []
    for file in placed[:: 1 + len(placed) // _MOST_MEASURED]:
        with suppress(NotAPicture, OSError), opener(file.names) as stream:
            sides.append(min(decode_picture(stream, LARGEST_SIZE).size))
    if not sides or np.median(sides) < SMALLEST_PHOTO:
        return DEFAULT_SIZE
    fitting = (side for side in _PHOTO_SIDES if len(placed) * side * side * 3 <= MOST_BYTES // 2)
    return next(fitting, DEFAULT_SIZE)


@contextmanager
def _opened(path: Path, skipped: list[Skipped]) -> Iterator[tuple[list[Names], Opener]]:
    if path.is_dir():
        with reading(path):
            files = folder_files(path, skipped)
        yield list(files), lambda names: _open_file(Path(files[names]))
        return
    with reading(path):
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise unreadable(path, _("It is not a folder or a zip, or it was cut short.")) from error
    with archive:
        members = zip_files(path, archive)
        if any(member.flag_bits & 1 for member in members.values()):
            raise unreadable(path, _("It is locked with a password. Unpack it, and open the folder."))
        yield list(members), lambda names: _open_member(archive, members[names])


def _open_file(path: Path) -> IO[bytes]:
    size = path.stat().st_size
    _require_small(size)
    # A pipe or a device has no size, and reading from it could wait for ever.
    return path.open("rb", buffering=min(size, 2**20) + 2) if size else io.BytesIO()


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    _require_small(member.file_size)
    try:
        with archive.open(member) as file:
            return io.BytesIO(file.read(member.file_size))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise NotAPicture(_("It could not be unpacked from the zip.")) from error


def _require_small(size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise NotAPicture(_("It is larger than {most} MB.").format(most=number(MOST_FILE_BYTES // 2**20)))


def _require_room(path: Path, placed: list[Placed], shape: tuple[int, ...]) -> None:
    classes = len({file.label for file in placed})
    if classes >= MOST_CATEGORIES:
        cause = _("It has {count} classes, and fewer than {most} would fit.")
        raise unreadable(path, cause.format(count=number(classes), most=number(MOST_CATEGORIES)))
    if len(placed) * math.prod(shape) > MOST_BYTES:
        cause = _(
            "It has {count} files. At {size}×{size}, {most} pictures would fit; "
            "all of them would fit at {smaller}×{smaller}."
        )
        smaller = math.isqrt(MOST_BYTES // (len(placed) * shape[2]))
        most = number(MOST_BYTES // math.prod(shape))
        raise unreadable(
            path, cause.format(count=number(len(placed)), size=shape[0], most=most, smaller=smaller)
        )


def _decode_all(
    placed: list[Placed],
    opener: Opener,
    shape: tuple[int, ...],
    prepare: Preparer,
    progress: Progress,
    skipped: list[Skipped],
) -> tuple[NDArray[np.uint8], list[Placed]]:
    def decode(file: Placed) -> NDArray[np.uint8] | str:
        try:
            with opener(file.names) as stream:
                return prepare(stream)
        except NotAPicture as error:
            return str(error)
        except OSError as error:
            return error.strerror or str(error)

    # Pillow lets go of Python's lock while it decodes and resizes. Small photos are done so fast that handing
    # them over one by one would show, so they go in batches.
    size = min(_BATCH, 1 + len(placed) // 100)
    batches = [placed[start : start + size] for start in range(0, len(placed), size)]
    stop, pool = threading.Event(), ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    pixels = np.empty((len(placed), *shape), np.uint8)
    kept: list[Placed] = []
    progress(0, len(placed))
    try:
        results = pool.map(lambda batch: [decode(file) for file in batch if not stop.is_set()], batches)
        for done, (file, result) in enumerate(zip(placed, chain.from_iterable(results), strict=True), 1):
            if isinstance(result, str):
                skipped.append(Skipped("/".join(file.names), result))
            else:
                pixels[len(kept)] = result
                kept.append(file)
            progress(done, len(placed))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    return pixels[: len(kept)], kept
