"""The open work: a project and its runs, and whether they are saved. Every edit comes through here.

GUI thread only.
"""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.files.project_file import Work
from core.i18n import _
from core.jobs.weights import Weights
from core.project.examples import DEFAULT, Example, example, examples
from core.project.project import Data, Project
from core.runs.run import Run
from gui.state.runs import RunList
from gui.state.timeline import Timeline
from gui.state.undo import UndoHistory


class Document(QObject):
    changed = Signal()
    # Other work was opened, so views should forget what they had selected.
    replaced = Signal()
    # The path or the unsaved mark changed.
    saved_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = example(DEFAULT).project
        self.path: Path | None = None
        self.history = UndoHistory()
        self.runs = RunList(self)
        self.timeline = Timeline(self.runs)
        self.revision = self.saved_revision = 0
        # Counts how often other work took the place of the open one.
        self.opened = 0
        self._left: dict[tuple[str, object], Data] = {}
        self.runs.added.connect(self.touch)
        self.runs.deleted.connect(self.touch)

    # The project

    def edit(self, project: Project, name: str, merge: object = None) -> None:
        """The one door for every change. `name` says what Undo would take back."""
        if project != self.project:
            self.history.remember(self.project, name, merge)
            self._set(project)

    def undo(self) -> None:
        if earlier := self.history.undo(self.project):
            self._set(earlier)

    def redo(self) -> None:
        if later := self.history.redo(self.project):
            self._set(later)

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

    def restore(self, run: Run) -> None:
        """Bring back a run with the project that it trained. The user's drawings and data stay."""
        self.edit(self.with_own_data(run.project), _("Restore a run"))
        self.runs.show(run)

    def with_own_data(self, project: Project) -> Project:
        """`project`, holding the drawings and imported data of the open one where it has none."""
        return replace(
            project,
            drawings=self.project.drawings or project.drawings,
            imported=project.imported or self.project.imported,
        )

    @property
    def run(self) -> Run | None:
        """The run on screen."""
        return self.runs.shown

    @property
    def weights(self) -> Weights | None:
        """The weights on screen, if they can answer about the data that is chosen now."""
        weights, source = self.timeline.weights, self.project.source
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
        saved = {run: run.as_saved() for run in self.runs}
        return Work(self.project, tuple(saved.values()), saved[self.run] if self.run else None)

    def load(self, work: Work, path: Path | None) -> None:
        self.project = work.project
        self.history = UndoHistory()
        self._left = {}
        self.runs.load(work.runs, work.run)
        self.revision, self.opened = self.revision + 1, self.opened + 1
        self.mark_saved(path, self.revision)
        self.replaced.emit()
        self.changed.emit()
        self.runs.announce()
