"""Starting and steering runs. GUI thread only; the worker's half is `training_task`."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.project.checks import blocking
from core.project.kept_weights import kept_stages
from core.runs import snapshots
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.runs.snapshots import Snapshot
from gui.state.data_loader import DataLoader
from gui.state.document import Document
from gui.state.notices import Notice, Notices
from gui.state.recorder import Recorder
from gui.threads.training_task import Controls, Stride
from gui.threads.worker import Worker

# How long a run lasts at least, in seconds, at each notch of the speed control.
PACES = (120.0, 45.0, 15.0, 5.0, 2.0, 0.0)


class TrainingController(QObject):
    # The device or the pace changed.
    changed = Signal()

    def __init__(
        self, document: Document, data: DataLoader, recorder: Recorder, worker: Worker, notices: Notices
    ) -> None:
        super().__init__(document)
        self._document, self._data, self._recorder = document, data, recorder
        self._worker, self._notices = worker, notices
        self.device = "auto"
        self.pace = 5.0
        self._controls = Controls(0, 0)
        self._last_project = document.project
        self._afterwards: Callable[[], object] | None = None
        document.changed.connect(self._follow_edit)
        document.replaced.connect(self.stop)
        recorder.ended.connect(self._go_on)

    @property
    def active(self) -> Run | None:
        return self._recorder.run

    @property
    def placed(self) -> str:
        """The device of the active or last run; empty until it has begun."""
        return self._recorder.placed

    # What the user can do

    def start(self, first: Stride | None = None, unpaced: bool = False) -> None:
        if self._document.pending.put_off(partial(self.start, first, unpaced)):
            return
        project = self._document.project.for_training
        self._launch(
            Run(project=project, kept_layers=len(kept_stages(project))), first=first, unpaced=unpaced
        )

    def start_from(self, checkpoint: Checkpoint) -> None:
        """A new run from weights that the user chose for the project's network."""
        self._launch(Run(project=self._document.project.for_training, checkpoint=checkpoint))

    @property
    def can_continue(self) -> bool:
        weights, run = self._document.timeline.weights, self._document.run
        free = not self.active or self._document.timeline.moment is not None
        return bool(
            free and run and weights and weights.checkpoint and run.can_continue(self._document.project)
        )

    def resume(self, first: Stride | None = None, unpaced: bool = False) -> None:
        """Continue, from the moment on screen, as a new run."""
        document = self._document
        if document.pending.put_off(partial(self.resume, first, unpaced)):
            return
        run, weights = document.run, document.timeline.weights
        if not (self.can_continue and run and weights and weights.checkpoint):
            return
        start, epoch = weights.checkpoint, document.timeline.epoch
        child = run.child(document.project.for_training, epoch, start)
        self._launch(
            child,
            snapshots.inherited(document.timeline.snapshots, epoch),
            first,
            unpaced,
        )

    @property
    def can_finish(self) -> bool:
        run = self._document.run
        return bool(run and run.is_unfinished and not self.active)

    def finish(self) -> None:
        """Take up the stopped run on screen where it was, as if it had only been paused."""
        run, project, timeline = self._document.run, self._document.project, self._document.timeline
        if not (run and self.can_finish):
            return
        is_steered = not run.is_out_of_date(project.with_training(learning_rate=run.rate))
        self._controls = Controls(project.training.learning_rate if is_steered else run.rate, self.pace)
        timeline.rewind(None)
        earlier = snapshots.inherited(timeline.snapshots, run.epoch)
        self._recorder.begin(run.resumed(), earlier, self._controls, self.device)
        self._notices.clear()

    def toggle_pause(self) -> None:
        if not self.active:
            self.finish()
        else:
            self._controls.paused = not self._controls.paused
            if not (self._controls.paused and self.placed):
                self._document.timeline.rewind(None)
                self._recorder.set_paused(self._controls.paused)
            self._worker.nudge()

    def step(self, stride: Stride) -> None:
        """Take one stride and pause, in the active run or in a new one."""
        if self.active:
            self._document.timeline.rewind(None)
            self._controls.strides.append(stride)
            self._controls.paused = True
            self._worker.nudge()
        elif self._document.pending.put_off(partial(self.step, stride)):
            return
        elif self.can_continue:
            self.resume(first=stride)
        else:
            self.start(first=stride)

    def stop(self, afterwards: Callable[[], object] | None = None) -> None:
        """End the active run, if there is one, and then call `afterwards`."""
        self._afterwards, self._controls.stop = afterwards, True
        self._worker.nudge()
        if not (self.active and self.placed):
            self._worker.cancel_tasks()
            self._recorder.end("stopped")
            self._go_on()

    def reset(self) -> None:
        """Go back to an untrained network. The run stays in the list."""
        self.stop(lambda: self._document.runs.show(None))

    def set_pace(self, seconds: float) -> None:
        self.pace = self._controls.seconds = seconds
        self.changed.emit()

    def set_device(self, device: str) -> None:
        self.device = device
        self.changed.emit()

    # Launching

    def _launch(
        self,
        run: Run,
        earlier: list[Snapshot] | None = None,
        first: Stride | None = None,
        unpaced: bool = False,
    ) -> None:
        """With `first`, the run takes that one stride and pauses."""
        if self.active:
            self.stop(lambda: self._launch(run, earlier, first, unpaced))
            return
        if not self._is_ready():
            return
        self._controls = Controls(
            run.rate, 0 if unpaced else self.pace, bool(first), [first] if first else []
        )
        self._recorder.begin(run, earlier or [], self._controls, self.device)
        self._notices.clear()

    def _go_on(self) -> None:
        afterwards, self._afterwards = self._afterwards, None
        if afterwards:
            afterwards()

    def _is_ready(self) -> bool:
        if self._data.problem:
            self._notices.report(self._data.problem)
        elif mistake := blocking(self._document.project):
            project = self._document.project

            def fix() -> None:
                if self._document.project == project:
                    self._document.edit(mistake.fixed, mistake.fix_label)

            self._notices.show(Notice("bad", mistake.headline, mistake.cause, ((mistake.fix_label, fix),)))
        else:
            return True
        return False

    # Following the document

    def _follow_edit(self) -> None:
        project = self._document.project
        # Only the rate box steers a run: a rate that came with other settings belongs to another experiment.
        if (
            self.active
            and self._last_project.with_training(learning_rate=project.training.learning_rate) == project
        ):
            self._controls.rate = project.training.learning_rate
        self._last_project = project
