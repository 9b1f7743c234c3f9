"""The one thread that owns every Keras model.

It runs one long task at a time, such as training, and answers short questions between the task's slices.
Callbacks always run on the GUI thread, and are dropped if their owner is gone.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, Signal
from shiboken6 import isValid

from core.i18n import _
from core.jobs.weights import Model, Weights, model_of
from core.problems import Problem, explained

T = TypeVar("T")
# At full speed a view waits this many times its own cost between answers, so it slows training little.
_PATIENCE = 20
# macOS gives a thread 512 KB, which tracing a model overflows.
_STACK_BYTES = 16 * 2**20
# Only a task that rests lets others run aside. This rest costs it next to nothing.
BRIEF_REST = 1e-4


class Cancelled(Exception):
    pass


@dataclass(eq=False)
class _Request:
    owner: QObject
    job: Callable[[], Any]
    then: Callable[[Any], object]
    # Given None if the request was cancelled.
    failed: Callable[[Problem | None], object]
    urgent: bool = False
    must_finish: bool = False
    cancelled: threading.Event = field(default_factory=threading.Event)


class Worker(QThread):
    # Why TensorFlow did not load, or None once it has.
    loaded = Signal(object)
    # A question that failed, which its asker has no way to show.
    troubled = Signal(object)
    _posted = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.setStackSize(_STACK_BYTES)
        # The thread calls this as it starts.
        self.before_loading: Callable[[], None] = lambda: None
        self.ready = False
        # Both are set before `ready`.
        self.gpus: list[str] = []
        self.why_no_gpu: Callable[[], str] = lambda: _("TensorFlow has not loaded yet.")
        self._wake = threading.Condition()
        self._tasks: dict[str, _Request] = {}
        # The task under way, and on top of it the one that runs aside while it rests.
        self._running: list[_Request] = []
        self._questions: dict[tuple[int, str], _Request] = {}
        self._not_before: dict[tuple[int, str], float] = {}
        self._closing = self._nudged = False
        self._broken: Problem | None = None
        # Worker thread only: the weights in training, and the model that has them.
        self.live: tuple[Weights, Model] | None = None
        # Worker thread only: the weights that were asked about last, since the pad asks at every move.
        self._last: tuple[Weights, Model] | None = None
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    # Called on the GUI thread

    def ask(
        self,
        owner: QObject,
        slot: str,
        weights: Weights,
        question: Callable[[Model], T],
        then: Callable[[T], object],
        urgent: bool = False,
    ) -> None:
        """Have `question` called with a model that has `weights`. A newer one in its slot replaces it."""
        request = _Request(owner, lambda: question(self._model(weights)), then, self._report, urgent)
        with self._wake:
            self._questions[id(owner), slot] = request
            self._wake.notify()

    def submit(
        self,
        owner: QObject,
        slot: str,
        job: Callable[[], T],
        then: Callable[[T], object],
        failed: Callable[[Problem | None], object],
        aside: bool = False,
        must_finish: bool = False,
    ) -> None:
        """Queue a long task in place of any in the same slot. It should call `yield_to_requests` every 50 ms.

        One that is `aside` takes only seconds, and may run while another task rests, as a paused run does.
        Closing waits for one that `must_finish`, such as an export.
        """
        with self._wake:
            self._tasks.pop(slot, None)
            self._tasks[slot] = _Request(owner, job, then, failed, urgent=aside, must_finish=must_finish)
            self._wake.notify()

    def cancel_tasks(self) -> None:
        """All but those that are `aside`, which the user expects to finish: an export, say."""
        with self._wake:
            for request in [*self._tasks.values(), *self._running]:
                if not request.must_finish and (self._closing or not request.urgent):
                    request.cancelled.set()
            self._wake.notify()

    def nudge(self) -> None:
        """End the task's current rest, because something that it watches has changed."""
        with self._wake:
            self._nudged = True
            self._wake.notify()

    @property
    def idle(self) -> bool:
        with self._wake:
            return not (self._running or self._tasks or self._questions)

    @property
    def has_waiting_tasks(self) -> bool:
        """Any thread may ask."""
        with self._wake:
            return not all(task.urgent for task in self._tasks.values())

    def close(self) -> None:
        self._closing = True
        self.cancel_tasks()
        self.wait()

    def _report(self, problem: Problem | None) -> None:
        if problem and problem is not self._broken:
            self.troubled.emit(problem)

    def _deliver(self, owner: QObject, call: Callable[[], object]) -> None:
        if isValid(owner) and not self._closing:
            call()

    # Called on the worker thread

    def post(self, owner: QObject, call: Callable[[], object]) -> None:
        self._posted.emit(owner, call)

    def yield_to_requests(self, rest: float = 0.0) -> None:
        """Answer the waiting questions, and go on answering for `rest` seconds. Raises if cancelled."""
        until = time.perf_counter() + rest
        while True:
            self._answer(hurried=not rest)
            if rest and self._did_next_task(only_aside=True):
                until = 0  # It may have used up a nudge that was meant for this rest.
            with self._wake:
                if self._running and self._running[-1].cancelled.is_set():
                    raise Cancelled
                left = until - time.perf_counter()
                if left <= 0 or self._nudged:
                    self._nudged = False
                    return
                if not self._questions:
                    self._wake.wait(left)

    def answer_urgent(self) -> None:
        """For a slow question to call between its pieces, so that the pad never waits for it."""
        self._answer(hurried=False, only_urgent=True)

    def run(self) -> None:
        self._load()
        while not self._closing:
            self._answer(hurried=False)
            with self._wake:
                self._wake.wait_for(lambda: self._tasks or self._questions or self._closing)
            self._did_next_task(only_aside=False)
        # Closing has cancelled all but those that must finish.
        while self._did_next_task(only_aside=False):
            pass

    def _did_next_task(self, only_aside: bool) -> bool:
        with self._wake:
            slot = next((slot for slot, task in self._tasks.items() if task.urgent or not only_aside), None)
            if slot is None:
                return False
            self._running.append(self._tasks.pop(slot))
        self._carry_out(self._running[-1])
        with self._wake:
            self._running.pop()
        return True

    def _load(self) -> None:
        try:
            self.before_loading()
            from core.engine import startup

            startup.load()
            from core.engine import devices

            self.gpus, self.why_no_gpu = devices.gpus(), devices.why_no_gpu
        except Exception as error:
            self._broken = explained(error)
        self.ready = True
        self.post(self, lambda: self.loaded.emit(self._broken))

    def _answer(self, hurried: bool, only_urgent: bool = False) -> None:
        with self._wake:
            slots = sorted(self._questions, key=lambda slot: not self._questions[slot].urgent)
        for slot in slots:
            started = time.perf_counter()
            request = self._questions.get(slot)
            is_early = hurried and started < self._not_before.get(slot, 0)
            if request is None or (not request.urgent and (only_urgent or is_early)):
                continue
            self._carry_out(request)
            with self._wake:
                if self._questions[slot] is request:
                    del self._questions[slot]
            self._not_before[slot] = started + min(2, _PATIENCE * (time.perf_counter() - started))

    def _carry_out(self, request: _Request) -> None:
        try:
            if self._broken:
                raise self._broken
            if request.cancelled.is_set():
                raise Cancelled
            result = request.job()
            self.post(request.owner, lambda: request.then(result))
        except Cancelled:
            self.post(request.owner, lambda: request.failed(None))
        except Exception as error:
            problem = explained(error)
            self.post(request.owner, lambda: request.failed(problem))

    def _model(self, weights: Weights) -> Model:
        if self.live and self.live[0] is weights:
            return self.live[1]
        if weights.checkpoint is None:
            raise Cancelled  # Their training has not begun, or is over.
        if not (self._last and self._last[0] is weights):
            self._last = weights, model_of(weights.project, weights.checkpoint)
        return self._last[1]
