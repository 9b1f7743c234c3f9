"""Fashion-MNIST's garments: photographed in a shop, or drawn as an outline."""

from typing import TYPE_CHECKING

from core.arrays import Array
from core.data.handwriting.digits import ALL_STEPS, SIDE, Prepared, Steps
from core.data.handwriting.pen import Strokes
from core.data.handwriting.silhouettes import enlarged, filled
from core.i18n import N_
from core.project.project import Project
from core.samples.input_kinds.drawn import DrawnPictures

if TYPE_CHECKING:
    from PIL.Image import Image


class Clothes(DrawnPictures):
    invitation = N_("Draw the outline of a garment or a shoe here")

    def from_strokes(
        self,
        strokes: Strokes,
        steps: Steps = ALL_STEPS,
        canvas: float | None = None,
        pen: float | None = None,
    ) -> Prepared | None:
        outline = super().from_strokes(strokes, steps, canvas, pen)
        if outline is None:
            return None
        picture = filled(outline.picture)
        if steps == ALL_STEPS:
            picture = enlarged(picture)
        return Prepared(picture, (*outline.stages[:3], picture[..., 0]))

    def picture_of(self, strokes: Strokes) -> Array | None:
        prepared = self.from_strokes(strokes)
        return prepared.picture if prepared else None

    def detail(self, project: Project) -> int:
        return SIDE

    def from_picture(self, image: "Image", steps: Steps = ALL_STEPS) -> Prepared | None:
        """A shop's photo is cropped and centred already."""
        from core.data.images.pixels import fit_picture, light_on_black

        fitted = fit_picture(image, (SIDE, SIDE, 1))
        picture, raw = light_on_black(fitted), fitted[..., 0]
        return Prepared(picture, (raw, raw, raw, picture[..., 0]))
