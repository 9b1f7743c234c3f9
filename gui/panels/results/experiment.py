"""A button that starts an experiment, with its progress and its outcome."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from core.i18n import _
from core.project.tasks.task import Metric
from core.runs.spread import Spread
from gui.state.experiments import ExperimentName, Experiments
from gui.widgets.basics import button, column, configured, label, row
from gui.widgets.restraints import set_shown


def spread_text(spread: Spread, metric: Metric) -> str:
    return " ± ".join(metric.text(value) for value in (spread.mean, spread.deviation))


class ExperimentControls(QWidget):
    def __init__(
        self, experiments: Experiments, name: ExperimentName, title: str, start: Callable[[], object]
    ) -> None:
        super().__init__()
        self._experiments = experiments
        self._name: ExperimentName = name
        self._start = button(title, start, symbol="play", name=name)
        self._cancel = button(_("Cancel"), lambda: experiments.cancel(name), name=f"{name}-cancel")
        self._progress = configured(
            QProgressBar(), textVisible=False, maximum=1000, accessibleName=_("Progress")
        )
        self.outcome = label(wrap=True)
        self.outcome.setObjectName(f"{name}-outcome")
        self.setLayout(column(row(self._start, self._cancel, (self._progress, 1), None), self.outcome))
        experiments.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        share = self._experiments.progress.get(self._name)
        is_busy = share is not None
        set_shown(self._start, not is_busy)
        self.outcome.setVisible(not is_busy)
        self._cancel.setVisible(is_busy)
        self._progress.setVisible(is_busy)
        self._progress.setValue(round(1000 * (share or 0)))
