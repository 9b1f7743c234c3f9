"""What the kinds of picture that can be drawn on the pad have in common."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from core.arrays import Array
from core.data.handwriting import digits
from core.data.handwriting.digits import ALL_STEPS, Prepared, Steps
from core.data.handwriting.pen import Strokes
from core.data.handwriting.strokes import read_strokes
from core.project.project import Project
from core.samples.input_kinds.greys import SmallGreys
from core.samples.suffixes import STROKES_SUFFIXES

if TYPE_CHECKING:
    from PIL.Image import Image


class DrawnPictures(SmallGreys):
    takes_strokes = True
    # What the empty pad says, in English.
    invitation: ClassVar[str]
    # Whether small marks away from the rest are part of the drawing, like the dots of ÷, or slips of the pen.
    keeps_dots: ClassVar[bool] = False

    def from_strokes(
        self,
        strokes: Strokes,
        steps: Steps = ALL_STEPS,
        canvas: float | None = None,
        pen: float | None = None,
    ) -> Prepared | None:
        """None for an empty pad. `canvas` and `pen` are widths in the units of the strokes."""
        return digits.from_strokes(strokes, steps, canvas, pen, self.keeps_dots)

    def picture_of(self, strokes: Strokes) -> Array | None:
        """The picture alone, after every step."""
        picture = digits.picture_of(strokes, keeps_dots=self.keeps_dots)
        return picture if picture.any() else None

    def from_picture(self, image: "Image", steps: Steps = ALL_STEPS) -> Prepared | None:
        """None for a blank page."""
        return digits.from_picture(image, steps)

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        if path.suffix.lower() not in (*STROKES_SUFFIXES, ".json"):
            return super().read(project, path)
        return [self.picture_of(drawing.strokes) for drawing in read_strokes(path)], []

    def detail(self, project: Project) -> int:
        return digits.PAGE_DETAIL

    def sample_of(self, project: Project, image: "Image") -> Array | None:
        prepared = self.from_picture(image)
        return prepared.picture if prepared else None
