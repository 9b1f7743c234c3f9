"""Whose guess the pad shows: the shipped reader's, or the user's own network's."""

from PySide6.QtCore import QObject, Signal

from core.jobs import digit_reader
from core.jobs.weights import Weights
from core.project.project import Project
from core.runs.run import Run
from core.samples.input_kinds import input_kind
from gui.state.document import Document
from gui.state.notices import Notices
from gui.threads.background import Background


class ReaderChoice(QObject):
    """It switches to the user's network whenever there is a new one."""

    # `weights` are others.
    changed = Signal()

    def __init__(self, document: Document, loader: Background, notices: Notices) -> None:
        super().__init__(document)
        self._document, self._loader, self._notices = document, loader, notices
        self.is_own = False
        self._shipped: Weights | None = None
        # Which work and which of its runs was last offered.
        self._offered: tuple[int, int] | None = None
        document.timeline.weights_changed.connect(self._follow)

    def load_shipped(self) -> None:
        def keep(loaded: tuple[Project, Run]) -> None:
            _project, run = loaded
            self._shipped = Weights(run.project, run.checkpoint)
            self.changed.emit()

        if self._shipped is None:
            self._loader.run(self, digit_reader.shipped, keep, self._notices.report)

    @property
    def own_run(self) -> Run | None:
        """The run on screen, if it has weights that read digits."""
        weights = self._document.timeline.weights
        return self._document.run if weights and input_kind(weights.project).takes_strokes else None

    @property
    def weights(self) -> Weights | None:
        if not self.is_own:
            return self._shipped
        return self._document.timeline.weights if self.own_run else None

    def choose(self, own: bool) -> None:
        self.is_own = own
        self.changed.emit()

    def _follow(self) -> None:
        run, was_own = self.own_run, self.is_own
        offered = (self._document.opened, run.number) if run else None
        if offered != self._offered:
            self._offered = offered
            self.is_own = run is not None
        if was_own or self.is_own:
            self.changed.emit()
