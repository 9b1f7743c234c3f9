"""The layer kinds. Each is declared once, here, under its Keras name and with Keras's field names."""

import math
from typing import Annotated, ClassVar, get_args

from core.i18n import N_, _, number
from core.project.activations import ACTIVATIONS
from core.settings import Frozen, setting

Shape = tuple[int, ...]

ActivationName = Annotated[
    str,
    setting(
        N_("Activation"),
        N_("The function applied to each result. Without a bend in it, extra layers add nothing."),
        choices={name: activation.label for name, activation in ACTIVATIONS.items()},
    ),
]
Padding = Annotated[
    str,
    setting(
        N_("Padding"),
        N_("“same” adds a border so that the picture keeps its size; “valid” adds none."),
        choices={"valid": N_("valid (shrinks)"), "same": N_("same (keeps size)")},
        advanced=True,
    ),
]
_PENALTY = {"high": 1, "step": 0, "zero": N_("off"), "advanced": True}
L1 = Annotated[float, setting(N_("L1 penalty"), N_("Pushes unhelpful weights to exactly 0."), **_PENALTY)]
L2 = Annotated[
    float, setting(N_("L2 penalty"), N_("Keeps weights small, which fights overfitting."), **_PENALTY)
]
UseBias = Annotated[
    bool, setting(N_("Bias"), N_("Adds one learned number to each unit or filter."), advanced=True)
]


class BaseLayer(Frozen, frozen=True, kw_only=True, tag=True, tag_field="kind"):
    help: ClassVar[str]
    needs_picture: ClassVar[bool] = False
    # Names the layer, and its weights in a checkpoint, however the stack is reordered.
    id: int = 0
    trainable: bool = True

    @property
    def kind(self) -> str:
        return type(self).__name__

    def summary(self) -> str:
        return ""

    def output_shape(self, shape: Shape) -> Shape:
        return shape

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        """The trainable weights, by their Keras names."""
        return {}

    def statistic_shapes(self, shape: Shape) -> dict[str, Shape]:
        """The weights that are measured from the data and not trained."""
        return {}


def _slide(shape: Shape, window: int, stride: int, padding: str) -> Shape:
    """How many places a window takes down and across a picture."""
    lost = window - 1 if padding == "valid" else 0
    return tuple(math.ceil((side - lost) / stride) for side in shape[:2])


class Dense(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Every unit adds up all of its inputs, each times a learned weight. "
        "Use it on tables and points, and to make the final decision."
    )
    units: Annotated[int, setting(N_("Units"), N_("How many neurons the layer has."), low=1, high=65536)] = 32
    activation: ActivationName = "relu"
    use_bias: UseBias = True
    l1: L1 = 0.0
    l2: L2 = 0.0

    def summary(self) -> str:
        return f"{number(self.units)} · {_(ACTIVATIONS[self.activation].label)}"

    def output_shape(self, shape: Shape) -> Shape:
        return (*shape[:-1], self.units)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"kernel": (shape[-1], self.units)} | ({"bias": (self.units,)} if self.use_bias else {})


class Conv2D(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Slides small learned filters over a picture to find edges, corners and curves. "
        "Each filter makes a map of where its pattern appears."
    )
    needs_picture = True
    filters: Annotated[
        int, setting(N_("Filters"), N_("How many patterns the layer looks for."), low=1, high=2048)
    ] = 16
    kernel_size: Annotated[
        int, setting(N_("Kernel size"), N_("The width and height of a filter, in pixels."), low=1, high=15)
    ] = 3
    activation: ActivationName = "relu"
    strides: Annotated[
        int, setting(N_("Strides"), N_("How many pixels the window moves."), low=1, high=8, advanced=True)
    ] = 1
    padding: Padding = "valid"
    use_bias: UseBias = True
    l1: L1 = 0.0
    l2: L2 = 0.0

    def summary(self) -> str:
        size = f"{self.kernel_size}×{self.kernel_size}"
        return f"{number(self.filters)} · {size} · {_(ACTIVATIONS[self.activation].label)}"

    def output_shape(self, shape: Shape) -> Shape:
        return (*_slide(shape, self.kernel_size, self.strides, self.padding), self.filters)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        kernel = (self.kernel_size, self.kernel_size, shape[-1], self.filters)
        return {"kernel": kernel} | ({"bias": (self.filters,)} if self.use_bias else {})


class Pooling(BaseLayer, frozen=True, kw_only=True):
    needs_picture = True
    pool_size: Annotated[
        int, setting(N_("Pool size"), N_("The width and height of each patch, in pixels."), low=1, high=8)
    ] = 2
    strides: Annotated[
        int,
        setting(
            N_("Strides"),
            N_("How many pixels the window moves."),
            high=8,
            zero=N_("pool size"),
            advanced=True,
        ),
    ] = 0
    padding: Padding = "valid"

    def summary(self) -> str:
        return f"{self.pool_size}×{self.pool_size}"

    def output_shape(self, shape: Shape) -> Shape:
        return (*_slide(shape, self.pool_size, self.strides or self.pool_size, self.padding), shape[-1])


class MaxPooling2D(Pooling, frozen=True, kw_only=True):
    help = N_(
        "Shrinks a picture by keeping the largest value of each small patch. "
        "The network gets faster, and cares less about exactly where a pattern is."
    )


class AveragePooling2D(Pooling, frozen=True, kw_only=True):
    help = N_(
        "Shrinks a picture by taking the mean of each small patch. "
        "It is gentler than MaxPooling2D: it blurs where that one picks."
    )


class GlobalAveragePooling2D(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Turns each map into one number, its mean. "
        "It can take the place of Flatten, and leaves the next layer far fewer weights."
    )
    needs_picture = True

    def output_shape(self, shape: Shape) -> Shape:
        return shape[-1:]


class Flatten(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Lays a picture out as one long row of numbers. "
        "Put it before the first Dense layer, so that each unit sees the whole picture."
    )

    def output_shape(self, shape: Shape) -> Shape:
        return (math.prod(shape),)


class Dropout(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Switches off a random share of its inputs at each training step. "
        "The network cannot lean on any one of them, so it memorises less."
    )
    rate: Annotated[
        float, setting(N_("Rate"), N_("The share of inputs switched off."), high=0.95, step=0.05)
    ] = 0.25

    def summary(self) -> str:
        return number(self.rate, "g")


class BatchNormalization(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Rescales each channel to a steady mean and spread, measured on the batch. "
        "Deep networks then train faster and bear higher learning rates."
    )
    momentum: Annotated[
        float,
        setting(
            N_("Momentum"),
            N_("How slowly the remembered mean and spread follow the batches."),
            high=0.999,
            step=0.01,
            advanced=True,
        ),
    ] = 0.9  # Keras's 0.99 needs hundreds of steps to settle, which is more than many runs here take.

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"gamma": shape[-1:], "beta": shape[-1:]}

    def statistic_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"moving_mean": shape[-1:], "moving_variance": shape[-1:]}


class Activation(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Applies an activation function as a step of its own. "
        "Use it when something, such as BatchNormalization, goes between a layer and its activation."
    )
    activation: ActivationName = "relu"

    def summary(self) -> str:
        return _(ACTIVATIONS[self.activation].label)


Layer = (
    Dense
    | Conv2D
    | MaxPooling2D
    | AveragePooling2D
    | GlobalAveragePooling2D
    | Flatten
    | Dropout
    | BatchNormalization
    | Activation
)
KINDS: dict[str, type[Layer]] = {kind.__name__: kind for kind in get_args(Layer)}


def shape_text(shape: Shape) -> str:
    return "×".join(number(side) for side in shape)
