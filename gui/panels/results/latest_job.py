"""A job of a few seconds on the worker, which gives up as soon as its answer is no longer wanted."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject

from core.problems import Problem
from gui.state.lab import Lab
from gui.threads.worker import Cancelled

T = TypeVar("T")


class LatestJob(QObject):
    def __init__(self, owner: QObject, lab: Lab, slot: str) -> None:
        super().__init__(owner)
        self._worker, self._slot = lab.worker, slot
        # What the last job was asked for, whether it is under way or done.
        self.wanted: object = None
        # A new run must not wait for it.
        lab.document.runs.added.connect(self.drop)

    def drop(self) -> None:
        self.wanted = None

    def start(
        self,
        wanted: object,
        job: Callable[[Callable[[], None]], T],
        then: Callable[[T], object],
        refused: Callable[[Problem], object],
    ) -> None:
        """`job` is given what it must call between its pieces."""
        self.wanted = wanted

        def between() -> None:
            self._worker.yield_to_requests()
            if self.wanted is not wanted:
                raise Cancelled

        def finish(result: T) -> None:
            if self.wanted is wanted:
                then(result)

        def fail(problem: Problem | None) -> None:
            if self.wanted is wanted and problem:
                refused(problem)
            elif self.wanted is wanted:
                self.drop()

        self._worker.submit(self, self._slot, lambda: job(between), finish, fail, aside=True)
