"""Choosing among classes when one of them is nearly all of the samples."""

from core.export.syntax import Lines, comment
from core.export.tasks.classification import ClassificationWriter
from core.i18n import _
from core.project.stages import output_shape


class ImbalancedWriter(ClassificationWriter):
    libraries = ("balanced_accuracy_score",)

    def _balanced_accuracy(self, split: str) -> Lines:
        """Code that defines `score`."""
        language, truth = self.language, self._places(f"y_{split}")
        outputs = language.predict("model", f"x_{split}")
        if output_shape(self.project) == (1,):
            guesses = language.pick(python=f"{outputs}[:, 0] > 0.5", r=f"({outputs}[, 1] > 0.5) + 1")
        else:
            guesses = language.pick(python=f"{outputs}.argmax(axis=1)", r=f'max.col({outputs}, "first")')
        return [
            *comment(
                _("One class is nearly all of the samples. Balanced accuracy counts each class equally.")
            ),
            language.assign("guesses", guesses),
            *language.pick(
                python=[f"score = balanced_accuracy_score({truth}, guesses)"],
                r=[f"truth <- {truth}", "score <- mean(tapply(guesses == truth, truth, mean))"],
            ),
        ]

    def validation_score(self) -> Lines:
        return self._balanced_accuracy("val")

    def report_validation(self, metric: str) -> str:
        return self.language.report(_("Validation balanced accuracy:"), metric, ".4f")

    def evaluate(self) -> Lines:
        return [
            *super().evaluate(),
            *self._balanced_accuracy("test"),
            self.language.report(_("Test balanced accuracy:"), "score", ".4f"),
        ]
