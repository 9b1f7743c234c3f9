"""The largest value along a whole sequence."""

from typing import ClassVar

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import SEQUENCES


class GlobalMaxPooling1D(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Turns a sequence into one row, by keeping the largest value of each channel. "
        "It says whether a pattern appears, wherever that is."
    )
    group = SEQUENCES
    short_name = "GlobalMax1D"
    symbol = "max"
    needs_sequence = True
    per_sample = True
    keras_defaults: ClassVar[Options] = {"data_format": "channels_last"}

    def output_shape(self, shape: Shape) -> Shape:
        return shape[-1:]
