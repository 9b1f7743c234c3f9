"""Guessing the next character."""

import json

from core.data.preparation import Preparation
from core.export.syntax import INDENT, Lines, comment, listed, report
from core.export.tasks.writer import TaskWriter
from core.i18n import _


class NextCharacterWriter(TaskWriter):
    def definitions(self) -> Lines:
        return listed("vocabulary = ", self.project.source.vocabulary)

    def labels(self, column: str) -> str:
        return column

    def targets(self) -> Lines:
        return []

    def loss_and_metrics(self, loss: str) -> Lines:
        """Keras's accuracy would count the padding as mistakes."""
        return ["loss=keras.losses.SparseCategoricalCrossentropy(ignore_class=-1)"]

    @property
    def reported_metric(self) -> str:
        return "loss"

    def report_validation(self, metric: str) -> str:
        return report(_("Validation loss:"), metric, ".4f")

    def evaluate(self) -> Lines:
        return [
            *comment(_("The loss, in nats, is minus the logarithm of the true character’s chance.")),
            "losses = []",
            "for first in range(0, len(x_test), 256):",
            f"{INDENT}x, y = x_test[first : first + 256], y_test[first : first + 256]",
            f"{INDENT}chances = model.predict_on_batch(x)[y >= 0, y[y >= 0]]",
            f"{INDENT}losses.extend(-np.log(chances))",
            report(_("Test loss:"), "np.mean(losses)", ".4f"),
        ]

    def answer(self, preparation: Preparation) -> Lines:
        return ["return write(model.predict_on_batch, alphabet, [prompt], length, temperature, seed)[0]"]

    def side_files(self) -> dict[str, str]:
        return {"vocabulary.json": json.dumps(self.project.source.vocabulary)}
