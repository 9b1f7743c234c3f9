"""k-fold cross-validation of the run on screen."""

from PySide6.QtWidgets import QWidget

from core.i18n import _
from gui.panels.results.experiment import ExperimentControls, spread_text
from gui.state.lab import Lab
from gui.widgets.basics import Choice, column, label, row


class CrossValidation(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._folds = Choice(
            _("Folds"), [(k, _("{count} folds").format(count=k)) for k in (3, 5, 10)]
        ).fitted()
        self._folds.choose(lab.experiments.folds)
        self._folds.activated.connect(self._choose_folds)
        self._experiment = ExperimentControls(
            lab.experiments, "cross-validate", _("Cross-validate"), self._start
        )
        about = _(
            "One split can be lucky. This cuts the training and validation samples into folds, and repeats "
            "this run’s training for each fold, scored on that fold alone. The test part stays untouched."
        )
        self.setLayout(
            column(label(about, "muted", wrap=True), row(self._folds, None), self._experiment, None, gap=10)
        )
        lab.document.runs.changed.connect(self._redraw)
        self._redraw()

    def _choose_folds(self) -> None:
        self._lab.experiments.folds = self._folds.currentData()

    def _start(self) -> None:
        if run := self._lab.document.run:
            self._lab.experiments.cross_validate(run)

    def _redraw(self) -> None:
        run = self._lab.document.run
        if not (run and run.cross_validation):
            self._experiment.outcome.clear()
            return
        spread, metric = run.cross_validation, run.project.task.spread_metric
        text = _("Run {number}: {spread} (mean ± standard deviation)\nFolds: {values}")
        values = " · ".join(metric.text(value) for value in spread.values)
        self._experiment.outcome.setText(
            text.format(number=run.number, spread=spread_text(spread, metric), values=values)
        )
