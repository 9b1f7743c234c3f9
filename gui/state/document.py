"""The open work: a project and its runs, and whether they are saved. Every edit comes through here.

GUI thread only.
"""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.files.work import Work
from core.i18n import _
from core.jobs.weights import Weights
from core.project.examples import DEFAULT, Example, example, examples
from core.project.kept_weights import keeping, with_locked_weights
from core.project.project import Project
from core.project.provenance import TrainedWeights
from core.runs.checkpoint import Checkpoint
from core.runs.datasets import data_key, has_own_samples
from core.runs.hand_in import HandIn
from core.runs.run import Run
from core.samples.input_kinds import input_kind
from gui.state.pending_edits import PendingEdits
from gui.state.runs import RunList
from gui.state.timeline import Timeline
from gui.state.undo import UndoHistory
from gui.widgets.one_change import one_change


class Document(QObject):
    changed = Signal()
    # Other work was opened, so views should forget what they had selected.
    replaced = Signal()
    # The path or the unsaved mark changed.
    saved_changed = Signal()
    hand_in_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = example(DEFAULT).project
        self.path: Path | None = None
        # The stamp that each file had when this work was read from it or saved to it, by its resolved path.
        # The saver thread adds to it, so that a save knows of the one that was queued just before.
        self.stamps: dict[Path, str] = {}
        self.history = UndoHistory()
        self.pending = PendingEdits()
        self.hand_in = HandIn()
        self.runs = RunList(self)
        self.timeline = Timeline(self.runs)
        self.revision = self.saved_revision = 0
        # Counts how often other work took the place of the open one.
        self.opened = 0
        # Whether a lesson put the project here, and is still going on.
        self.is_in_lesson = False
        # The numbers of the runs that came from a lesson or an example, and have never been saved.
        self.borrowed: set[int] = set()
        self.replaced.connect(self.pending.drop_waiting)
        self.replaced.connect(self.leave_lesson)
        self.runs.added.connect(self._note_borrowed)
        self.runs.added.connect(self.touch)
        self.runs.deleted.connect(self.touch)
        self.runs.deleted.connect(self._drop_deleted_final)

    # The project

    def edit(self, project: Project, name: str, merge: object = None) -> None:
        """The one door for every change. `name` says what Undo would take back."""
        self._change(with_locked_weights(project, self.project, self.trained_weights), name, merge)

    def _change(self, project: Project, name: str, merge: object = None) -> None:
        if project != self.project:
            self.history.remember(self.project, name, merge)
            self._set(project)

    def amend(self, project: Project) -> None:
        """For what was worked out about the last edit after it was made. It is no step of Undo."""
        self._set(project)

    def keep_weights(self, keep: bool) -> None:
        """Whether Train starts from the weights on screen, as far as they fit."""
        self.edit(
            keeping(self.project, self.trained_weights if keep else None), _("Keep the trained weights")
        )

    @property
    def trained_weights(self) -> TrainedWeights | None:
        """Those on screen. While they are in training, those of the latest checkpoint."""
        run, weights = self.run, self.timeline.weights
        checkpoint = weights and run and (weights.checkpoint or run.checkpoint)
        return checkpoint.as_trained(run.project) if run and checkpoint else None

    def undo(self) -> None:
        if earlier := self.history.undo(self.project):
            self._set(earlier)

    def redo(self) -> None:
        if later := self.history.redo(self.project):
            self._set(later)

    def _set(self, project: Project) -> None:
        self.project = project
        self.touch()
        # A view that this change hides must not redraw first, with data that is not its kind.
        with one_change():
            self.changed.emit()

    @property
    def example(self) -> Example | None:
        """The example that the project is, while it is unchanged."""
        project = self.project.for_training
        return next((each for each in examples() if each.project == project), None)

    def restore(self, run: Run) -> None:
        """Bring back a run with the project that it trained. The user's drawings and data stay."""
        with one_change():
            self._change(run.project.with_belongings_of(self.project), _("Restore a run"))
            self.runs.show(run)

    def describe(self, run: Run, name: str, note: str) -> None:
        self.runs.add_findings(replace(run, name=name, note=note))
        self.touch()

    @property
    def run(self) -> Run | None:
        """The run on screen."""
        return self.runs.shown

    @property
    def weights(self) -> Weights | None:
        """The weights on screen, if they can answer about the data that is chosen now."""
        weights, source = self.timeline.weights, self.project.source
        if weights is None or not source.means_the_same_as(weights.project.source):
            return None
        # Digits are digits in any dataset, but two patterns of points have nothing in common.
        return (
            weights
            if input_kind(self.project).takes_strokes or weights.project.source.name == source.name
            else None
        )

    # What is handed in

    def set_hand_in(self, hand_in: HandIn) -> None:
        if hand_in != self.hand_in:
            self.hand_in = hand_in
            self.touch()
            self.hand_in_changed.emit()

    def mark_final(self, run: Run | None) -> None:
        self.set_hand_in(replace(self.hand_in, final=run.number if run else None))

    def note_look_at_test(self, project: Project, checkpoint: Checkpoint) -> None:
        """A lesson's looks are not the student's choice."""
        if not self.is_in_lesson:
            self.set_hand_in(self.hand_in.with_look(project, checkpoint))

    def _drop_deleted_final(self) -> None:
        self.mark_final(self.runs.numbered(self.hand_in.final))

    # The runs of lessons and examples

    def leave_lesson(self) -> None:
        self.is_in_lesson = False

    def _note_borrowed(self, number: int) -> None:
        run = self.runs.numbered(number)
        # One that arrives with its weights ready was imported or set by hand.
        if self.path or not (run and run.active) or has_own_samples(run.project):
            return
        if self.is_in_lesson or self.example:
            self.borrowed.add(number)

    @property
    def left_out(self) -> set[int]:
        """The numbers of the borrowed runs that have nothing to do with the project as it now is."""
        data = data_key(self.project)
        return {
            run.number
            for run in self.runs
            if run.number in self.borrowed
            and self.runs.data_of(run) != data
            and not (run.is_described or run is self.run or run.number == self.hand_in.final)
        }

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
        # What a file holds, a later save must not take out of it.
        self.borrowed &= self.left_out
        self.saved_changed.emit()

    def work(self) -> Work:
        """A copy that another thread can save. An active run is kept as stopped at its last checkpoint."""
        left_out = self.left_out
        saved = {run: run.as_saved() for run in self.runs if run.number not in left_out}
        return Work(self.project, tuple(saved.values()), saved[self.run] if self.run else None, self.hand_in)

    def load(self, work: Work, path: Path | None) -> None:
        self.project, self.hand_in = work.project, work.hand_in
        self.stamps = {path.resolve(): work.stamp} if path else {}
        self.history, self.borrowed = UndoHistory(), set()
        self.runs.load(work.runs, work.run)
        self.revision, self.opened = self.revision + 1, self.opened + 1
        self.mark_saved(path, self.revision)
        self.replaced.emit()
        self.changed.emit()
        self.hand_in_changed.emit()
        self.runs.announce()
