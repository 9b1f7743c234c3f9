"""Small grey pictures, light on black."""

from typing import ClassVar

from core.export.inputs.pictures import PicturesWriter
from core.export.syntax import Lines, Uses, comment
from core.i18n import _


class GreysWriter(PicturesWriter):
    reads = "greys"
    uses: ClassVar[Uses] = {"core.data.images.pixels": ["fit_picture", "light_on_black", "upright_picture"]}

    def _min_max(self) -> Lines:
        return self.language.pick(
            python=["scale = layers.Rescaling(1 / 255)"], r=["scaling <- layer_rescaling(scale = 1 / 255)"]
        )

    def read(self) -> Lines:
        why = _("The training pictures are light on black, so one on white is inverted.")
        return [*super().read(), *comment(why), "x = light_on_black(x)"]
