"""Choosing among classes."""

import json
from typing import ClassVar

from core.data.preparation import Preparation
from core.export.syntax import Lines, Uses, comment, splits_of
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.project.stages import loss_name, output_shape, weighs_classes


class ClassificationWriter(TaskWriter):
    uses: ClassVar[Uses] = {"core.data.probabilities": ["probabilities"]}

    @property
    def _has_one_hot_targets(self) -> bool:
        is_sparse = loss_name(self.project) == "categorical_crossentropy"
        return not is_sparse and output_shape(self.project) != (1,)

    @property
    def _has_rows_as_targets(self) -> bool:
        return self._has_one_hot_targets or self.project.source.has_scribbles

    def definitions(self) -> Lines:
        return self.language.listed(self.language.assign("classes", ""), self.project.source.exported_classes)

    def labels(self, column: str) -> str:
        return self.language.pick(
            python=f"np.array([classes.index(name) for name in {column}])", r=f"match({column}, classes) - 1"
        )

    def _places(self, targets: str) -> str:
        """Code for the place of each target's class, counted as the language counts."""
        if self._has_rows_as_targets:
            return self.language.pick(python=f"{targets}.argmax(axis=1)", r=f'max.col({targets}, "first")')
        return self.language.pick(python=targets, r=f"{targets} + 1")

    def targets(self) -> Lines:
        if self.project.source.has_scribbles:
            return self._targets_with_scribbles()
        if not self._has_one_hot_targets:
            return []
        return [
            *comment(_("This loss compares the outputs with a row of 0s that has one 1.")),
            *(
                self.language.pick(
                    python=f"y_{name} = keras.utils.to_categorical(y_{name}, len(classes))",
                    r=f"y_{name} <- to_categorical(y_{name}, length(classes))",
                )
                for name in splits_of(self.project)
            ),
        ]

    def _targets_with_scribbles(self) -> Lines:
        why = _(
            "A scribble has the label -1, which picks the last row: an even spread over the classes. "
            "Keras counts scribbles in the training accuracy, and LayerLab does not."
        )
        names = splits_of(self.project)
        return comment(why) + self.language.pick(
            python=[
                "wanted = np.vstack([np.eye(len(classes)), np.full(len(classes), 1 / len(classes))])",
                *(f"y_{name} = wanted[y_{name}]" for name in names),
            ],
            r=[
                "wanted <- rbind(diag(length(classes)), 1 / length(classes))",
                *(f"y_{name} <- wanted[y_{name} %% nrow(wanted) + 1, , drop = FALSE]" for name in names),
            ],
        )

    def fit_data(self) -> tuple[Lines, Lines]:
        if not weighs_classes(self.project):
            return super().fit_data()
        pick, trained, validated = self.language.pick, self._places("y_train"), self._places("y_val")
        if self.project.source.has_scribbles:
            counts = pick(python="(y_train == 1).sum(axis=0)", r="colSums(y_train == 1)")
            weighing = pick(
                python="sample_weight=np.where(y_train.max(axis=1) == 1, y_train @ weights, 1)",
                r=f"sample_weight = ifelse(rowSums(y_train == 1) > 0, weights[{trained}], 1)",
            )
        else:
            counts = pick(
                python=f"np.bincount({trained}, minlength=len(classes))",
                r=f"tabulate({trained}, length(classes))",
            )
            weighing = pick(
                python="class_weight=dict(enumerate(weights))", r=f"sample_weight = weights[{trained}]"
            )
        weights = pick(
            python="[counts.sum() / np.count_nonzero(counts) / count if count else 1 for count in counts]",
            r="ifelse(counts > 0, sum(counts) / sum(counts > 0) / counts, 1)",
        )
        lines = [
            *comment(_("A mistake on a rare class costs more, in training and in the validation loss.")),
            self.language.assign("counts", counts),
            self.language.assign("weights", weights),
        ]
        of_validation = pick(python=f"np.take(weights, {validated})", r=f"weights[{validated}]")
        return lines, [*self._validating_on(f"x_val, y_val, {of_validation}"), weighing]

    def report_validation(self, metric: str) -> str:
        return self.language.report(_("Validation accuracy:"), metric, ".4f")

    def evaluate(self) -> Lines:
        scoring, accuracy = self.language.pick(
            python=("loss, accuracy = model.evaluate(x_test, y_test, verbose=0)", "accuracy"),
            r=("scores <- model |> evaluate(x_test, y_test, verbose = 0)", 'scores[["accuracy"]]'),
        )
        return [scoring, self.language.report(_("Test accuracy:"), accuracy, ".4f")]

    def answer(self, preparation: Preparation) -> Lines:
        return [
            "outputs = model.predict_on_batch(x[None])",
            "return dict(zip(classes, probabilities(outputs)[0].tolist()))",
        ]

    def side_files(self) -> dict[str, str]:
        return {"classes.json": json.dumps(self.project.source.exported_classes)}
