"""An activation function with no layer before it."""

from core.i18n import N_, _
from core.project.activations import ACTIVATIONS
from core.project.layers.base import BaseLayer, Shape
from core.project.layers.fields import ActivationName


class Activation(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Applies an activation function as a step of its own. "
        "Use it when something, such as BatchNormalization, goes between a layer and its activation."
    )
    arithmetic = "copy"
    per_sample = True
    activation: ActivationName = "relu"

    def summary(self) -> str:
        return _(ACTIVATIONS[self.activation].label)

    def is_causal(self, shape: Shape) -> bool:
        return True
