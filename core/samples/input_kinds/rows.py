"""Rows of a table."""

from pathlib import Path

from core.arrays import Array, Rows
from core.data import preparation
from core.data.preparation import Preparation
from core.i18n import _
from core.problems import unreadable
from core.project.layers import (
    Dense,
)
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples
from core.project.training import Training
from core.samples.input_kinds.kind import InputKind
from core.samples.suffixes import PICTURE_SUFFIXES, is_strokes_file


class TableRows(InputKind):
    def prepare(self, inputs: Array, train: Rows, scaling: str) -> Preparation:
        return preparation.fit(inputs, train, scaling, fills_missing=True)

    def suggest(self, project: Project) -> Suggestion:
        samples = training_samples(project)
        units, batch_size = (32, 16) if samples < 500 else (64, 32) if samples < 20_000 else (128, 256)
        epochs = epochs_for(10_000, samples, batch_size, least=5, most=150)
        # Early stopping keeps the best weights, which is what guards a small or noisy table from overfitting.
        training = Training(
            learning_rate=0.003,
            epochs=epochs,
            batch_size=batch_size,
            schedule="cosine",
            patience=max(3, epochs // 4),
        )
        return [Dense(units=units), Dense(units=units // 2)], training

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        from core.samples.new_rows import encode_table

        if path.suffix.lower() in PICTURE_SUFFIXES or is_strokes_file(path):
            raise unreadable(path, _("This network reads rows of a table, not pictures or drawings."))
        _table, inputs, notes = encode_table(project, path)
        return list(inputs), notes
