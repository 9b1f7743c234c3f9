"""From a picture or a file to the raw inputs of a project's network. The window and `predict` share it."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Array
from core.data.handwriting import digits
from core.data.handwriting.strokes import read_strokes
from core.i18n import _
from core.problems import unreadable
from core.project.project import Project

if TYPE_CHECKING:
    from PIL.Image import Image

MODEL_SUFFIXES = (".keras", ".h5", ".hdf5", ".json")
STROKES_SUFFIXES = (".jsonl", ".ndjson")
PICTURE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".webp",
    ".heic",
    ".heif",
)
# Enough pixels to find a thin pen line in a photo of a whole page.
_DIGIT_DETAIL = 1024


def open_for(project: Project, path: Path) -> "Image":
    from core.data.images.pictures import open_picture

    source = project.source
    return open_picture(
        path, _DIGIT_DETAIL if source.is_digits or len(source.shape) < 3 else max(source.shape[:2])
    )


def picture_input(project: Project, image: "Image") -> Array | None:
    """None if a digit was expected and the page is blank."""
    from core.data.images.pictures import fit_picture

    source = project.source
    if source.is_digits:
        prepared = digits.from_picture(image)
        return prepared.picture if prepared else None
    pixels = fit_picture(image, source.shape)
    # The built-in pictures are light on black, and a shop's photos are the other way round.
    on_white = (
        source.has_official_test and np.median([pixels[[0, -1]].ravel(), pixels[:, [0, -1]].ravel()]) > 127
    )
    return 255 - pixels if on_white else pixels


def samples_in(project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
    """Each sample in the file (None where there is nothing to read), and notes for the user."""
    source, suffix = project.source, path.suffix.lower()
    if source.kind != "pictures":
        if suffix in (*PICTURE_SUFFIXES, *STROKES_SUFFIXES):
            raise unreadable(path, _("This network reads rows of a table, not pictures or drawings."))
        from core.samples.new_rows import encode_table

        _table, inputs, notes = encode_table(project, path)
        return list(inputs), notes
    if suffix not in (*STROKES_SUFFIXES, ".json"):
        return [picture_input(project, open_for(project, path))], []
    if not source.is_digits:
        raise unreadable(path, _("This network was not trained on digits, so it cannot read drawings."))
    return [picture if picture.any() else None for picture in digits.pictures_of(read_strokes(path))], []
