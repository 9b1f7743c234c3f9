"""Starting, steering and recording runs. GUI thread only; the worker's half is `training_task`."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from core.i18n import _, number
from core.jobs import transfer
from core.jobs.training import scores
from core.jobs.weights import Weights
from core.problems import Problem
from core.project.checks import blocking
from core.project.stages import parameters, stages
from core.project.tasks.score import Score
from core.runs import snapshots
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run, State
from core.runs.snapshots import Snapshot
from core.samples.dataset import Dataset, load
from gui.state.data_loader import DataLoader
from gui.state.document import Document
from gui.state.notices import Notice, Notices
from gui.threads.training_task import Controls, Report, Stride, TrainingTask
from gui.threads.worker import Worker

# How long a run lasts at least, in seconds, at each notch of the speed control.
PACES = (120.0, 45.0, 15.0, 5.0, 2.0, 0.0)
_REDRAW_MS = {True: 5, False: 250}
_EDITING_PAUSE_MS = 350
# Larger networks are built only when Train is pressed.
_MOST_PREPARED = 2_000_000

Start = Callable[[Dataset], Checkpoint | None]


class TrainingController(QObject):
    # The device, the pace or the source run changed.
    changed = Signal()

    def __init__(self, document: Document, data: DataLoader, worker: Worker, notices: Notices) -> None:
        super().__init__(document)
        self._document, self._data, self._worker, self._notices = document, data, worker, notices
        self.device = "auto"
        # Where the active or last run was placed; empty until it has begun.
        self.placed = ""
        self.pace = 5.0
        # The run whose weights Train starts from, as far as they fit.
        self.source_run: Run | None = None
        # Tracing keeps the worker from answering the pad, so it is done only where Train is likely next.
        self.prepares = False
        self.active: Run | None = None
        self._controls = Controls(0, 0)
        self._last_project = document.project
        self._afterwards: Callable[[], object] | None = None
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(document.announce_progress)
        self._editing_pause = QTimer(self, singleShot=True, interval=_EDITING_PAUSE_MS)
        self._editing_pause.timeout.connect(self._prepare)
        document.changed.connect(self._follow_edit)
        document.replaced.connect(self._forget)
        data.changed.connect(self._editing_pause.start)

    # What the user can do

    def start(self, first: Stride | None = None, unpaced: bool = False) -> None:
        kept, start = self.beginning()
        run = Run(project=self._document.project.for_training, kept_layers=kept)
        self._launch(run, start, first=first, unpaced=unpaced)

    def beginning(self) -> tuple[int, Start]:
        """How many layers Train would not start afresh, and their weights.

        They are the source run's. Without a source run, a locked layer keeps those of the run on screen.
        """
        project, source_run = self._document.project.for_training, self.source_run or self._document.run
        kept = transfer.kept_stages(source_run, project) if source_run else []
        kept = [stage for stage in kept if self.source_run or not stage.layer.trainable]
        return len(
            kept
        ), lambda data: transfer.carried(source_run, kept, project, data.preparation) if source_run else None

    @property
    def can_continue(self) -> bool:
        weights, run = self._document.run_weights, self._document.run
        free = not self.active or self._document.moment is not None
        return bool(
            free and run and weights and weights.checkpoint and run.can_continue(self._document.project)
        )

    def resume(self, first: Stride | None = None, unpaced: bool = False) -> None:
        """Continue, from the moment on screen, as a new run."""
        document = self._document
        run, weights = document.run, document.run_weights
        if not (self.can_continue and run and weights and weights.checkpoint):
            return
        start, epoch = weights.checkpoint, document.moment.epoch if document.moment else run.epoch
        child = run.child(document.project.for_training, epoch, start)
        self._launch(
            child, lambda _dataset: start, snapshots.inherited(document.snapshots, epoch), first, unpaced
        )

    def start_from(self, checkpoint: Checkpoint) -> None:
        """Train the project at full speed from weights that fit its layers."""
        project = self._document.project.for_training
        run = Run(project=project, kept_layers=sum(bool(stage.parameters) for stage in stages(project)))
        self._launch(run, lambda _dataset: checkpoint, unpaced=True)

    def toggle_pause(self) -> None:
        if self.active:
            self._controls.paused = not self._controls.paused
            if not (self._controls.paused and self.placed):
                self._document.rewind(None)
                self._set_paused(self._controls.paused)
            self._worker.nudge()

    def step(self, stride: Stride) -> None:
        """Take one stride and pause, in the active run or in a new one."""
        if self.active:
            self._document.rewind(None)
            self._controls.strides.append(stride)
            self._controls.paused = True
            self._worker.nudge()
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
            self._end("stopped")

    def reset(self) -> None:
        """Go back to an untrained network. The run stays in the list."""
        self.stop(lambda: self._document.show_run(None))

    def set_pace(self, seconds: float) -> None:
        self.pace = self._controls.seconds = seconds
        self.changed.emit()

    def set_device(self, device: str) -> None:
        self.device = device
        self.changed.emit()

    def set_source_run(self, run: Run | None) -> None:
        self.source_run = run
        self.changed.emit()

    def prepare_soon(self, wanted: bool) -> None:
        self.prepares = wanted
        self._editing_pause.start()

    # Following the worker

    def _launch(
        self,
        run: Run,
        start: Start,
        earlier: list[Snapshot] | None = None,
        first: Stride | None = None,
        unpaced: bool = False,
    ) -> None:
        """With `first`, the run takes that one stride and pauses."""
        if self.active:
            self.stop(lambda: self._launch(run, start, earlier, first, unpaced))
            return
        if not self._is_ready():
            return
        document = self._document
        controls = Controls(run.rate, 0 if unpaced else self.pace, bool(first), [first] if first else [])
        self.active, self.placed, self._controls = run, "", controls
        document.live = Weights(run.project, None)
        document.add_run(run)
        document.snapshots = earlier or []
        self._notices.clear()

        def report(news: Report) -> None:
            self._worker.post(self, lambda: self._record(run, news))

        task, device = TrainingTask(self._worker, document.live, controls, report), self.device
        self._worker.cancel_tasks()
        self._worker.submit(
            self,
            "train",
            lambda: task(device, start),
            lambda _none: None,
            lambda problem: self._fail(run, problem),
        )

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

    def _record(self, run: Run, news: Report) -> None:
        if run is not self.active:
            return
        document, first = self._document, not self.placed
        first_point = run.epoch == run.first_epoch and news.epoch > 0
        if news.rate != run.rate:
            run.rate_changes.append((run.epoch, news.rate))
        run.record(news.epoch, news.ended, news.glimpse)
        run.seconds, self.placed = news.seconds, news.device
        if news.checkpoint:
            run.checkpoint, run.checkpoint_epoch = news.checkpoint, run.epoch
            if run in document.runs:
                document.touch()
            if news.is_snapshot and run is document.run:
                document.snapshots.append(Snapshot(run.epoch, news.checkpoint))
        if news.state == "finished" or news.state == "stopped":
            self._end(news.state)
        elif news.state == "paused" and self._controls.paused:
            self._set_paused(True)
        elif first or first_point:
            document.announce_run()
        elif not self._redraw.isActive():
            self._redraw.start(_REDRAW_MS[news.at_ease])

    def _set_paused(self, paused: bool) -> None:
        if self.active:
            self.active.state = "paused" if paused else "running"
            self._document.announce_run()

    def _end(self, state: State) -> None:
        run, afterwards = self.active, self._afterwards
        self.active = self._afterwards = None
        if run:
            run.state = state
            self._redraw.stop()
            self._document.announce_run()
            if run.checkpoint:
                self._score(run)
        if afterwards:
            afterwards()

    def _score(self, run: Run) -> None:
        def keep(found: dict[str, Score]) -> None:
            run.scores |= found
            self._document.runs_changed.emit()

        def job() -> dict[str, Score]:
            return scores(run, load(run.project), ["validation"], self._worker.yield_to_requests)

        self._worker.submit(self, "score", job, keep, self._notices.report)

    def _fail(self, run: Run, problem: Problem | None) -> None:
        if run is not self.active:
            return
        if problem:
            run.checkpoint = None
        self._end("failed" if problem else "stopped")
        if problem:
            self._notices.show(Notice("bad", problem.headline, problem.cause, self._remedies(run, problem)))

    def _remedies(self, run: Run, problem: Problem) -> tuple[tuple[str, Callable[[], object]], ...]:
        lower = max(1e-6, min(run.rate / 10, 0.01))

        def lower_rate() -> None:
            self._document.edit(self._document.project.with_training(learning_rate=lower), _("Learning rate"))
            self.start()

        def use_cpu() -> None:
            self.set_device("CPU")
            self.start()

        if problem.remedy == "lower-rate":
            return ((_("Try again at {rate}").format(rate=number(lower, "g")), lower_rate),)
        return ((_("Train on the CPU"), use_cpu),) if problem.remedy == "use-cpu" else ()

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
        self._editing_pause.start()

    def _forget(self) -> None:
        self.stop()
        self.set_source_run(None)

    def _prepare(self) -> None:
        project, dataset, device = self._document.project.for_training, self._data.dataset, self.device
        if self.active or not (self.prepares and dataset) or blocking(project):
            return
        if parameters(project) > _MOST_PREPARED:
            return

        def job() -> None:
            from core.engine.trainer import prepare

            prepare(project, dataset, device)

        # Whatever fails here fails again, and is reported, when Train is pressed.
        self._worker.submit(self, "prepare", job, lambda _none: None, lambda _problem: None)
