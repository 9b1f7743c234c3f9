"""A linear model's score, on the same samples as the figure above it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from core.i18n import _, number
from core.jobs.linear_baseline import (
    cross_validated_linear_score,
    linear_score,
    samples_fitted,
)
from core.project.tasks.score import Score
from core.runs.run import Run
from core.samples.dataset import Dataset
from gui.panels.results.evaluation import Evaluation
from gui.panels.results.latest_job import LatestJob
from gui.state.lab import Lab


class LinearLine(QLabel):
    def __init__(self, lab: Lab) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("look", "muted")
        self.setObjectName("score-linear")
        self._job = LatestJob(self, lab, "linear model")

    def forget(self) -> None:
        self._job.drop()
        self.clear()

    def show_beside(self, shown: Evaluation, cross_validated: Run | None) -> None:
        self.setVisible(bool(shown.dataset.task.of_linear_model))
        if self.isHidden():
            self.forget()
            return
        spread = cross_validated.cross_validation if cross_validated else None
        # Rewinding changes the weights, but not the samples.
        wanted = shown.project, shown.dataset, shown.split, spread
        if wanted == self._job.wanted:
            return
        if cross_validated and spread:
            job = partial(cross_validated_linear_score, cross_validated, len(spread.values))
        else:
            job = partial(linear_score, shown.project, shown.dataset, shown.split)
        self.setText(_(shown.dataset.task.reference.waiting_text))
        self._job.start(wanted, job, partial(self._show, shown.dataset), lambda _problem: self.clear())

    def _show(self, dataset: Dataset, score: Score | None) -> None:
        self.setText(linear_text(dataset, score))


def linear_text(dataset: Dataset, score: Score | None) -> str:
    if score is None:
        return _("The data is too large to fit a linear model for comparison.")
    text = _(dataset.task.reference.text).format(value=dataset.task.lead_metric(score).text(score.lead))
    if samples_fitted(dataset) < len(dataset.train):
        text += " " + _("(fitted on only {count} samples)").format(count=number(samples_fitted(dataset)))
    return text
