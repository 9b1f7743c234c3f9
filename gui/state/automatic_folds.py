"""Cross-validates a run on little data by itself, whenever the worker has nothing else to do."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.i18n import _
from core.jobs.experiments import Trials, cross_validate, may_need_folds, needed_folds
from core.problems import Problem
from core.runs.run import Run
from core.runs.spread import Spread
from gui.state.document import Document
from gui.state.training import TrainingController
from gui.threads.worker import BRIEF_REST, Cancelled, Worker


class AutomaticFolds(QObject):
    # A run began or ceased to await its score, or another fold is done.
    changed = Signal()

    def __init__(self, document: Document, training: TrainingController, worker: Worker) -> None:
        super().__init__(document)
        self._document, self._runs = document, document.runs
        self._training, self._worker = training, worker
        # The numbers of the runs that have been on screen. Those that are waiting have not had their turn.
        self._known: set[int] = set()
        self._waiting: list[int] = []
        # For each run that awaits its score: how many folds it takes, and those that are done.
        self._awaited: dict[int, tuple[int, Trials]] = {}
        self._is_busy = False
        self._runs.changed.connect(self._notice)
        self._runs.loaded.connect(self._forget)

    def is_awaited(self, run: Run) -> bool:
        """Whether its validation part is too small to stand for it, and its folds are still to come."""
        return run.number in self._awaited and not run.cross_validation

    def progress_text(self, run: Run) -> str:
        """Empty unless it is awaited."""
        if not self.is_awaited(run):
            return ""
        folds, done = self._awaited[run.number]
        text = _("Little data, so cross-validating: fold {fold} of {folds}…")
        return text.format(fold=min(folds, len(done) + 1), folds=folds)

    def _notice(self) -> None:
        run = self._runs.shown
        if run and run.active:
            self._known.discard(run.number)
            self._awaited.pop(run.number, None)
        elif run and run.number not in self._known:
            self._known.add(run.number)
            if may_need_folds(run) and run.number not in self._waiting:
                self._waiting.append(run.number)
        self._start_next()

    def _start_next(self) -> None:
        if self._is_busy or self._training.active:
            return
        while self._waiting:
            run = self._runs.numbered(self._waiting[-1])
            if run and not run.cross_validation:
                self._start(run)
                return
            self._waiting.pop()

    def _start(self, run: Run) -> None:
        worker, device, opened = self._worker, self._training.device, self._document.opened

        done: Trials = self._awaited[run.number][1] if run.number in self._awaited else []
        told = len(done)

        def give_way(_share: float) -> None:
            nonlocal told
            if told != len(done):
                told = len(done)
                worker.post(self, self.changed.emit)
            worker.yield_to_requests(BRIEF_REST)
            if worker.has_waiting_tasks:
                raise Cancelled

        def job() -> Spread | None:
            folds = needed_folds(run)
            if not folds:
                return None
            worker.post(self, partial(self._await, opened, run.number, folds, done))
            give_way(0)
            return cross_validate(run, folds, device, give_way, done)

        def fail(problem: Problem | None) -> None:
            # After a problem, the validation score stands. A job that gave way goes on later.
            if problem:
                self._finish(opened, run.number, None)
            else:
                self._go_on()

        self._is_busy = True
        worker.submit(self, "automatic folds", job, partial(self._finish, opened, run.number), fail)

    def _await(self, opened: int, number: int, folds: int, done: Trials) -> None:
        if opened == self._document.opened:
            self._awaited[number] = folds, done
            self.changed.emit()

    def _finish(self, opened: int, number: int, spread: Spread | None) -> None:
        if opened == self._document.opened:
            self._waiting.remove(number)
            self._awaited.pop(number, None)
            run = self._runs.numbered(number)
            if spread and run and not run.cross_validation:
                self._runs.add_findings(replace(run, cross_validation=spread))
            self.changed.emit()
        self._go_on()

    def _go_on(self) -> None:
        self._is_busy = False
        self._start_next()

    def _forget(self) -> None:
        self._known, self._waiting, self._awaited = set(), [], {}
