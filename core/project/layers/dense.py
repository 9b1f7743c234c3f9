"""The fully connected layer."""

from typing import Annotated, ClassVar

from core.i18n import N_, _, number
from core.project.activations import ACTIVATIONS
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.fields import L1, L2, ActivationName, Initializer, UseBias
from core.project.layers.kernels import starting_weights, with_penalty
from core.settings import setting


class Dense(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Every unit adds up all of its inputs, each times a learned weight. "
        "Use it on tables and points, and to make the final decision."
    )
    arithmetic = "weighted"
    per_sample = True
    keras_defaults: ClassVar[Options] = {
        "activation": "linear",
        "use_bias": True,
        "kernel_initializer": "glorot_uniform",
    }
    units: Annotated[int, setting(N_("Units"), N_("How many neurons the layer has."), low=1, high=65536)] = 32
    activation: ActivationName = "relu"
    use_bias: UseBias = True
    kernel_initializer: Initializer = "glorot_uniform"
    l1: L1 = 0.0
    l2: L2 = 0.0

    def summary(self) -> str:
        return f"{number(self.units)} · {_(ACTIVATIONS[self.activation].label)}"

    def is_causal(self, shape: Shape) -> bool:
        return True

    def output_shape(self, shape: Shape) -> Shape:
        return (*shape[:-1], self.units)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"kernel": (shape[-1], self.units)} | ({"bias": (self.units,)} if self.use_bias else {})

    def keras_options(self) -> Options:
        return with_penalty(super().keras_options())

    def seeded_options(self, seed: int) -> Options:
        return starting_weights(self.kernel_initializer, self.activation, seed)
