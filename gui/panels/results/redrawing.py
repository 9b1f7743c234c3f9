"""The results of an autoencoder: what it draws for ordinary samples, and for those that it draws worst."""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.arrays import Array
from core.i18n import _
from core.jobs.plain_redrawing import comparison_text
from core.jobs.weights import Model, Weights
from core.project.tasks.reconstruction import as_bytes, error_text
from core.samples.input_kinds.redrawn import redrawn_source
from gui.panels.results.evaluation import Evaluation, EvaluationView
from gui.panels.results.latest_job import LatestJob
from gui.state.lab import Lab
from gui.widgets.basics import column, label
from gui.widgets.picture_rows import MOST, PictureRows, redrawing_rows


class _Redrawn(EvaluationView):
    def __init__(self, lab: Lab, name: str, title: str) -> None:
        super().__init__(lab)
        self.pictures = PictureRows(title)
        self.pictures.setObjectName(name)
        self.pictures.chosen.connect(self._look_at)
        self._shown: tuple[Evaluation, Array] | None = None

    def show_samples(self, evaluation: Evaluation, places: Array) -> None:
        dataset, predictions = evaluation.dataset, evaluation.predictions
        rows = predictions.rows[places]
        shown = self._shown = evaluation, rows
        clean = dataset.labels[rows] if redrawn_source(evaluation.project).noise else None
        captions = [error_text(error) for error in predictions.answers[places].tolist()]

        def draw(model: Model) -> Array:
            return as_bytes(model.answers(dataset.inputs[rows]))

        def show(drawn: Array) -> None:
            if self._shown is shown:
                self.pictures.selected = None
                self.pictures.show_rows(redrawing_rows(dataset.inputs[rows], drawn, clean), captions)

        self.lab.worker.ask(self, "redrawn", Weights(evaluation.project, evaluation.checkpoint), draw, show)

    def _look_at(self, index: int) -> None:
        if self._shown and self._shown[0].project.source == self.lab.document.project.source:
            self.lab.focus.choose_row(self._shown[1][index])


class FirstRedrawn(_Redrawn):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "first-redrawn", _("What it draws"))
        self._comparison, self._job = label(look="muted", wrap=True), LatestJob(self, lab, "plain redrawing")
        self._comparison.setObjectName("redrawing-comparison")
        about = label(_("The first samples of this part, each with its squared error."), "small", wrap=True)
        heading = column(label(_("What it draws"), "title"), about, gap=0)
        self.setLayout(column(heading, (self.pictures, 1), self._comparison))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        rows = evaluation.predictions.rows
        self.show_samples(evaluation, np.arange(min(MOST, len(rows))))
        # Rewinding changes the weights, but not the samples.
        wanted = evaluation.project, evaluation.dataset, evaluation.split
        if wanted != self._job.wanted:
            self._comparison.clear()
            job: Callable[[Callable[[], None]], str] = partial(
                comparison_text, evaluation.project, evaluation.dataset, rows
            )
            self._job.start(wanted, job, self._comparison.setText, lambda _problem: None)


class WorstRedrawn(_Redrawn):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "worst-redrawn", _("Mistakes"))
        self.setLayout(column(label(_("The largest errors first."), "small", wrap=True), (self.pictures, 1)))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.show_samples(evaluation, evaluation.predictions.worst()[:MOST])
