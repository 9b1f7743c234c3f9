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
    # `is_shipped_on_show` may be otherwise.
    shown_changed = Signal()

    def __init__(self, document: Document, loader: Background, notices: Notices) -> None:
        super().__init__(document)
        self._document, self._loader, self._notices = document, loader, notices
        self._wants_own = False
        # Whether the user is at the pad, or went straight from there to Inside.
        self._is_at_pad = False
        self._meaning = document.project.source.meaning
        self.shipped: Weights | None = None
        # Which work and which of its runs was last offered.
        self._offered: tuple[int, int] | None = None
        document.timeline.weights_changed.connect(self._follow)
        document.changed.connect(self._follow_data)
        self.changed.connect(self.shown_changed)

    def load_shipped(self) -> None:
        def keep(loaded: tuple[Project, Run]) -> None:
            _project, run = loaded
            self.shipped = Weights(run.project, run.checkpoint)
            self.changed.emit()

        if self.shipped is None:
            self._loader.run(self, digit_reader.shipped, keep, self._notices.report)

    @property
    def has_choice(self) -> bool:
        """The shipped reader knows only digits."""
        return input_kind(self._document.project).reads_digits

    @property
    def is_own(self) -> bool:
        return self._wants_own or not self.has_choice

    @property
    def is_shipped_on_show(self) -> bool:
        """Whether the sidebar and Inside show the shipped reader, since it is the network that answers."""
        return self._is_at_pad and not self.is_own

    def turn_to(self, page: str) -> None:
        is_at_pad = page == "try" or (page == "inside" and self._is_at_pad)
        if is_at_pad != self._is_at_pad:
            self._is_at_pad = is_at_pad
            self.shown_changed.emit()

    @property
    def own_run(self) -> Run | None:
        """The run on screen, if it has weights that read what is drawn for this data."""
        weights = self._document.weights
        return self._document.run if weights and input_kind(weights.project).takes_strokes else None

    @property
    def weights(self) -> Weights | None:
        if not self.is_own:
            return self.shipped
        return self._document.timeline.weights if self.own_run else None

    def choose(self, own: bool) -> None:
        self._wants_own = own
        self.changed.emit()

    def _follow_data(self) -> None:
        meaning = self._document.project.source.meaning
        if meaning != self._meaning:
            self._meaning = meaning
            self._follow()
            self.changed.emit()

    def _follow(self) -> None:
        run, was_own = self.own_run, self.is_own
        offered = (self._document.opened, run.number) if run else None
        if offered != self._offered:
            self._offered = offered
            self._wants_own = run is not None
        if was_own or self.is_own:
            self.changed.emit()
