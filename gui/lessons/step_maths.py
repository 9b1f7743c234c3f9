"""The maths of a step that is done, with the numbers of the run that did it."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.jobs.weights import Weights
from core.lessons import quantities
from core.lessons.goals import Evidence
from core.lessons.lesson import Step
from core.lessons.maths import Line
from core.project.project import Project
from core.runs.run import Run
from gui.state.lab import Lab


class StepMaths(QObject):
    changed = Signal()

    def __init__(self, step: Step, lab: Lab, parent: QObject) -> None:
        super().__init__(parent)
        self._step, self._lab = step, lab
        self.is_open = False
        self.run: Run | None = None
        self._sample: quantities.Sample | None = None
        self._numbers: quantities.Numbers = {}
        self._is_asked = False
        lab.document.runs.changed.connect(self._follow_scores)

    @property
    def lines(self) -> list[Line]:
        return self._step.maths.written(self._numbers)

    def take_from(self, seen: Evidence) -> None:
        """The formulas were written for the step's own network, and could be false of another."""
        if _design(seen.project) != _design(self._step.action.scene.project):
            return
        self._numbers = quantities.of_project(seen.project)
        if seen.run and seen.run.checkpoint and _design(seen.run.project) == _design(seen.project):
            self.run, self._sample = seen.run, self._lab.focus.current

    def toggle(self) -> None:
        self.is_open = not self.is_open
        self._ask()
        self.changed.emit()

    def _follow_scores(self) -> None:
        """A run's counts and intervals arrive a moment after it ends."""
        now = self._lab.document.runs.numbered(self.run.number) if self.run else None
        if self.run and now and now.project == self.run.project and now.scores and not self.run.scores:
            self.run, self._is_asked = now, False
            self._ask()

    def _ask(self) -> None:
        run, sample, wanted = self.run, self._sample, self._step.maths.wanted
        if not (run and wanted and self.is_open) or self._is_asked:
            return
        self._is_asked = True
        weights = Weights(run.project, run.checkpoint)
        self._lab.worker.ask(
            self, "maths", weights, lambda _model: quantities.of_run(run, sample, wanted), self._keep
        )

    def _keep(self, numbers: quantities.Numbers) -> None:
        self._numbers = numbers
        self.changed.emit()


def _design(project: Project) -> object:
    return [replace(layer, id=0) for layer in project.layers], project.source.meaning
