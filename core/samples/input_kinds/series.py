"""Windows of a series."""

from pathlib import Path

from core.arrays import Array, Rows
from core.data import preparation
from core.data.preparation import Preparation
from core.data.sequences.forecasting import filled, windows_of
from core.project.layers import GRU, LSTM, Dense, Flatten, Layer, Positions, Transformer
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples, with_suggestion
from core.project.training import Training
from core.samples.input_kinds.kind import InputKind


class SeriesWindows(InputKind):
    runs_on = True
    other_networks = (GRU, LSTM, Transformer)

    def prepare(self, inputs: Array, train: Rows, scaling: str) -> Preparation:
        return preparation.fit(inputs, train, scaling, fills_missing=False)

    def suggest(self, project: Project) -> Suggestion:
        """One neuron that weighs the window. On most real series, hidden layers only learn the noise."""
        samples = training_samples(project)
        batch_size = 16 if samples < 200 else 32 if samples < 1000 else 128
        epochs = epochs_for(4000, samples, batch_size, least=5, most=300)
        return [Flatten()], Training(
            learning_rate=0.03, epochs=epochs, batch_size=batch_size, schedule="cosine"
        )

    def built_around(self, project: Project, kind: type[Layer]) -> Project:
        """They can learn a short series by heart, so they stop early."""
        samples = training_samples(project)
        batch_size = 16 if samples < 200 else 32 if samples < 5000 else 128
        epochs = epochs_for(1500, samples, batch_size, least=3, most=150)
        layers: list[Layer] = [GRU(units=16) if kind is GRU else LSTM(units=16)]
        if kind is Transformer:
            # One number for each step is too narrow for attention, so Dense makes a vector of it.
            widen = Dense(units=16, activation="linear")
            layers = [widen, Positions(), Transformer(num_heads=2, expansion=2), Flatten()]
        training = Training(
            learning_rate=0.003 if kind is Transformer else 0.01,
            epochs=epochs,
            batch_size=batch_size,
            schedule="cosine",
            patience=max(2, epochs // 3),
        )
        return with_suggestion(project, (layers, training))

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        """The window at the end of the file's series."""
        from core.samples.new_series import read_series

        series, meaning = read_series(project, path), project.source.meaning
        return [windows_of(filled(series.values), meaning.shape[0], meaning.of_changes)[-1]], series.notes
