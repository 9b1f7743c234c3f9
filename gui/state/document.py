"""The open work: a project with its undo history, and its runs. GUI thread only."""

import time
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.files.project_file import Work
from core.i18n import _
from core.jobs.weights import Weights
from core.project.examples import DEFAULT, Example, example, examples
from core.project.project import Data, Project
from core.runs.run import Run
from core.runs.snapshots import Snapshot

# Edits of one setting that follow each other this quickly are undone together.
_MERGE_SECONDS = 1.5


@dataclass(frozen=True)
class _UndoStep:
    name: str
    project: Project


class Document(QObject):
    changed = Signal()
    # Other work was opened, so views should forget what they had selected.
    replaced = Signal()
    # A run began, ended, paused, or was chosen, scored or deleted.
    runs_changed = Signal()
    overlay_changed = Signal()
    # The curves grew.
    progressed = Signal()
    # Views that show the network's answers should ask again.
    weights_changed = Signal()
    # The path or the unsaved mark changed.
    saved_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = example(DEFAULT).project
        self.path: Path | None = None
        self.runs: list[Run] = []
        self.run: Run | None = None
        self.overlaid: list[Run] = []
        # Snapshots of the run on screen, and the one that the views are rewound to.
        self.snapshots: list[Snapshot] = []
        self.moment: Snapshot | None = None
        # Stands for the weights inside the worker while a run is active.
        self.live: Weights | None = None
        self.revision = self.saved_revision = 0
        # Counts how often other work took the place of the open one.
        self.opened = 0
        self._left: dict[tuple[str, object], Data] = {}
        self._undo: list[_UndoStep] = []
        self._redo: list[_UndoStep] = []
        self._merging: tuple[object, float] = (None, 0.0)

    # The project

    def edit(self, project: Project, name: str, merge: object = None) -> None:
        """The one door for every change. `name` says what Undo would take back."""
        if project == self.project:
            return
        key, when = self._merging
        if merge is None or merge != key or time.monotonic() - when > _MERGE_SECONDS:
            self._undo.append(_UndoStep(name, self.project))
        self._merging = merge, time.monotonic()
        self._redo.clear()
        self._set(project)

    @property
    def undo_name(self) -> str | None:
        return self._undo[-1].name if self._undo else None

    @property
    def redo_name(self) -> str | None:
        return self._redo[-1].name if self._redo else None

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def _travel(self, source: list[_UndoStep], back: list[_UndoStep]) -> None:
        if source:
            step = source.pop()
            back.append(_UndoStep(step.name, self.project))
            self._merging = None, 0.0
            self._set(step.project)

    def _set(self, project: Project) -> None:
        self.project = project
        self.touch()
        self.changed.emit()

    def switch_data(self, name: str) -> None:
        """A dataset comes back as it was left, with its painted points and its choice of columns."""
        project = self.project
        self._left[project.data.source, project.data_only.imported] = project.data
        switched = project.with_source(name)
        earlier = self._left.get((name, switched.data_only.imported))
        self.edit(replace(switched, data=earlier) if earlier else switched, _("Dataset"))

    @property
    def example(self) -> Example | None:
        """The example that the project is, while it is unchanged."""
        return next((each for each in examples() if each.project == self.project.for_training), None)

    # Runs

    def add_run(self, run: Run) -> None:
        run.number = 1 + max((other.number for other in self.runs), default=0)
        self.runs.append(run)
        self.touch()
        self.show_run(run)

    def show_run(self, run: Run | None) -> None:
        if run is not self.run:
            self.run, self.snapshots, self.moment = run, [], None
        self.announce_run()

    def restore(self, run: Run) -> None:
        """Bring back a run with the project that it trained. The user's drawings and data stay."""
        self.edit(self.with_own_data(run.project), _("Restore a run"))
        self.show_run(run)

    def with_own_data(self, project: Project) -> Project:
        """`project`, holding the drawings and imported data of the open one where it has none."""
        return replace(
            project,
            drawings=self.project.drawings or project.drawings,
            imported=project.imported or self.project.imported,
        )

    def delete_run(self, run: Run) -> None:
        self.runs.remove(run)
        self.overlaid = [other for other in self.overlaid if other is not run]
        self.touch()
        self.show_run(None if run is self.run else self.run)

    def overlay(self, runs: list[Run]) -> None:
        self.overlaid = runs
        self.overlay_changed.emit()

    def rewind(self, epoch: float | None) -> None:
        """Show the snapshot nearest to `epoch` in every view, or the present for None."""
        nearest = None
        if epoch is not None and self.run and self.snapshots and epoch < self.snapshots[-1].epoch:
            nearest = min(self.snapshots, key=lambda snapshot: abs(snapshot.epoch - epoch))
        moment = None if nearest and self.run and nearest.epoch >= self.run.epoch else nearest
        if moment is not self.moment:
            self.moment = moment
            self.weights_changed.emit()

    def announce_run(self) -> None:
        self.runs_changed.emit()
        self.announce_progress()

    def announce_progress(self) -> None:
        self.progressed.emit()
        self.weights_changed.emit()

    @property
    def run_weights(self) -> Weights | None:
        """The weights of the run on screen: as rewound, as they are in training, or as it left them."""
        run = self.run
        if run is None:
            return None
        if self.moment:
            return Weights(run.project, self.moment.checkpoint)
        if run.state == "running" or (run.active and not run.checkpoint):
            return self.live
        return Weights(run.project, run.checkpoint) if run.checkpoint else None

    @property
    def weights(self) -> Weights | None:
        """`run_weights`, if they can answer about the data that is chosen now."""
        weights, source = self.run_weights, self.project.source
        if weights is None or not weights.project.source.is_like(source):
            return None
        return (
            weights if source.is_digits or weights.project.data.source == self.project.data.source else None
        )

    # The file

    @property
    def name(self) -> str:
        return self.path.stem if self.path else _("Untitled")

    @property
    def modified(self) -> bool:
        return self.revision != self.saved_revision

    def touch(self) -> None:
        self.revision += 1
        self.saved_changed.emit()

    def mark_saved(self, path: Path | None, revision: int) -> None:
        self.path, self.saved_revision = path, revision
        self.saved_changed.emit()

    def work(self) -> Work:
        """A copy that another thread can save. An active run is kept as stopped at its last checkpoint."""
        copies = tuple(run.as_saved() for run in self.runs)
        return Work(self.project, copies, copies[self.runs.index(self.run)] if self.run else None)

    def load(self, work: Work, path: Path | None) -> None:
        self.project, self.runs, self.run = work.project, list(work.runs), work.run
        self.overlaid, self.snapshots, self.moment = [], [], None
        self._undo, self._redo, self._merging, self._left = [], [], (None, 0.0), {}
        self.revision, self.opened = self.revision + 1, self.opened + 1
        self.mark_saved(path, self.revision)
        self.replaced.emit()
        self.changed.emit()
        self.announce_run()
