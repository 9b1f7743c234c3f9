"""The convolution along a sequence."""

from typing import Annotated, ClassVar

from core.i18n import N_, _, number
from core.project.activations import ACTIVATIONS
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.conv2d import Conv2D, Filters
from core.project.layers.fields import L1, L2, HiddenActivationName, Initializer, UseBias
from core.project.layers.groups import SEQUENCES
from core.project.layers.kernels import starting_weights, with_penalty
from core.project.layers.slide import Slide
from core.settings import setting


class Conv1D(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Slides small learned filters along a sequence to find short patterns, "
        "such as a syllable in a text or a peak in a series."
    )
    group = SEQUENCES
    symbol = "conv"
    needs_sequence = True
    per_sample = True
    keras_defaults: ClassVar[Options] = Conv2D.keras_defaults
    filters: Filters = 32
    kernel_size: Annotated[
        int, setting(N_("Kernel size"), N_("How many positions a filter covers."), low=1, high=64)
    ] = 3
    activation: HiddenActivationName = "relu"
    padding: Annotated[
        str,
        setting(
            N_("Padding"),
            N_(
                "“causal” adds zeros before the start, so that no position sees a later one. "
                "“same” adds them at both ends, and “valid” adds none."
            ),
            choices={
                "causal": N_("causal (looks back)"),
                "same": N_("same (keeps size)"),
                "valid": N_("valid (shrinks)"),
            },
            advanced=True,
        ),
    ] = "causal"
    strides: Annotated[
        int, setting(N_("Strides"), N_("How many positions the window moves."), low=1, high=8, advanced=True)
    ] = 1
    use_bias: UseBias = True
    kernel_initializer: Initializer = "glorot_uniform"
    l1: L1 = 0.0
    l2: L2 = 0.0

    def summary(self) -> str:
        return f"{number(self.filters)} · {self.kernel_size} · {_(ACTIVATIONS[self.activation].label)}"

    def is_causal(self, shape: Shape) -> bool:
        return self.strides == 1 and (self.padding == "causal" or self.kernel_size == 1)

    def output_shape(self, shape: Shape) -> Shape:
        return (*Slide(self.kernel_size, self.strides, self.padding).places(shape[:1]), self.filters)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        kernel = (self.kernel_size, shape[-1], self.filters)
        return {"kernel": kernel} | ({"bias": (self.filters,)} if self.use_bias else {})

    def keras_options(self) -> Options:
        return with_penalty(super().keras_options())

    def seeded_options(self, seed: int) -> Options:
        return starting_weights(self.kernel_initializer, self.activation, seed)
