"""Cross-validation, and repeats over several seeds. Their results are kept with the runs that they are of."""

from collections.abc import Callable
from functools import partial
from threading import Event
from typing import Literal, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.jobs.experiments import FOLDS, ShareDone, cross_validate, repeat
from core.problems import Problem
from core.runs.run import Run
from core.runs.spread import Spread
from gui.state.document import Document
from gui.state.notices import Notices
from gui.state.training import TrainingController
from gui.threads.worker import BRIEF_REST, Cancelled, Worker

T = TypeVar("T")
ExperimentName = Literal["cross-validate", "repeat"]


def repeats_of(first: Run, second: Run) -> tuple[Spread, Spread] | None:
    """What `Experiments.repeat` found for this pair, if it has been asked."""
    seed = first.project.training.seed
    if seed in first.repeats and seed in second.repeats:
        return first.repeats[seed], second.repeats[seed]
    return None


class Experiments(QObject):
    # One began, advanced or ended.
    changed = Signal()
    # The name of one that came to its end.
    finished = Signal(str)

    def __init__(
        self, document: Document, training: TrainingController, worker: Worker, notices: Notices
    ) -> None:
        super().__init__(document)
        self._document, self._runs, self._training = document, document.runs, training
        self._worker, self._notices = worker, notices
        # The share that is done of each one under way.
        self.progress: dict[ExperimentName, float] = {}
        self._ended: dict[ExperimentName, Event] = {}
        self.folds = FOLDS

    def cross_validate(self, run: Run) -> None:
        def keep(spread: Spread) -> None:
            if now := self._runs.numbered(run.number):
                self._runs.add_findings(replace(now, cross_validation=spread))

        self._start("cross-validate", partial(cross_validate, run, self.folds), keep)

    def repeat(self, first: Run, second: Run) -> None:
        seed = first.project.training.seed

        def keep(spreads: tuple[Spread, Spread]) -> None:
            for run, spread in zip((first, second), spreads, strict=True):
                if now := self._runs.numbered(run.number):
                    self._runs.add_findings(replace(now, repeats={**now.repeats, seed: spread}))

        self._start("repeat", partial(repeat, first, second), keep)

    def cancel(self, name: ExperimentName) -> None:
        """The others go on."""
        if name in self._ended:
            self._end(name, self._ended[name])

    def _start(
        self, name: ExperimentName, job: Callable[[str, ShareDone], T], keep: Callable[[T], None]
    ) -> None:
        """`job` runs on the worker, given the device and where to report its progress."""
        worker, device, opened = self._worker, self._training.device, self._document.opened
        ended = Event()

        def advance(share: float) -> None:
            if not ended.is_set():
                self.progress[name] = share
                self.changed.emit()

        def report(share: float) -> None:
            worker.post(self, lambda: advance(share))
            worker.yield_to_requests(BRIEF_REST)
            if ended.is_set():
                raise Cancelled

        def finish(result: T) -> None:
            is_wanted = not ended.is_set() and self._document.opened == opened
            self._end(name, ended)
            if is_wanted:
                keep(result)
                self._document.touch()
                self.finished.emit(name)

        def fail(problem: Problem | None) -> None:
            self._end(name, ended)
            self._notices.report(problem)

        def submit() -> None:
            self._ended[name] = ended
            advance(0.0)
            worker.submit(self, name, lambda: job(device, report), finish, fail)

        if name in self.progress:
            return
        if self._training.active:
            # A paused run holds the worker, so it has to end first.
            self._training.stop(submit)
        else:
            submit()

    def _end(self, name: ExperimentName, ended: Event) -> None:
        if not ended.is_set():
            ended.set()
            del self.progress[name], self._ended[name]
            self.changed.emit()
