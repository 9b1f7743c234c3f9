"""How the user set the charts. It outlasts the widgets, which a change of theme builds anew."""

from dataclasses import dataclass, field

from core.runs.checkpoint import Checkpoint
from gui.widgets.curve_axes import AxesChoices


@dataclass
class ThresholdChoice:
    # The weights that it was chosen for.
    checkpoint: Checkpoint | None = None
    # None while the answers are read as everywhere else.
    value: float | None = None


@dataclass
class ChartChoices:
    training_axes: AxesChoices = field(default_factory=AxesChoices)
    comparison_axes: AxesChoices = field(default_factory=AxesChoices)
    threshold: ThresholdChoice = field(default_factory=ThresholdChoice)
