"""From a row to a picture."""

import math
from typing import Annotated

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import PICTURES
from core.settings import setting

LARGEST_SIDE = 256
_SIDE = N_("Of the picture, in pixels. The numbers that are left over make more channels.")


class Reshape(BaseLayer, frozen=True, kw_only=True):
    help = N_("Folds a row of numbers into a picture. It is the opposite of Flatten, and learns nothing.")
    group = PICTURES
    symbol = "reshape"
    per_sample = True
    height: Annotated[int, setting(N_("Height"), _SIDE, low=1, high=LARGEST_SIDE)] = 28
    width: Annotated[int, setting(N_("Width"), _SIDE, low=1, high=LARGEST_SIDE)] = 28

    def output_shape(self, shape: Shape) -> Shape:
        """With no channels, if the numbers do not fill whole pictures."""
        channels, left_over = divmod(math.prod(shape), self.height * self.width)
        return self.height, self.width, 0 if left_over else channels

    def keras_options(self) -> Options:
        return {"target_shape": (self.height, self.width, -1)}
