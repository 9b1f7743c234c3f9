"""Characters, as rows of token numbers: windows of a long text, or the names of a list."""

from pathlib import Path

from msgspec.structs import replace

from core.arrays import Array, Rows
from core.data import preparation
from core.data.preparation import Preparation
from core.i18n import _
from core.problems import Problem
from core.project.layers import (
    GRU,
    LSTM,
    Dropout,
    Embedding,
    Layer,
    LayerNormalization,
    Positions,
    Transformer,
)
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples, with_suggestion
from core.project.training import Training
from core.samples.input_kinds.kind import InputKind

# With fewer samples than this, a network soon knows them by heart.
_FEW = 5000


class Characters(InputKind):
    other_networks = (LSTM, Transformer)

    def prepare(self, inputs: Array, train: Rows, scaling: str) -> Preparation:
        """A token's number is a name and not an amount, so it is never scaled."""
        return preparation.fit(inputs, train, "none", fills_missing=False)

    def suggest(self, project: Project) -> Suggestion:
        samples = training_samples(project)
        embedding, gru = Embedding(output_dim=32), GRU(units=128, return_sequences=True)
        if samples < _FEW:
            epochs = epochs_for(1000, samples, batch_size=32, least=1, most=60)
            training = Training(
                learning_rate=0.01, epochs=epochs, schedule="warm-up", patience=max(3, epochs // 4)
            )
            return [embedding, gru, Dropout(rate=0.2)], training
        # With the two norms and small batches, one epoch does the work of two.
        epochs = epochs_for(700, samples, batch_size=16, least=1, most=60)
        training = Training(learning_rate=0.015, epochs=epochs, batch_size=16, schedule="warm-up")
        return [embedding, LayerNormalization(), gru, LayerNormalization()], training

    def built_around(self, project: Project, kind: type[Layer]) -> Project:
        layers, training = self.suggest(project)
        if kind is LSTM:
            lstm = LSTM(units=128, return_sequences=True)
            layers = [lstm if isinstance(layer, GRU) else layer for layer in layers]
            return with_suggestion(project, (layers, training))
        block, norm = Transformer(expansion=2), LayerNormalization()
        layers = [Embedding(output_dim=64), Positions(), norm, block, block, norm]
        # Attention has first to learn that the last few characters matter most.
        epochs = epochs_for(1400, training_samples(project), training.batch_size, least=2, most=60)
        return with_suggestion(project, (layers, replace(training, learning_rate=0.006, epochs=epochs)))

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        raise Problem(_("This network writes text."), _("Ask it with “layerlab generate”."))
