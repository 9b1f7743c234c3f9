"""A button that starts several trainings on the worker, with their progress and their outcome."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from core.i18n import _
from core.jobs.experiments import ShareDone, Spread
from core.problems import Problem
from core.runs.metrics import metric_text
from gui.state.lab import Lab
from gui.widgets.basics import button, column, configured, label, row

# Runs on the worker, given the device and where to report progress. It gives a way to word its outcome.
Job = Callable[[str, ShareDone], str]


def spread_text(spread: Spread, is_regression: bool) -> str:
    return " ± ".join(metric_text(value, is_regression) for value in (spread.mean, spread.deviation))


class Experiment(QWidget):
    def __init__(self, lab: Lab, name: str, title: str, job: Callable[[], Job | None]) -> None:
        super().__init__()
        self._lab, self._name, self._job = lab, name, job
        self._start = button(title, self._begin, symbol="play", name=name)
        self._cancel = button(_("Cancel"), lab.worker.cancel_tasks, name=f"{name}-cancel")
        self._progress = configured(
            QProgressBar(), textVisible=False, maximum=1000, accessibleName=_("Progress")
        )
        self.outcome = label(wrap=True)
        self.outcome.setObjectName(f"{name}-outcome")
        self.setLayout(column(row(self._start, self._cancel, (self._progress, 1), None), self.outcome))
        self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        self._start.setVisible(not busy)
        self._cancel.setVisible(busy)
        self._progress.setVisible(busy)
        self._progress.setValue(0)

    def _begin(self) -> None:
        worker, job, device = self._lab.worker, self._job(), self._lab.training.device
        if job is None:
            return

        def progress(share: float) -> None:
            worker.post(self, lambda: self._progress.setValue(round(1000 * share)))
            worker.yield_to_requests()

        def submit() -> None:
            self._set_busy(True)
            self.outcome.clear()
            worker.submit(self, self._name, lambda: job(device, progress), self._finish, self._fail)

        # A paused run holds the worker, so it has to end first.
        self._lab.training.stop(submit)

    def _finish(self, outcome: str) -> None:
        self._set_busy(False)
        self.outcome.setText(outcome)

    def _fail(self, problem: Problem | None) -> None:
        self._set_busy(False)
        self._lab.notices.report(problem)
