"""A thread for loading or saving, so that the window never waits for a disk."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from core.problems import Problem, explained

T = TypeVar("T")


class Background(QObject):
    """Jobs run one at a time, in order. Callbacks run on the GUI thread, unless their owner is gone."""

    _done = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1)
        self._waiting: dict[
            Future[Any], tuple[QObject, Callable[[Any], object], Callable[[Problem], object]]
        ] = {}
        self._done.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._waiting

    def run(
        self,
        owner: QObject,
        job: Callable[[], T],
        then: Callable[[T], object],
        failed: Callable[[Problem], object],
    ) -> Future[T]:
        future = self._pool.submit(job)
        self._waiting[future] = owner, then, failed
        future.add_done_callback(self._done.emit)
        return future

    def close(self) -> None:
        """Finish the jobs, and drop their callbacks."""
        self._pool.shutdown()
        self._waiting.clear()

    def _deliver(self, future: Future[Any]) -> None:
        if future not in self._waiting:
            return
        owner, then, failed = self._waiting.pop(future)
        if future.cancelled() or not isValid(owner):
            return
        if error := future.exception():
            failed(explained(error))
        else:
            then(future.result())
