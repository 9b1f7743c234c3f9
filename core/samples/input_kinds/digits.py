"""Handwritten digits: drawn with a pen, or found on a page."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.arrays import Array
from core.data.handwriting import digits
from core.data.handwriting.strokes import read_strokes
from core.project.project import Project
from core.samples.input_kinds.greys import SmallGreys
from core.samples.suffixes import STROKES_SUFFIXES

if TYPE_CHECKING:
    from PIL.Image import Image


class Digits(SmallGreys):
    takes_strokes = True

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        if path.suffix.lower() not in (*STROKES_SUFFIXES, ".json"):
            return super().read(project, path)
        return [picture if picture.any() else None for picture in digits.pictures_of(read_strokes(path))], []

    def detail(self, project: Project) -> int:
        return digits.PAGE_DETAIL

    def sample_of(self, project: Project, image: "Image") -> Array | None:
        """None for a blank page."""
        prepared = digits.from_picture(image)
        return prepared.picture if prepared else None
