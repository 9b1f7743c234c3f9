"""One run as the worker carries it out: pacing, pausing, stepping, and reporting to the window."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from core.jobs.training import begin
from core.jobs.weights import Model, Weights
from core.project.tasks.score import Score
from core.runs import snapshots
from core.runs.checkpoint import Checkpoint
from core.runs.run import Point
from core.samples.dataset import load
from gui.threads.worker import Worker

if TYPE_CHECKING:
    from core.engine.trainer import Trainer

Stride = Literal["batch", "epoch"]
_FRAME = 1 / 40
# A checkpoint is sent at least this often, so that a save or a crash has recent weights.
_CHECKPOINT_SECONDS = 5
_GLIMPSE_ROWS = 256
_MOST_GLIMPSES = 200
# Glimpses may take one part in this many of the time.
_GLIMPSE_PATIENCE = 50


@dataclass
class Controls:
    """The GUI thread writes these and nudges the worker, which reads them between slices."""

    rate: float
    # How long the whole run should take at least; 0 for full speed.
    seconds: float
    paused: bool = False
    # Each entry lets a paused run take one stride. The worker removes those that it has granted.
    strides: list[Stride] = field(default_factory=list)
    stop: bool = False


@dataclass(frozen=True)
class Report:
    epoch: float
    # Time spent training, without pauses.
    seconds: float
    rate: float
    device: str
    state: Literal["running", "paused", "finished", "stopped"] = "running"
    ended: tuple[Point, ...] = ()
    glimpse: Point | None = None
    checkpoint: Checkpoint | None = None
    is_snapshot: bool = False
    # Whether the pace leaves time to spare, so that the window can redraw freely.
    at_ease: bool = True
    # Why the run has left the GPU, if it has.
    fallback: str = ""


class TrainingTask:
    """Everything here runs on the worker thread."""

    def __init__(
        self, worker: Worker, live: Weights, controls: Controls, report: Callable[[Report], None]
    ) -> None:
        self._worker, self._live, self._controls, self._report = worker, live, controls, report
        self._seconds = self._credit = 0.0
        self._at_ease = True
        self._granted_until = self._glimpsed_step = 0
        self._glimpse_due = self._checkpoint_due = 0.0
        self._unglimpsed: list[tuple[int, Score]] = []

    def __call__(self, device: str, start: Checkpoint | None) -> None:
        project = self._live.project
        self._trainer: Trainer = begin(project, load(project), device, start)
        first = self._trainer.checkpoint()
        self._snapshots = snapshots.snapshot_steps(self._trainer.total_steps, first)
        model = Model(project, first.preparation, self._trainer.checkpoint, self._trainer.predict)
        self._worker.live = self._live, model
        try:
            self._send("running")
            self._train()
            self._send("finished" if self._trainer.done else "stopped")
        finally:
            self._worker.live = None

    def _train(self) -> None:
        trainer, controls = self._trainer, self._controls
        resting, clock = False, time.perf_counter()
        while not (trainer.done or controls.stop):
            if controls.paused and not self._granted():
                if not resting:
                    self._send("paused")
                self._worker.yield_to_requests(1.0)
                resting, clock = True, time.perf_counter()
                continue
            resting, began = False, time.perf_counter()
            most = self._granted() if controls.paused else self._paced(began - clock)
            self._seconds, clock = self._seconds + began - clock, began
            if most:
                self._advance(most)
            spare = bool(controls.seconds) and self._credit < 1 and not controls.paused
            self._worker.yield_to_requests(max(1e-4, began + _FRAME - time.perf_counter()) if spare else 0.0)
        self._seconds += time.perf_counter() - clock

    def _granted(self) -> int:
        """How many steps a paused run may still take."""
        step, epoch = self._trainer.step, self._trainer.steps_per_epoch
        if step >= self._granted_until and self._controls.strides:
            whole = self._controls.strides.pop(0) == "epoch"
            self._granted_until = (step // epoch + 1) * epoch if whole else step + 1
        return max(0, self._granted_until - step)

    def _paced(self, elapsed: float) -> int:
        total, seconds = self._trainer.total_steps, self._controls.seconds
        if not seconds:
            self._at_ease = False
            return total
        # A network that is slower than the pace must not save up steps for a later burst.
        most = max(2, 0.25 * total / seconds)
        self._credit = min(self._credit + elapsed * total / seconds, most)
        self._at_ease = self._credit < most
        return max(math.floor(self._credit), self._trainer.step == 0)

    def _advance(self, most: int) -> None:
        trainer, before = self._trainer, self._trainer.step
        if trainer.rate != self._controls.rate:
            trainer.rate = self._controls.rate
        most = min(most, self._snapshots[0] - before) if self._snapshots else most
        piece = trainer.advance(most, between=self._worker.answer_urgent)
        self._credit = max(0.0, self._credit - (trainer.step - before))
        self._unglimpsed = [] if piece.ended else [*self._unglimpsed, (trainer.step - before, piece.train)]
        self._send("running", piece.ended, self._glimpse())

    def _glimpse(self) -> Point | None:
        """A point inside an epoch: the steps since the last one, and a sample of the validation part."""
        trainer, began = self._trainer, time.perf_counter()
        apart = trainer.step - self._glimpsed_step >= trainer.total_steps / _MOST_GLIMPSES
        stepped = self._controls.paused and trainer.step == self._granted_until
        due = stepped or not self._glimpsed_step or (apart and began >= self._glimpse_due)
        if not (due and self._unglimpsed):
            return None
        validation = trainer.score(trainer.dataset.validation[:_GLIMPSE_ROWS])
        train, self._unglimpsed = Score.mean(self._unglimpsed), []
        self._glimpsed_step = trainer.step
        self._glimpse_due = began + min(0.5, _GLIMPSE_PATIENCE * (time.perf_counter() - began))
        return Point(epoch=0, train=train, validation=validation)

    def _send(
        self,
        state: Literal["running", "paused", "finished", "stopped"],
        ended: tuple[Point, ...] = (),
        glimpse: Point | None = None,
    ) -> None:
        trainer, now = self._trainer, time.perf_counter()
        is_snapshot = bool(self._snapshots) and trainer.step >= self._snapshots[0]
        if is_snapshot:
            self._snapshots.pop(0)
        checkpoint = None
        if is_snapshot or state != "running" or now >= self._checkpoint_due:
            checkpoint, self._checkpoint_due = trainer.checkpoint(), now + _CHECKPOINT_SECONDS
        self._report(
            Report(
                epoch=trainer.step / trainer.steps_per_epoch,
                seconds=self._seconds,
                rate=trainer.rate,
                device=trainer.device,
                state=state,
                ended=ended,
                glimpse=glimpse,
                checkpoint=checkpoint,
                is_snapshot=is_snapshot,
                at_ease=self._at_ease,
                fallback=trainer.fallback,
            )
        )
