"""Getting the pretrained network onto this computer, and how far that has come."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from core.data.pretrained import weights_file
from core.i18n import _
from core.problems import Problem, explained

Fetch = Callable[[Callable[[float], object]], Path]


class PretrainedFile(QObject):
    changed = Signal()
    arrived = Signal()
    # From the fetching thread: its flag, and the share that is done, or the Path or Problem that it ended in.
    _reported = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # None unless it is being fetched.
        self.share: float | None = None
        self.problem: Problem | None = None
        self._cancelled = threading.Event()
        self._reported.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    @property
    def is_present(self) -> bool:
        return weights_file.is_present()

    def download(self) -> None:
        def fetch(progress: Callable[[float], object]) -> Path:
            from core.data.pretrained.download import download

            return download(progress)

        self._begin(fetch)

    def copy_from(self, folder: Path) -> None:
        self._begin(lambda _progress: weights_file.install_from(folder))

    def cancel(self) -> None:
        self._cancelled.set()
        if self.share is not None:
            self.share = None
            self.changed.emit()

    def _begin(self, fetch: Fetch) -> None:
        self._cancelled.set()
        self._cancelled, self.share, self.problem = threading.Event(), 0.0, None
        # A daemon, because a connection that hangs must not hold up Cancel, or closing the window.
        threading.Thread(target=partial(self._fetch, fetch, self._cancelled), daemon=True).start()
        self.changed.emit()

    def _fetch(self, fetch: Fetch, cancelled: threading.Event) -> None:
        def report(news: object) -> None:
            if cancelled.is_set():
                raise Problem(_("Loading was cancelled."), "")
            self._reported.emit(cancelled, news)

        try:
            outcome: Path | Problem = fetch(report)
        except Exception as error:
            outcome = explained(error)
        with suppress(Problem):
            report(outcome)

    def _follow(self, cancelled: threading.Event, news: float | Path | Problem) -> None:
        if cancelled.is_set():
            return
        self.share = news if isinstance(news, float) else None
        self.problem = news if isinstance(news, Problem) else None
        self.changed.emit()
        if isinstance(news, Path):
            self.arrived.emit()
