"""Texts to classify, as rows of token numbers."""

from pathlib import Path

from core.arrays import Array, Rows
from core.data import preparation
from core.data.preparation import Preparation
from core.project.layers import Conv1D, Embedding, GlobalAveragePooling1D, GlobalMaxPooling1D, Layer
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples
from core.project.training import Training
from core.samples.input_kinds.kind import InputKind

# With fewer, the validation part is too small to tell when to stop.
_ENOUGH_TO_STOP_EARLY = 1000


class MessageRows(InputKind):
    def prepare(self, inputs: Array, train: Rows, scaling: str) -> Preparation:
        return preparation.fit(inputs, train, "none", fills_missing=False)

    def suggest(self, project: Project) -> Suggestion:
        """The mean of the tokens' vectors, as in fastText. Characters say little out of order."""
        samples, rate = training_samples(project), 0.05
        layers: list[Layer] = [Embedding(output_dim=16), GlobalAveragePooling1D()]
        if project.source.meaning.tokens == "characters":
            layers, rate = [Embedding(), Conv1D(filters=128, kernel_size=4), GlobalMaxPooling1D()], 0.005
        batch_size = 32 if samples < 10_000 else 128
        epochs = epochs_for(800, samples, batch_size, least=4, most=30)
        patience = max(2, epochs // 4) if samples >= _ENOUGH_TO_STOP_EARLY else 0
        return layers, Training(
            learning_rate=rate, epochs=epochs, batch_size=batch_size, schedule="cosine", patience=patience
        )

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        from core.samples.new_messages import encode_message_file

        _table, inputs, notes = encode_message_file(project, path)
        return [row if row.any() else None for row in inputs], notes
