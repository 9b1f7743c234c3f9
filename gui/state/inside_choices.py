"""What the user chose in the Inside tab. It outlasts the widgets, which a change of theme builds anew."""

from dataclasses import dataclass, field
from typing import Literal

from core.arrays import Array
from core.data.handwriting.strokes import Stroke
from core.inside.race import Race
from core.inside.sequence import Places
from core.inside.surface import Surface
from core.inside.windows import KERNELS
from core.project.stages import Stage

Phase = Literal["forward", "loss", "backward", "update"]
# A phase of one step of learning, and the depth of the layer that it has come to.
Moment = tuple[Phase, int]
FIRST_MOMENT: Moment = ("forward", 1)
_FIRST_PRESET = next(iter(KERNELS))


@dataclass
class NetworkChoices:
    # The network that the place is in.
    stages: list[Stage] = field(default_factory=list)
    # (depth, unit). Depth 0 is the whole network, and no unit a whole layer.
    place: tuple[int, int | None] = (0, None)


@dataclass
class StepChoices:
    stages: list[Stage] = field(default_factory=list)
    moment: Moment = FIRST_MOMENT
    # (depth, unit), and which of its weights, counting the bias last. None is the one that learns most.
    neuron: tuple[int, int | None] | None = None
    weight: int | None = None
    rate: float = 0.1


@dataclass(eq=False)
class ConvolutionChoices:
    picture: str = "edge"
    # None once the user has typed into the kernel.
    preset: str | None = _FIRST_PRESET
    kernel: Array = field(default_factory=KERNELS[_FIRST_PRESET].copy)
    stride: int = 1
    padding: str = "valid"
    photo: Array | None = None
    strokes: tuple[Stroke, ...] = ()


@dataclass
class SurfaceChoices:
    zoom: int = 1
    rate: float = 0.1
    # The last one drawn, which serves for as long as the path stays on it.
    surface: Surface | None = None
    race: Race | None = None


@dataclass
class SequenceChoices:
    # The text that `position` and `key` are in.
    places: Places | None = None
    position: int = 0
    # None is the one with the largest weight.
    key: int | None = None
    # For each part, by its name: the layer that it shows.
    depths: dict[str, int] = field(default_factory=dict)
    # None shows them all.
    unit: int | None = None
    head: int | None = None
    # On the map of the embeddings.
    token_name: str = ""


@dataclass
class InsideChoices:
    part: str = ""
    # The data, and the first part on offer, when `part` was chosen.
    chosen_for: tuple[str, str] = ("", "")
    # A part that a lesson asked for, perhaps before the page was there.
    wanted: str = ""
    network: NetworkChoices = field(default_factory=NetworkChoices)
    step: StepChoices = field(default_factory=StepChoices)
    surface: SurfaceChoices = field(default_factory=SurfaceChoices)
    sequence: SequenceChoices = field(default_factory=SequenceChoices)
    convolution: ConvolutionChoices = field(default_factory=ConvolutionChoices)
