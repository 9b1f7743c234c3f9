"""Pooling along a sequence."""

from typing import Annotated

from core.i18n import N_, number
from core.project.layers.base import Shape
from core.project.layers.groups import SEQUENCES
from core.project.layers.pooling import Pooling
from core.settings import setting


class MaxPooling1D(Pooling, frozen=True, kw_only=True):
    help = N_(
        "Shortens a sequence by keeping the largest value of each few positions. "
        "The next layer then sees further with the same window."
    )
    group = SEQUENCES
    short_name = "MaxPool1D"
    needs_picture = False
    needs_sequence = True
    pool_size: Annotated[
        int, setting(N_("Pool size"), N_("How many positions become one."), low=1, high=64)
    ] = 2
    strides: Annotated[
        int,
        setting(
            N_("Strides"),
            N_("How many positions the window moves."),
            high=64,
            zero=N_("pool size"),
            advanced=True,
        ),
    ] = 0
    padding: Annotated[
        str,
        setting(
            N_("Padding"),
            N_("“same” keeps a last patch that is not full; “valid” drops it."),
            choices={"valid": N_("valid (shrinks)"), "same": N_("same (keeps size)")},
            advanced=True,
        ),
    ] = "valid"

    def summary(self) -> str:
        return number(self.pool_size)

    def output_shape(self, shape: Shape) -> Shape:
        return (*self.slide.places(shape[:1]), shape[-1])
