"""Points on a plane or along a curve: rows of one or two numbers."""

from core.project.layers import Dense
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples
from core.project.training import Training
from core.samples.input_kinds.rows import TableRows


class Coordinates(TableRows):
    def suggest(self, project: Project) -> Suggestion:
        epochs = epochs_for(2000, training_samples(project), 32, least=10, most=300)
        training = Training(learning_rate=0.01, epochs=epochs, schedule="cosine", patience=epochs // 2)
        return [Dense(units=32), Dense(units=32), Dense(units=32)], training
