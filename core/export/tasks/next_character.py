"""Guessing the next character."""

import json

from core.data.preparation import Preparation
from core.export.syntax import INDENT, Lines, comment
from core.export.tasks.writer import TaskWriter
from core.i18n import _


class NextCharacterWriter(TaskWriter):
    def definitions(self) -> Lines:
        return self.language.listed(self.language.assign("vocabulary", ""), self.project.source.vocabulary)

    def labels(self, column: str) -> str:
        return column

    def targets(self) -> Lines:
        return []

    def loss_and_metrics(self, loss: str) -> Lines:
        """Keras's accuracy would count the padding as mistakes."""
        return self.language.pick(
            python=["loss=keras.losses.SparseCategoricalCrossentropy(ignore_class=-1)"],
            r=["loss = loss_sparse_categorical_crossentropy(ignore_class = -1L)"],
        )

    @property
    def reported_metric(self) -> str:
        return "loss"

    def report_validation(self, metric: str) -> str:
        return self.language.report(_("Validation loss:"), metric, ".4f")

    def evaluate(self) -> Lines:
        gathering = self.language.pick(
            python=[
                "losses = []",
                "for first in range(0, len(x_test), 256):",
                f"{INDENT}x, y = x_test[first : first + 256], y_test[first : first + 256]",
                f"{INDENT}chances = model.predict_on_batch(x)[y >= 0, y[y >= 0]]",
                f"{INDENT}losses.extend(-np.log(chances))",
            ],
            r=[
                "losses <- c()",
                "for (first in seq(1, nrow(x_test), by = 256)) {",
                "  rows <- first:min(first + 255, nrow(x_test))",
                "  y <- y_test[rows, , drop = FALSE]",
                "  outputs <- predict(model, x_test[rows, , drop = FALSE], verbose = 0)",
                "  chances <- outputs[cbind(which(y >= 0, arr.ind = TRUE), y[y >= 0] + 1)]",
                "  losses <- c(losses, -log(chances))",
                "}",
            ],
        )
        mean = self.language.pick(python="np.mean(losses)", r="mean(losses)")
        return [
            *comment(_("The loss, in nats, is minus the logarithm of the true character’s chance.")),
            *gathering,
            self.language.report(_("Test loss:"), mean, ".4f"),
        ]

    def answer(self, preparation: Preparation) -> Lines:
        return ["return write(model.predict_on_batch, alphabet, [prompt], length, temperature, seed)[0]"]

    def side_files(self) -> dict[str, str]:
        return {"vocabulary.json": json.dumps(self.project.source.vocabulary)}
