"""Choosing among classes."""

import json
from typing import ClassVar

from core.data.preparation import Preparation
from core.export.syntax import Lines, Uses, comment, listed, report, splits_of
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.project.stages import loss_name, output_shape, weighs_classes


class ClassificationWriter(TaskWriter):
    uses: ClassVar[Uses] = {"core.data.probabilities": ["probabilities"]}

    @property
    def _has_one_hot_targets(self) -> bool:
        is_sparse = loss_name(self.project) == "categorical_crossentropy"
        return not is_sparse and output_shape(self.project) != (1,)

    def definitions(self) -> Lines:
        return listed("classes = ", self.project.source.exported_classes)

    def labels(self, column: str) -> str:
        return f"np.array([classes.index(name) for name in {column}])"

    def targets(self) -> Lines:
        if self.project.source.has_scribbles:
            return self._targets_with_scribbles()
        if not self._has_one_hot_targets:
            return []
        return [
            *comment(_("This loss compares the outputs with a row of 0s that has one 1.")),
            *(
                f"y_{name} = keras.utils.to_categorical(y_{name}, len(classes))"
                for name in splits_of(self.project)
            ),
        ]

    def _targets_with_scribbles(self) -> Lines:
        why = _(
            "A scribble has the label -1, which picks the last row: an even spread over the classes. "
            "Keras counts scribbles in the training accuracy, and LayerLab does not."
        )
        return [
            *comment(why),
            "wanted = np.vstack([np.eye(len(classes)), np.full(len(classes), 1 / len(classes))])",
            *(f"y_{name} = wanted[y_{name}]" for name in splits_of(self.project)),
        ]

    def fit_data(self) -> tuple[Lines, Lines]:
        if not weighs_classes(self.project):
            return super().fit_data()
        has_scribbles = self.project.source.has_scribbles
        to_numbers = ".argmax(axis=1)" if self._has_one_hot_targets or has_scribbles else ""
        counts = f"np.bincount(y_train{to_numbers}, minlength=len(classes))"
        weighing = "class_weight=dict(enumerate(weights))"
        if has_scribbles:
            counts = "(y_train == 1).sum(axis=0)"
            weighing = "sample_weight=np.where(y_train.max(axis=1) == 1, y_train @ weights, 1)"
        lines = [
            *comment(_("A mistake on a rare class costs more, in training and in the validation loss.")),
            f"counts = {counts}",
            "weights = [counts.sum() / np.count_nonzero(counts) / count if count else 1 for count in counts]",
        ]
        validation = f"validation_data=(x_val, y_val, np.take(weights, y_val{to_numbers}))"
        return lines, [validation, weighing] if self.project.data.has_validation else [weighing]

    def report_validation(self, metric: str) -> str:
        return report(_("Validation accuracy:"), metric, ".4f")

    def evaluate(self) -> Lines:
        return [
            "loss, accuracy = model.evaluate(x_test, y_test, verbose=0)",
            report(_("Test accuracy:"), "accuracy", ".4f"),
        ]

    def answer(self, preparation: Preparation) -> Lines:
        return [
            "outputs = model.predict_on_batch(x[None])",
            "return dict(zip(classes, probabilities(outputs)[0].tolist()))",
        ]

    def side_files(self) -> dict[str, str]:
        return {"classes.json": json.dumps(self.project.source.exported_classes)}
