"""Whether the user is building, and on which layer. The network then has the room that the results had."""

from PySide6.QtCore import QObject, Signal

from core.project.checks import blocking
from gui.state.document import Document
from gui.state.training import TrainingController


class Building(QObject):
    changed = Signal()

    def __init__(self, document: Document, training: TrainingController) -> None:
        super().__init__(document)
        self._document, self._training = document, training
        self.has_room = False
        self.shows_palette = False
        # The id of the layer whose card is open.
        self.opened: int | None = None
        # The id of the layer last touched, under which a new layer goes.
        self.selected: int | None = None
        self._was_running = False
        document.replaced.connect(self._deselect)
        document.runs.added.connect(self.end)
        document.runs.changed.connect(self._follow_training)

    def begin(self) -> None:
        if not self.has_room:
            self.has_room = True
            self.shows_palette = not self._document.project.layers
            self.changed.emit()

    def end(self) -> None:
        if self.has_room:
            self.has_room = self.shows_palette = False
            self.changed.emit()

    def show_palette(self, shown: bool) -> None:
        self.shows_palette = shown
        self.has_room = self.has_room or shown
        self.changed.emit()

    def select(self, id: int | None, opened: int | None) -> None:
        self.selected, self.opened = id, opened
        self.changed.emit()

    def make_way_for(self, page: str) -> None:
        """A tab gets the room, unless there is no network yet to watch, or one that must first be mended."""
        project = self._document.project
        if page == "train" and not project.layers:
            self.show_palette(True)
        elif page not in ("", "start") and not (page == "watch" and blocking(project)):
            self.end()

    def _deselect(self) -> None:
        self.select(None, opened=None)

    def _follow_training(self) -> None:
        run = self._training.active
        is_running = run is not None and run.state != "paused"
        if is_running and not self._was_running:
            self.end()
        self._was_running = is_running
