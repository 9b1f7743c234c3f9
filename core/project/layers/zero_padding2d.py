"""A border of zeros round a picture."""

from typing import Annotated, ClassVar

from core.i18n import N_, number
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import PICTURES
from core.settings import setting


class ZeroPadding2D(BaseLayer, frozen=True, kw_only=True):
    help = N_("Adds a border of zeros, so that the next layer’s filters reach the edges of the picture.")
    short_name = "Padding"
    symbol = "pad"
    group = PICTURES
    needs_picture = True
    per_sample = True
    keras_defaults: ClassVar[Options] = {"data_format": "channels_last"}
    padding: Annotated[
        int, setting(N_("Border"), N_("How many pixels are added on each side."), low=1, high=32)
    ] = 1

    def summary(self) -> str:
        return f"+{number(self.padding)}"

    def output_shape(self, shape: Shape) -> Shape:
        height, width, channels = shape
        return height + 2 * self.padding, width + 2 * self.padding, channels
