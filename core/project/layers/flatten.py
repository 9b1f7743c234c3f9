"""From a picture to a row."""

import math
from typing import ClassVar

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import PICTURES


class Flatten(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Lays a picture or a sequence out as one long row of numbers. "
        "Put it before the first Dense layer, so that each unit sees all of it."
    )
    group = PICTURES
    symbol = "flat"
    arithmetic = "copy"
    per_sample = True
    keras_defaults: ClassVar[Options] = {"data_format": "channels_last"}

    def output_shape(self, shape: Shape) -> Shape:
        return (math.prod(shape),)
