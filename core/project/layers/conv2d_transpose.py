"""The convolution that runs backwards, from maps to a larger picture."""

from typing import Annotated, ClassVar

from core.i18n import N_, _, number
from core.project.activations import ACTIVATIONS
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.conv2d import Conv2D, Filters, KernelSize
from core.project.layers.fields import L1, L2, HiddenActivationName, Initializer, UseBias
from core.project.layers.groups import PICTURES
from core.project.layers.kernels import starting_weights, with_penalty
from core.settings import setting


class Conv2DTranspose(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "A convolution in reverse: each pixel stamps small learned patterns onto a larger picture. "
        "It enlarges and learns in one step."
    )
    short_name = "Conv2DT"
    group = PICTURES
    needs_picture = True
    per_sample = True
    keras_defaults: ClassVar[Options] = Conv2D.keras_defaults
    filters: Filters = 16
    kernel_size: KernelSize = 4
    activation: HiddenActivationName = "relu"
    strides: Annotated[
        int, setting(N_("Strides"), N_("How many times as high and as wide it gets."), low=1, high=8)
    ] = 2
    padding: Annotated[
        str,
        setting(
            N_("Padding"),
            N_("“valid” keeps the rim where the patterns stick out; “same” cuts it off."),
            choices={"same": "same", "valid": "valid"},
            advanced=True,
        ),
    ] = "same"
    use_bias: UseBias = True
    kernel_initializer: Initializer = "glorot_uniform"
    l1: L1 = 0.0
    l2: L2 = 0.0

    def summary(self) -> str:
        return f"{number(self.filters)} · ×{number(self.strides)} · {_(ACTIVATIONS[self.activation].label)}"

    def output_shape(self, shape: Shape) -> Shape:
        rim = max(0, self.kernel_size - self.strides) if self.padding == "valid" else 0
        return shape[0] * self.strides + rim, shape[1] * self.strides + rim, self.filters

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        kernel = (self.kernel_size, self.kernel_size, self.filters, shape[-1])
        return {"kernel": kernel} | ({"bias": (self.filters,)} if self.use_bias else {})

    def keras_options(self) -> Options:
        return with_penalty(super().keras_options())

    def seeded_options(self, seed: int) -> Options:
        return starting_weights(self.kernel_initializer, self.activation, seed)
