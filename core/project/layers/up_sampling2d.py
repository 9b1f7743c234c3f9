"""Enlarging a picture by repeating its pixels."""

from typing import Annotated, ClassVar

from core.i18n import N_, number
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import PICTURES
from core.settings import setting


class UpSampling2D(BaseLayer, frozen=True, kw_only=True):
    help = N_("Enlarges a picture by repeating each pixel. It is pooling’s opposite, and learns nothing.")
    short_name = "UpSampling"
    symbol = "up"
    group = PICTURES
    needs_picture = True
    per_sample = True
    keras_defaults: ClassVar[Options] = {"data_format": "channels_last", "interpolation": "nearest"}
    size: Annotated[
        int, setting(N_("Enlargement"), N_("How many times as high and as wide it gets."), low=1, high=8)
    ] = 2

    def summary(self) -> str:
        return f"×{number(self.size)}"

    def output_shape(self, shape: Shape) -> Shape:
        height, width, channels = shape
        return height * self.size, width * self.size, channels
