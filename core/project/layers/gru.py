"""The gated recurrent unit."""

from typing import ClassVar

from core.i18n import N_
from core.project.layers.base import Options, Shape
from core.project.layers.recurrent import Recurrent


class GRU(Recurrent, frozen=True, kw_only=True):
    help = N_(
        "Reads a sequence one position at a time. "
        "Two gates choose how much of its state to keep and how much to use, so it remembers for longer."
    )
    symbol = "gru"
    cell = "gru_cell"
    # The update gate, the reset gate and the candidate.
    sums = 3
    keras_defaults: ClassVar[Options] = Recurrent.keras_defaults | {
        "recurrent_activation": "sigmoid",
        "reset_after": True,
    }

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        # One row of biases goes with the input, and one with the state.
        return super().weight_shapes(shape) | {"gru_cell/bias": (2, self.sums * self.units)}
