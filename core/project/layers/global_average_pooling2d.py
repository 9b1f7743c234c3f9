"""Pooling over the whole picture."""

from typing import ClassVar

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import PICTURES


class GlobalAveragePooling2D(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Turns each map into one number, its mean. "
        "It can take the place of Flatten, and leaves the next layer far fewer weights."
    )
    group = PICTURES
    needs_picture = True
    short_name = "GlobalAvg"
    symbol = "mean"
    arithmetic = "mean"
    per_sample = True
    keras_defaults: ClassVar[Options] = {"data_format": "channels_last"}

    def output_shape(self, shape: Shape) -> Shape:
        return shape[-1:]
