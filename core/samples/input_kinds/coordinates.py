"""Points on a plane or along a curve: rows of one or two numbers."""

from msgspec.structs import replace

from core.arrays import Array, Rows
from core.data.hand_made import InputName, derive
from core.data.preparation import Preparation
from core.project.layers import Dense
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples
from core.project.training import Training
from core.samples.input_kinds.rows import TableRows


class Coordinates(TableRows):
    def __init__(self, derived: tuple[InputName, ...] = ()) -> None:
        self._derived = derived

    def prepare(self, inputs: Array, train: Rows, scaling: str) -> Preparation:
        """Gaps are filled in the point itself, and what is made from it is scaled."""
        of_points = super().prepare(inputs, train, scaling)
        of_inputs = super().prepare(derive(inputs, self._derived), train, scaling)
        return replace(of_inputs, fill=of_points.fill, derived=self._derived)

    def suggest(self, project: Project) -> Suggestion:
        epochs = epochs_for(2000, training_samples(project), 32, least=10, most=300)
        training = Training(learning_rate=0.01, epochs=epochs, schedule="cosine", patience=epochs // 2)
        return [Dense(units=32), Dense(units=32), Dense(units=32)], training
