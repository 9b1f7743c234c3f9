"""What the two pooling layers share."""

from typing import Annotated, ClassVar, Self

from msgspec.structs import replace

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.fields import Padding
from core.project.layers.groups import PICTURES
from core.project.layers.slide import Slide
from core.settings import setting


class Pooling(BaseLayer, frozen=True, kw_only=True):
    group = PICTURES
    needs_picture = True
    symbol = "pool"
    per_sample = True
    keras_defaults: ClassVar[Options] = {"strides": None, "padding": "valid", "data_format": "channels_last"}
    pool_size: Annotated[
        int, setting(N_("Pool size"), N_("The width and height of each patch, in pixels."), low=1, high=8)
    ] = 2
    strides: Annotated[
        int,
        setting(
            N_("Strides"),
            N_("How many pixels the window moves."),
            high=8,
            zero=N_("pool size"),
            advanced=True,
        ),
    ] = 0
    padding: Padding = "valid"

    @property
    def slide(self) -> Slide:
        return Slide(self.pool_size, self.strides or self.pool_size, self.padding)

    def summary(self) -> str:
        return f"{self.pool_size}×{self.pool_size}"

    def output_shape(self, shape: Shape) -> Shape:
        return (*self.slide.places(shape), shape[-1])

    def keras_options(self) -> Options:
        return super().keras_options() | {"strides": self.strides or None}

    def simplified(self) -> Self:
        return replace(self, strides=0) if self.strides == self.pool_size else self
