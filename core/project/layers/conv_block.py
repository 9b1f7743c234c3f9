"""The usual step of a network for pictures: convolution, normalization, activation and pooling."""

from typing import Annotated

from core.i18n import N_, _, number
from core.project.activations import ACTIVATIONS
from core.project.layers.average_pooling2d import AveragePooling2D
from core.project.layers.base import BaseLayer, Route, Shape
from core.project.layers.block import Block, Normalized, activated
from core.project.layers.conv2d import Conv2D, Filters, KernelSize
from core.project.layers.fields import L2, HiddenActivationName, Initializer, Padding
from core.project.layers.groups import PICTURES
from core.project.layers.max_pooling2d import MaxPooling2D
from core.settings import setting

_POOLING: dict[str, list[BaseLayer]] = {"max": [MaxPooling2D()], "average": [AveragePooling2D()], "none": []}


class ConvBlock(Block, frozen=True, kw_only=True):
    help = N_(
        "A convolution, batch normalization, an activation and pooling on one card. "
        "Most networks for pictures repeat this step, with more filters each time."
    )
    group = PICTURES
    needs_picture = True
    filters: Filters = 16
    kernel_size: KernelSize = 3
    activation: HiddenActivationName = "relu"
    batch_normalization: Normalized = True
    pooling: Annotated[
        str,
        setting(
            N_("Pooling"),
            N_("Halves the width and height, by keeping the largest or the mean of each 2×2 patch."),
            choices={"max": N_("largest"), "average": N_("mean"), "none": N_("off")},
            advanced=True,
        ),
    ] = "max"
    padding: Padding = "same"
    kernel_initializer: Initializer = "glorot_uniform"
    l2: L2 = 0.0

    def summary(self) -> str:
        size = f"{self.kernel_size}×{self.kernel_size}"
        return f"{number(self.filters)} · {size} · {_(ACTIVATIONS[self.activation].label)}"

    def routes(self, shape: Shape) -> dict[Route, list[BaseLayer]]:
        convolution = Conv2D(
            filters=self.filters,
            kernel_size=self.kernel_size,
            padding=self.padding,
            # BatchNormalization would take a bias away again, and has its own.
            use_bias=not self.batch_normalization,
            kernel_initializer=self.kernel_initializer,
            l2=self.l2,
        )
        return {
            "main": activated(convolution, self.activation, self.batch_normalization) + _POOLING[self.pooling]
        }
