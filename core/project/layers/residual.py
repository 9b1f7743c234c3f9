"""A few layers whose input is added to their output: Dense layers on a row, convolutions on a picture."""

from typing import Annotated

from core.i18n import N_, _, ngettext, number
from core.project.activations import ACTIVATIONS
from core.project.layers.base import BaseLayer, Route, Shape
from core.project.layers.block import Block, Normalized, activated, activation_layers
from core.project.layers.conv2d import Conv2D
from core.project.layers.dense import Dense
from core.project.layers.fields import L2, HiddenActivationName, Initializer, UseBias
from core.project.layers.groups import TRAINING_AIDS
from core.settings import setting


class Residual(Block, frozen=True, kw_only=True):
    help = N_(
        "A few layers, and a skip that adds their input to their output. "
        "The gradient flows back along the skip, so even a very deep network can learn."
    )
    group = TRAINING_AIDS
    has_skip = True
    units: Annotated[
        int,
        setting(
            N_("Width"),
            N_("The units of each layer or, on a picture, its filters."),
            high=2048,
            zero=N_("as input"),
        ),
    ] = 0
    depth: Annotated[
        int, setting(N_("Layers"), N_("How many layers the skip jumps over."), low=1, high=4)
    ] = 2
    activation: HiddenActivationName = "relu"
    batch_normalization: Normalized = False
    skip: Annotated[
        str,
        setting(
            N_("Skip"),
            N_(
                "A projection is a linear layer on the skip, which gives the input the shape of the output. "
                "It can share the block’s batch normalization."
            ),
            choices={
                "identity": N_("unchanged"),
                "projection": N_("projection"),
                "normalized": N_("normalized projection"),
            },
            advanced=True,
        ),
    ] = "identity"
    last_activation: Annotated[
        str,
        setting(
            N_("Last activation"),
            N_("Where the last layer’s activation goes. ResNet has it after the sum."),
            choices={"after": N_("after the sum"), "before": N_("before the sum"), "none": N_("off")},
            advanced=True,
        ),
    ] = "after"
    kernel_size: Annotated[
        int,
        setting(
            N_("Kernel size"),
            N_("On a picture: the width and height of a filter."),
            low=1,
            high=15,
            advanced=True,
        ),
    ] = 3
    strides: Annotated[
        int,
        setting(
            N_("Strides"),
            N_("On a picture: how many pixels the first window moves."),
            low=1,
            high=8,
            advanced=True,
        ),
    ] = 1
    use_bias: UseBias = True
    kernel_initializer: Initializer = "glorot_uniform"
    l2: L2 = 0.0

    def summary(self) -> str:
        layers = ngettext("{count} layer", "{count} layers", self.depth).format(count=self.depth)
        size = f"{self.depth} × {number(self.units)}" if self.units else layers
        return f"{size} · {_(ACTIVATIONS[self.activation].label)}"

    def routes(self, shape: Shape) -> dict[Route, list[BaseLayer]]:
        main: list[BaseLayer] = []
        for place in range(1, self.depth + 1):
            layer = self._weighted(shape, self.kernel_size, self.strides if place == 1 else 1)
            is_activated = place < self.depth or self.last_activation == "before"
            main += activated(layer, self.activation if is_activated else "linear", self.batch_normalization)
        normalized = self.skip == "normalized" and self.batch_normalization
        projection = activated(self._weighted(shape, 1, self.strides), "linear", normalized)
        return {
            "main": main,
            "skip": [] if self.skip == "identity" else projection,
            "after": activation_layers(self.activation) if self.last_activation == "after" else [],
        }

    def _weighted(self, shape: Shape, kernel_size: int, strides: int) -> BaseLayer:
        width, start = self.units or shape[-1], self.kernel_initializer
        if len(shape) != 3:
            return Dense(units=width, use_bias=self.use_bias, kernel_initializer=start, l2=self.l2)
        return Conv2D(
            filters=width,
            kernel_size=kernel_size,
            strides=strides,
            padding="same",
            use_bias=self.use_bias,
            kernel_initializer=start,
            l2=self.l2,
        )
