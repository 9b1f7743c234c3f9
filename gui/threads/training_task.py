"""One run as the worker carries it out: pacing, pausing, stepping, and reporting to the window."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from core.jobs.training import begin, encode_ahead
from core.jobs.weights import Model, Weights
from core.project.tasks.score import Score
from core.runs import snapshots
from core.runs.checkpoint import Checkpoint
from core.runs.recording import FEWEST_GLIMPSES, MOST_DETAILED_EPOCHS
from core.runs.run import Glimpse, Point
from core.samples.dataset import load
from gui.threads.pace import Pace
from gui.threads.worker import BRIEF_REST, Worker

if TYPE_CHECKING:
    from core.engine.trainer import Trainer

Stride = Literal["batch", "epoch"]
TaskState = Literal["running", "paused", "finished", "stopped", "interrupted"]
_FRAME = 1 / 40
# A checkpoint is sent at least this often, so that a save or a crash has recent weights.
_CHECKPOINT_SECONDS = 5
_GLIMPSE_ROWS = 256
# The glimpses of a run's first epoch, of its second, and of each later one.
_GLIMPSES = (32, 16, 8)
# So that they take little of the time, at least this many samples train between two of them.
_FEWEST_BETWEEN_GLIMPSES = 1000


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
    state: TaskState = "running"
    ended: tuple[Point, ...] = ()
    glimpse: Glimpse | None = None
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
        self._granted_until = 0
        self._checkpoint_due = 0.0
        self._unglimpsed: list[tuple[int, Score]] = []

    def __call__(self, device: str, start: Checkpoint | None, finishing: bool) -> None:
        project = self._live.project
        encode_ahead(project, load(project), self._worker.yield_to_requests)
        self._trainer: Trainer = begin(project, load(project), device, start, finishing)
        first, step = self._trainer.checkpoint(), self._trainer.step
        self._pace = Pace(step, self._trainer.total_steps)
        planned = snapshots.snapshot_steps(self._trainer.total_steps, first)
        self._snapshots = [step, *(later for later in planned if later > step)] if planned else []
        model = Model(project, first.preparation, self._trainer.checkpoint, self._trainer.predict)
        self._worker.live = self._live, model
        try:
            self._send("running")
            self._train()
            self._send("finished" if self._trainer.done else "stopped")
        except Exception:
            # The trainer holds the last weights that are known to be sound.
            with suppress(Exception):
                self._send("interrupted")
            raise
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
            self._worker.yield_to_requests(
                max(BRIEF_REST, began + _FRAME - time.perf_counter()) if spare else 0.0
            )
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
        per_second = 1 / (seconds * self._share_per_step())
        # A network that is slower than the pace must not save up steps for a later burst.
        most = max(2, 0.25 * per_second)
        self._credit = min(self._credit + elapsed * per_second, most)
        self._at_ease = self._credit < most
        return max(math.floor(self._credit), self._trainer.step == 0)

    def _share_per_step(self) -> float:
        return self._pace.share_per_step(self._trainer.step, self._trainer.earliest_end)

    def _advance(self, most: int) -> None:
        trainer, before = self._trainer, self._trainer.step
        if trainer.rate != self._controls.rate:
            trainer.rate = self._controls.rate
        most = min(most, self._snapshots[0] - before) if self._snapshots else most
        planned = self._next_glimpse()
        most = min(most, planned - before) if planned else most
        share = self._share_per_step()
        piece = trainer.advance(most, between=self._worker.answer_urgent)
        self._pace.spend(share * (trainer.step - before))
        self._credit = max(0.0, self._credit - (trainer.step - before))
        self._unglimpsed.append((trainer.step - before, piece.train))
        stepped = self._controls.paused and trainer.step == self._granted_until
        is_due = trainer.step == planned or (stepped and not piece.ended)
        glimpse = self._glimpse(piece.ended) if is_due else None
        if glimpse or piece.ended:
            self._unglimpsed = []
        self._send("running", piece.ended, glimpse)

    def _next_glimpse(self) -> int | None:
        """Its step. That depends on the data alone, so neither the pace nor the limit changes the curves."""
        trainer = self._trainer
        if trainer.step == 0:
            return 1
        epoch, done = divmod(trainer.step, trainer.steps_per_epoch)
        room = len(trainer.dataset.train) // _FEWEST_BETWEEN_GLIMPSES
        stretches = min(_GLIMPSES[min(epoch, len(_GLIMPSES) - 1)], room, trainer.steps_per_epoch)
        if stretches <= FEWEST_GLIMPSES or epoch >= MOST_DETAILED_EPOCHS:
            return None
        ends = (trainer.steps_per_epoch * stretch // stretches for stretch in range(1, stretches + 1))
        return trainer.step - done + next(end for end in ends if end > done)

    def _glimpse(self, ended: tuple[Point, ...]) -> Glimpse:
        """A large validation part is sampled anew each time, so that no lucky sample lifts every estimate."""
        trainer, rows = self._trainer, self._trainer.dataset.validation
        train = trainer.training_score(Score.mean(self._unglimpsed))
        if ended:
            return Glimpse(epoch=0, train=train, validation=ended[-1].validation, is_exact=True)
        if not len(rows):
            return Glimpse(epoch=0, train=train, validation=None)
        is_exact = len(rows) <= _GLIMPSE_ROWS
        if not is_exact:
            rows = np.random.default_rng(trainer.step).choice(rows, _GLIMPSE_ROWS, replace=False)
        return Glimpse(epoch=0, train=train, validation=trainer.score(rows), is_exact=is_exact)

    def _send(
        self,
        state: TaskState,
        ended: tuple[Point, ...] = (),
        glimpse: Glimpse | None = None,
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
