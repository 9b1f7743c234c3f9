"""Texts to classify, as rows of token numbers."""

from pathlib import Path

from core.arrays import Array, Rows
from core.data import preparation
from core.data.preparation import Preparation
from core.project.layers import (
    GRU,
    LSTM,
    Conv1D,
    Embedding,
    GlobalAveragePooling1D,
    GlobalMaxPooling1D,
    Layer,
    LayerNormalization,
    Positions,
    Transformer,
)
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples, with_suggestion
from core.project.training import Training
from core.samples.input_kinds.kind import InputKind

# With fewer, the validation part is too small to tell when to stop.
_ENOUGH_TO_STOP_EARLY = 1000
# Texts up to this long, such as names, have too few words to be read word by word.
_MOST_CHARACTERS = 40


class MessageRows(InputKind):
    other_networks = (GRU, LSTM, Transformer)

    def prepare(self, inputs: Array, train: Rows, scaling: str) -> Preparation:
        return preparation.fit(inputs, train, "none", fills_missing=False)

    def suggest(self, project: Project) -> Suggestion:
        """The mean of the tokens' vectors, as in fastText. Characters say little out of order."""
        rate = 0.05
        layers: list[Layer] = [Embedding(output_dim=16), GlobalAveragePooling1D()]
        if project.source.meaning.tokens == "characters":
            layers, rate = [Embedding(), Conv1D(filters=128, kernel_size=4), GlobalMaxPooling1D()], 0.005
        return layers, _training(project, rate, "cosine")

    def built_around(self, project: Project, kind: type[Layer]) -> Project:
        """These read in order, so pieces, which overlap, give way to characters or words."""
        if project.data.setting("tokens") == "pieces":
            project = project.with_data(tokens="characters")
            if project.source.input_shape[0] > _MOST_CHARACTERS:
                project = project.with_data(tokens="words")
        layers: list[Layer] = [Embedding(), GRU() if kind is GRU else LSTM()]
        if kind is Transformer:
            block = Transformer(causal=False, expansion=2)
            layers = [Embedding(), Positions(), LayerNormalization(), block, GlobalAveragePooling1D()]
        return with_suggestion(project, (layers, _training(project, 0.01, "warm-up")))

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        from core.samples.new_messages import encode_message_file

        _table, inputs, notes = encode_message_file(project, path)
        return [row if row.any() else None for row in inputs], notes


def _training(project: Project, rate: float, schedule: str) -> Training:
    samples = training_samples(project)
    batch_size = 32 if samples < 10_000 else 128
    epochs = epochs_for(800, samples, batch_size, least=4, most=30)
    patience = max(2, epochs // 4) if samples >= _ENOUGH_TO_STOP_EARLY else 0
    return Training(
        learning_rate=rate, epochs=epochs, batch_size=batch_size, schedule=schedule, patience=patience
    )
