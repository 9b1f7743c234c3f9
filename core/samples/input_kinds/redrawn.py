"""Small grey pictures that an autoencoder draws again."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.arrays import Array
from core.data.handwriting.strokes import read_strokes
from core.data.sources.redrawn import RedrawnPictures
from core.project.examples import example
from core.project.project import Project
from core.project.suggestions import Suggestion
from core.samples.input_kinds.clothes import Clothes
from core.samples.input_kinds.digits import Digits
from core.samples.input_kinds.drawn import DrawnPictures
from core.samples.input_kinds.photos import Photos
from core.samples.suffixes import STROKES_SUFFIXES

if TYPE_CHECKING:
    from PIL.Image import Image


def redrawn_source(project: Project) -> RedrawnPictures:
    assert isinstance(project.source, RedrawnPictures)
    return project.source


def originals_kind(project: Project) -> DrawnPictures:
    """How the same pictures are drawn and read where the task is to name them."""
    return Digits() if redrawn_source(project).shows_digits else Clothes()


class PicturesToRedraw(Photos):
    # The target would have to move with its input.
    can_augment = False

    def suggest(self, project: Project) -> Suggestion:
        known = example("denoiser" if redrawn_source(project).noise else "digit-map").project
        return list(known.layers), known.training

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        if path.suffix.lower() not in (*STROKES_SUFFIXES, ".json"):
            return super().read(project, path)
        return [originals_kind(project).picture_of(drawing.strokes) for drawing in read_strokes(path)], []

    def detail(self, project: Project) -> int:
        return originals_kind(project).detail(project)

    def sample_of(self, project: Project, image: "Image") -> Array | None:
        from core.data.handwriting.to_redraw import digit_to_redraw

        if redrawn_source(project).shows_digits:
            return digit_to_redraw(image)
        return originals_kind(project).sample_of(project, image)
