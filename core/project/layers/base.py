"""All that a kind of layer can say about itself. Each default is true of any Keras layer that it fits."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from core.project.layers.groups import BASICS, Group
from core.project.layers.slide import Slide
from core.settings import Frozen, settings_of

Shape = tuple[int, ...]
# Arguments for Keras, by name.
Options = dict[str, object]
# What a layer does outside training, before its activation, where Inside can write that out.
Arithmetic = Literal[
    "weighted",  # inputs × kernel + bias
    "copy",  # the same numbers, in the same order
    "normalized",  # (input − moving mean) ÷ moving spread × gamma + beta
    "largest",  # of a window
    "mean",  # of a window, or of a whole map
]
# Where a layer is in a block. The input takes both "main" and "skip", and their sum goes through "after".
# That result may then take "second", and be added to what comes out of it.
Route = Literal["main", "skip", "after", "second"]


@dataclass(frozen=True)
class BlockPart:
    """A plain layer inside a block."""

    # The start of its weights' paths.
    name: str
    route: Route
    layer: "BaseLayer"
    input: Shape
    output: Shape


@dataclass(frozen=True)
class KerasObject:
    """Stands for `keras.<module>.<name>(**options)` where Keras is not loaded."""

    module: str
    name: str
    options: Options


class BaseLayer(Frozen, frozen=True, kw_only=True, tag=True, tag_field="kind"):
    help: ClassVar[str]
    # Its heading in the palette.
    group: ClassVar[Group] = BASICS
    needs_picture: ClassVar[bool] = False
    # Positions × channels.
    needs_sequence: ClassVar[bool] = False
    # A text's token numbers, which only the first layer gets.
    needs_tokens: ClassVar[bool] = False
    # Whether Keras takes the input twice, as self-attention does: layer(x, x).
    takes_input_twice: ClassVar[bool] = False
    # Whether it is a frozen network in front of all the others, whose outputs are computed once.
    is_encoder: ClassVar[bool] = False
    # The count of its weights that come from a file of their own, and are in no checkpoint.
    fixed_parameters: ClassVar[int] = 0
    # Whether it is a block that adds its input to its output.
    has_skip: ClassVar[bool] = False
    # A promise that each sample's result depends on that sample alone, and on nothing random.
    # Only then may the engine pad a batch, or cut it into shards.
    per_sample: ClassVar[bool] = False
    # What Keras does when an option is left out. An imported layer must agree on those that we do not offer.
    keras_defaults: ClassVar[Options] = {}
    # For Inside. Without `arithmetic` it shows the layer's values and no working.
    arithmetic: ClassVar[Arithmetic | None] = None
    short_name: ClassVar[str] = ""
    # The layer as a function in the network's formula.
    symbol: ClassVar[str] = ""

    # Names the layer, and its weights in a checkpoint, however the stack is reordered.
    id: int = 0
    trainable: bool = True

    @property
    def kind(self) -> str:
        return type(self).__name__

    @property
    def slide(self) -> Slide:
        """The window behind one pixel of the output."""
        return Slide()

    @property
    def closing_activation(self) -> str:
        """The activation that follows `arithmetic`. Other layers may use theirs anywhere inside."""
        return getattr(self, "activation", "linear") if self.arithmetic else "linear"

    @property
    def starts_at_zero(self) -> bool:
        return getattr(self, "kernel_initializer", "") == "zeros"

    def summary(self) -> str:
        return ""

    def takes(self, shape: Shape) -> bool:
        """Whether an input of `shape` has the axes that it needs."""
        if self.needs_picture:
            return len(shape) == 3
        return len(shape) == 2 or not self.needs_sequence

    def for_vocabulary(self, size: int) -> Self:
        """The layer as it is built for a text with this many different tokens."""
        return self

    def is_causal(self, shape: Shape) -> bool:
        """A promise that a sequence keeps its positions, and that none of them depends on a later one.

        It must hold in training too, where statistics of the batch take in every position.
        """
        return False

    def scratch_values(self, shape: Shape) -> int:
        """How many numbers training keeps for one sample, besides the output."""
        return 0

    def parts(self, shape: Shape) -> list[BlockPart]:
        """The plain layers that a block folds, for an input of `shape`. Other layers have none."""
        return []

    def output_shape(self, shape: Shape) -> Shape:
        return shape

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        """The trainable weights in Keras's order, each by its path inside the layer."""
        return {}

    def statistic_shapes(self, shape: Shape) -> dict[str, Shape]:
        """The weights that are measured from the data and not trained."""
        return {}

    def variable_shapes(self, shape: Shape) -> dict[str, Shape]:
        """Both sorts of weight, in Keras's order."""
        return self.weight_shapes(shape) | self.statistic_shapes(shape)

    def keras_options(self) -> Options:
        """What to give the Keras class of the same name."""
        return {name: getattr(self, name) for name in settings_of(type(self))}

    def call_options(self) -> Options:
        """What to give that Keras layer with each input, if it `takes_input_twice`."""
        return {}

    def seeded_options(self, seed: int) -> Options:
        """Options that take the layer's seed as it is. Without them Keras draws its own from that seed."""
        return {}

    def simplified(self) -> Self:
        """The same layer as the builder would show it, after an import."""
        return self
