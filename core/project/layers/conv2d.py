"""The convolution over pictures."""

from typing import Annotated, ClassVar

from core.i18n import N_, _, number
from core.project.activations import ACTIVATIONS
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.fields import L1, L2, ActivationName, Initializer, Padding, UseBias
from core.project.layers.groups import PICTURES
from core.project.layers.kernels import starting_weights, with_penalty
from core.project.layers.slide import Slide
from core.settings import setting

Filters = Annotated[
    int, setting(N_("Filters"), N_("How many patterns the layer looks for."), low=1, high=2048)
]
KernelSize = Annotated[
    int, setting(N_("Kernel size"), N_("The width and height of a filter, in pixels."), low=1, high=15)
]


class Conv2D(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Slides small learned filters over a picture to find edges, corners and curves. "
        "Each filter makes a map of where its pattern appears."
    )
    group = PICTURES
    needs_picture = True
    arithmetic = "weighted"
    per_sample = True
    keras_defaults: ClassVar[Options] = {
        "activation": "linear",
        "strides": 1,
        "padding": "valid",
        "use_bias": True,
        "kernel_initializer": "glorot_uniform",
        "data_format": "channels_last",
        "dilation_rate": 1,
        "groups": 1,
    }
    filters: Filters = 16
    kernel_size: KernelSize = 3
    activation: ActivationName = "relu"
    strides: Annotated[
        int, setting(N_("Strides"), N_("How many pixels the window moves."), low=1, high=8, advanced=True)
    ] = 1
    padding: Padding = "valid"
    use_bias: UseBias = True
    kernel_initializer: Initializer = "glorot_uniform"
    l1: L1 = 0.0
    l2: L2 = 0.0

    @property
    def slide(self) -> Slide:
        return Slide(self.kernel_size, self.strides, self.padding)

    def summary(self) -> str:
        size = f"{self.kernel_size}×{self.kernel_size}"
        return f"{number(self.filters)} · {size} · {_(ACTIVATIONS[self.activation].label)}"

    def output_shape(self, shape: Shape) -> Shape:
        return (*self.slide.places(shape), self.filters)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        kernel = (self.kernel_size, self.kernel_size, shape[-1], self.filters)
        return {"kernel": kernel} | ({"bias": (self.filters,)} if self.use_bias else {})

    def keras_options(self) -> Options:
        return with_penalty(super().keras_options())

    def seeded_options(self, seed: int) -> Options:
        return starting_weights(self.kernel_initializer, self.activation, seed)
