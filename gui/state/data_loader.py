"""Keeps the project's dataset loaded, off the GUI thread."""

from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtCore import QObject, Signal

from core.problems import Problem
from core.project.project import Project
from core.samples import dataset
from core.samples.dataset import Dataset
from gui.state.document import Document
from gui.threads.background import Background


def worked_out(project: Project) -> Project:
    """For the loading thread. A source keeps its meaning once it has been asked for it."""
    _meaning = project.source.meaning
    return project


class DataLoader(QObject):
    # Loading began, or ended in a dataset or a problem.
    changed = Signal()
    # A slow change could not be made. It carries the Problem.
    refused = Signal(object)

    def __init__(self, document: Document, background: Background) -> None:
        super().__init__(document)
        self._document, self._background = document, background
        # Both are None while loading. A dataset always matches the document's project.
        self.dataset: Dataset | None = None
        self.problem: Problem | None = None
        self._wanted: Project | None = None
        self._future: Future[Dataset] | None = None
        # The latest request of each name that `when_ready` is still working on.
        self._awaited: dict[str, Future[Project]] = {}
        document.changed.connect(self.refresh)
        document.replaced.connect(self._forget_awaited)
        document.replaced.connect(self.refresh)

    def when_ready(
        self, name: str, make: Callable[[], Project], then: Callable[[Project], object], is_slow: bool
    ) -> None:
        """Give `then` a project that views can ask about without waiting, as for a vocabulary.

        A later request of the same `name` replaces this one, and so does opening other work.
        """
        if earlier := self._awaited.pop(name, None):
            earlier.cancel()
        if not is_slow:
            try:
                then(make())
            finally:
                self._mark_pending()
            return

        def arrive(outcome: Project | Problem) -> None:
            if self._awaited.get(name) is not future:
                return
            del self._awaited[name]
            try:
                if isinstance(outcome, Problem):
                    self._document.pending.drop_waiting()
                    self.refused.emit(outcome)
                else:
                    then(outcome)
            finally:
                self._mark_pending()

        future = self._awaited[name] = self._background.run(self, lambda: worked_out(make()), arrive, arrive)
        self._mark_pending()

    def _mark_pending(self) -> None:
        self._document.pending.mark(self, bool(self._awaited))

    def _forget_awaited(self) -> None:
        self._awaited.clear()
        self._mark_pending()

    def edit(
        self,
        name: str,
        change: Callable[[Project], Project],
        then: Callable[[Project], object],
        is_slow: bool,
    ) -> None:
        """The same for a change of the open project. Edits that are made meanwhile are kept."""
        before = self._document.project

        def apply(changed: Project) -> None:
            if self._document.project is before:
                then(changed)
            elif self._document.project.source.is_same(before.source):
                self.edit(name, change, then, is_slow)

        self.when_ready(name, lambda: change(before), apply, is_slow)

    def refresh(self) -> None:
        wanted = self._document.project.data_only
        if wanted == self._wanted:
            return
        if self._future:
            self._future.cancel()
        self._wanted, self.dataset, self.problem = wanted, None, None
        self._future = self._background.run(
            self,
            lambda: dataset.load(wanted),
            lambda loaded: self._loaded(wanted, loaded, None),
            lambda problem: self._loaded(wanted, None, problem),
        )
        self.changed.emit()

    def _loaded(self, wanted: Project, loaded: Dataset | None, problem: Problem | None) -> None:
        if wanted is self._wanted:
            self.dataset, self.problem = loaded, problem
            self.changed.emit()
