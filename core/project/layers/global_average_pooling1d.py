"""The mean along a whole sequence."""

from typing import ClassVar

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import SEQUENCES


class GlobalAveragePooling1D(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Turns a sequence into one row, by taking the mean of each channel. "
        "It says how much of a pattern there is, wherever that is."
    )
    group = SEQUENCES
    short_name = "GlobalAvg1D"
    symbol = "mean"
    needs_sequence = True
    per_sample = True
    keras_defaults: ClassVar[Options] = {"data_format": "channels_last"}

    def output_shape(self, shape: Shape) -> Shape:
        return shape[-1:]
