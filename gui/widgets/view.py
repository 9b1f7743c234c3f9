"""The base of panels that should compute only while they can be seen."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.widgets.one_change import after_the_change


def _guarded(redraw: Callable[[], object]) -> None:
    try:
        redraw()
    except Exception:
        # One that leaves `showEvent` can crash PySide, and take the user's work with it.
        sys.excepthook(*sys.exc_info())


class _Follower(QObject):
    def __init__(self, view: "View", redraw: Callable[[], object]) -> None:
        super().__init__(view)
        self._view, self._redraw, self._stale = view, redraw, True

    def notify(self) -> None:
        self._stale = True
        after_the_change(self._view.catch_up)

    def catch_up(self) -> None:
        if self._stale and self._view.is_on_show():
            self._stale = False
            _guarded(self._redraw)


class View(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._followers: list[_Follower] = []

    def follow(self, redraw: Callable[[], object], *signals: SignalInstance) -> None:
        """Call `redraw` when first shown and after each signal; while hidden, once on being shown again."""
        follower = _Follower(self, redraw)
        self._followers.append(follower)
        for signal in signals:
            signal.connect(follower.notify)

    def is_on_show(self) -> bool:
        return self.isVisible()

    def came_into_view(self) -> None:
        """For what must be done at every showing, with or without a signal."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        _guarded(self.came_into_view)
        after_the_change(self.catch_up)

    def catch_up(self) -> None:
        for follower in self._followers:
            follower.catch_up()
