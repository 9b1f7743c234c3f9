"""Follows the run that the worker trains, and keeps the list of runs up to date with it. GUI thread only."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from core.jobs.weights import Weights
from core.problems import Problem
from core.runs.recording import Recording
from core.runs.run import Run, State
from core.runs.snapshots import Snapshot
from gui.state.document import Document
from gui.state.scoring import Scoring
from gui.threads.training_task import Controls, Report, TrainingTask
from gui.threads.worker import Worker

_REDRAW_AT_EASE_MS = 5
_REDRAW_AT_FULL_SPEED_MS = 250


class Recorder(QObject):
    ended = Signal()
    # The run and its problem. It comes after `ended`.
    failed = Signal(object, object)
    # Why the run goes on without the GPU.
    left_gpu = Signal(str)

    def __init__(self, document: Document, worker: Worker, scoring: Scoring) -> None:
        super().__init__(document)
        self._document, self._worker, self._scoring = document, worker, scoring
        self._runs, self._timeline = document.runs, document.timeline
        # The active run, as the views last heard of it.
        self.run: Run | None = None
        # Where the active or last run was placed; empty until it has begun.
        self.placed = ""
        self._recording: Recording | None = None
        # A run takes a moment to stop, and other work may have been opened meanwhile.
        self._is_listed = False
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self._advance)
        document.runs.loaded.connect(self._unlist)

    def begin(self, run: Run, earlier: list[Snapshot], controls: Controls, device: str) -> None:
        """`earlier` are the snapshots that `run` inherits. One that has begun keeps its place in the list."""
        self.run = run if run.has_begun else replace(run, number=self._runs.next_number)
        self.placed, self._is_listed = "", True
        recording = self._recording = Recording(self.run)
        live = self._timeline.live = Weights(run.project, None)
        if run.has_begun:
            self._scoring.forget(run)
            self._runs.update(run)
        else:
            self._runs.add(self.run)
        self._timeline.snapshots = earlier

        def report(news: Report) -> None:
            self._worker.post(self, lambda: self._record(recording, controls, news))

        task = TrainingTask(self._worker, live, controls, report)
        self._worker.cancel_tasks()
        self._worker.submit(
            self,
            "train",
            lambda: task(device, run.checkpoint, run.has_begun),
            lambda _none: None,
            lambda problem: self._fail(recording, problem),
        )

    def set_paused(self, paused: bool) -> None:
        self._announce("paused" if paused else "running")

    def end(self, state: State) -> None:
        if self._recording:
            self._end(self._recording.as_run(state))

    def _record(self, recording: Recording, controls: Controls, news: Report) -> None:
        if recording is not self._recording or self.run is None:
            return
        is_first = recording.progress == 0 and news.epoch > 0
        if news.fallback and news.device != self.placed:
            self.left_gpu.emit(news.fallback)
        self.placed = news.device
        recording.set_rate(news.rate)
        recording.record(news.epoch, news.seconds, news.ended, news.glimpse)
        if news.checkpoint:
            recording.set_checkpoint(news.checkpoint)
        if news.checkpoint and self._is_listed:
            self._document.touch()
            if news.is_snapshot and self.run is self._runs.shown:
                epoch = self.run.first_epoch + news.epoch
                self._timeline.snapshots.append(Snapshot(epoch, news.checkpoint))
        if news.state == "finished" or news.state == "stopped":
            self.end(news.state)
        elif news.state == "paused" and controls.paused:
            self.set_paused(True)
        elif is_first:
            self._announce(self.run.state)
        elif not self._redraw.isActive():
            self._redraw.start(_REDRAW_AT_EASE_MS if news.at_ease else _REDRAW_AT_FULL_SPEED_MS)

    def _announce(self, state: State) -> None:
        if self._recording and self._is_listed:
            self._redraw.stop()
            self.run = self._recording.as_run(state)
            self._runs.update(self.run)

    def _advance(self) -> None:
        if self._recording and self.run and self._is_listed:
            self.run = self._recording.as_run(self.run.state)
            self._runs.advance(self.run)

    def _fail(self, recording: Recording, problem: Problem | None) -> None:
        if recording is not self._recording:
            return
        # The curves and the snapshots end where the last sound weights are from.
        broken = recording.as_run("running")
        run = replace(broken.as_saved(), state="failed" if problem else "stopped")
        if problem:
            # A change of rate may be the cause, so its mark stays.
            changes = tuple((min(epoch, run.epoch), rate) for epoch, rate in broken.rate_changes)
            run = replace(run, rate_changes=changes)
        if self._is_listed and self.run is self._runs.shown:
            self._timeline.end_at(run.epoch)
        self._end(run)
        if problem:
            self.failed.emit(run, problem)

    def _end(self, run: Run) -> None:
        self.run = self._recording = None
        self._redraw.stop()
        if self._is_listed:
            self._runs.update(run)
            if run.checkpoint:
                self._scoring.score(run)
        else:
            self._runs.announce()
        self.ended.emit()

    def _unlist(self) -> None:
        self._is_listed = False
