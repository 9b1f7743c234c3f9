"""k-fold cross-validation of the run on screen."""

from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.jobs.experiments import ShareDone, cross_validate
from core.runs.metrics import metric_text
from core.runs.run import Run
from gui.panels.results.experiment import Experiment, Job, spread_text
from gui.state.lab import Lab
from gui.widgets.basics import Choice, column, label, row


class CrossValidation(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._run: Run | None = None
        self._folds = Choice(
            _("Folds"), [(k, _("{count} folds").format(count=k)) for k in (3, 5, 10)]
        ).fitted()
        self._folds.choose(5)
        self._experiment = Experiment(lab, "cross-validate", _("Cross-validate"), self._job)
        about = _(
            "One split can be lucky. This cuts the training and validation samples into folds, and trains "
            "a fresh network for each fold, scored on that fold alone. The test part stays untouched."
        )
        self.setLayout(
            column(label(about, "muted", wrap=True), row(self._folds, None), self._experiment, None, gap=10)
        )
        lab.document.runs_changed.connect(self._forget)

    def _forget(self) -> None:
        if self._run is not self._lab.document.run:
            self._experiment.outcome.clear()

    def _job(self) -> Job | None:
        run = self._run = self._lab.document.run
        k = self._folds.currentData()
        if run is None:
            return None

        def job(device: str, progress: ShareDone) -> str:
            spread, is_regression = (
                cross_validate(run.project, k, device, progress),
                run.project.source.is_regression,
            )
            self._lab.worker.post(self, lambda: self._lab.experiment_done.emit("cross-validation"))
            text = _("Run {number}: {spread} (mean ± standard deviation)\nFolds: {values}")
            values = " · ".join(metric_text(value, is_regression) for value in spread.values)
            return text.format(number=run.number, spread=spread_text(spread, is_regression), values=values)

        return job
