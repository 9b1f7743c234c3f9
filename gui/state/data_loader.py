"""Keeps the project's dataset loaded, off the GUI thread."""

from concurrent.futures import Future

from PySide6.QtCore import QObject, Signal

from core.problems import Problem
from core.project.project import Project
from core.samples import dataset
from core.samples.dataset import Dataset
from gui.state.document import Document
from gui.threads.background import Background


class DataLoader(QObject):
    # Loading began, or ended in a dataset or a problem.
    changed = Signal()

    def __init__(self, document: Document, background: Background) -> None:
        super().__init__(document)
        self._document, self._background = document, background
        # Both are None while loading. A dataset always matches the document's project.
        self.dataset: Dataset | None = None
        self.problem: Problem | None = None
        self._wanted: Project | None = None
        self._future: Future[Dataset] | None = None
        document.changed.connect(self.refresh)
        document.replaced.connect(self.refresh)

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
