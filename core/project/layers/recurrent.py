"""What the recurrent layers share: they read one position after another, and carry a state along."""

from typing import Annotated, ClassVar

from core.i18n import N_, _, number
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import SEQUENCES
from core.settings import setting


class Recurrent(BaseLayer, frozen=True, kw_only=True):
    # Keras's name for the part that takes one step, and holds the weights.
    cell: ClassVar[str]
    # How many weighted sums each unit makes in a step. Their weights lie side by side.
    sums: ClassVar[int]
    group = SEQUENCES
    needs_sequence = True
    per_sample = True
    keras_defaults: ClassVar[Options] = {"return_sequences": False, "activation": "tanh", "use_bias": True}
    units: Annotated[int, setting(N_("Units"), N_("How many numbers the state holds."), low=1, high=2048)] = (
        64
    )
    return_sequences: Annotated[
        bool,
        setting(
            N_("Return sequences"),
            N_("Hands on the state at every position. Without it, only the last state goes on."),
        ),
    ] = False

    def summary(self) -> str:
        return f"{number(self.units)} · {_('every state') if self.return_sequences else _('last state')}"

    def is_causal(self, shape: Shape) -> bool:
        return self.return_sequences

    def scratch_values(self, shape: Shape) -> int:
        return shape[0] * self.sums * self.units

    def output_shape(self, shape: Shape) -> Shape:
        return (shape[0], self.units) if self.return_sequences else (self.units,)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        width = self.sums * self.units
        return {
            f"{self.cell}/kernel": (shape[-1], width),
            f"{self.cell}/recurrent_kernel": (self.units, width),
            f"{self.cell}/bias": (width,),
        }
