"""The one place where the window speaks up: a headline, a cause and what can be done about it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QObject, Signal

from core.problems import Problem


@dataclass(frozen=True)
class Notice:
    tone: Literal["info", "warning", "bad"]
    headline: str
    cause: str = ""
    # (label, what it does)
    actions: tuple[tuple[str, Callable[[], object]], ...] = ()


class Notices(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current: Notice | None = None

    def show(self, notice: Notice | None) -> None:
        self.current = notice
        self.changed.emit()

    def clear(self) -> None:
        self.show(None)

    def tell(self, headline: str, cause: str = "") -> None:
        self.show(Notice("info", headline, cause))

    def report(self, problem: Problem | None) -> None:
        """None stands for work that was cancelled, which needs no word."""
        if problem:
            self.show(Notice("bad", problem.headline, problem.cause))
