"""Uses the real window as a person would, with mouse and key events. For tests, pictures and timings."""

import gc
import time
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QCoreApplication, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from gui.shell.window import Window
from gui.shell.workspace import PAGES

LEFT = Qt.MouseButton.LeftButton
_ROUNDS_OF_LAYOUT = 4
# Strokes on a pad that is 1 wide and 1 high.
SEVEN = [[(0.3, 0.25), (0.5, 0.25), (0.7, 0.24), (0.6, 0.45), (0.52, 0.62), (0.45, 0.8)]]


class Driver:
    def __init__(self, window: Window) -> None:
        self.window, self.lab, self.document = window, window.lab, window.lab.document

    @classmethod
    def launch(cls, width: int = 1366, height: int = 768) -> "Driver":
        # As in the app, garbage must never be collected on the worker.
        gc.disable()
        window = Window()
        window.resize(width, height)
        window.show()
        window.activateWindow()
        window.lab.worker.start()
        window.lab.training.set_pace(0.0)
        return cls(window)

    def pause(self, seconds: float) -> None:
        """Unlike QTest.qWait, an event loop lets the worker have the GIL."""
        loop = QEventLoop()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        loop.exec()
        # On a slow machine one event can take all that time, and leave the layout that it asked for undone.
        for _round in range(_ROUNDS_OF_LAYOUT):
            QCoreApplication.sendPostedEvents()

    def wait(self, condition: Callable[[], object], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(
                    f"{self.lab.notices.current} {self.document.run and self.document.run.state}"
                )
            self.pause(0.005)

    def settle(self) -> None:
        """Wait until every thread is idle, and every answer has arrived."""
        for _round in range(3):
            self.wait(lambda: self.lab.idle)
            self.pause(0.005)

    def all(self, name: str, inside: QWidget | None = None) -> list[QWidget]:
        return [each for each in (inside or self.window).findChildren(QWidget, name) if each.isVisible()]

    def find(self, name: str, inside: QWidget | None = None) -> QWidget:
        self.wait(lambda: self.all(name, inside), 10)
        return self.all(name, inside)[0]

    def click(self, name: str, inside: QWidget | None = None) -> None:
        self.pause(0)  # Let the layout settle.
        widget = self.find(name, inside)
        if not widget.isEnabled():
            raise RuntimeError(f"{name} is disabled")
        QTest.mouseClick(
            widget, LEFT, pos=QPoint(min(12, widget.width() // 2), min(12, widget.height() // 2))
        )

    def set(self, name: str, value: object, inside: QWidget | None = None) -> None:
        """Type into a number box, or choose from a list."""
        editor = self.find(name, inside)
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findData(value))
            editor.activated.emit(editor.currentIndex())
        elif isinstance(editor, QDoubleSpinBox):
            editor.setFocus()
            editor.selectAll()
            QTest.keyClicks(editor, str(value))
            QTest.keyClick(editor, Qt.Key.Key_Return)

    def tab(self, page: str) -> None:
        assert self.window.workspace
        bar = self.window.workspace.tabs.tabBar()
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(PAGES.index(page)).center())
        if self.window.workspace.page != page:  # It may have scrolled out of a narrow bar.
            bar.setCurrentIndex(PAGES.index(page))
        self.pause(0.001)

    def open(self, example: str, **training: object) -> None:
        self.window.files.opening.open_example(example)
        self.wait(lambda: self.lab.loader.idle and self.lab.data.dataset and not self.lab.training.active)
        self.document.edit(self.document.project.with_training(**training), "settings")

    @property
    def state(self) -> str:
        return str(self.window.findChild(QWidget, "run-status").property("state"))

    def train(self, button: str = "train") -> None:
        self.click(button)
        self.settle()

    def draw(self, strokes: Iterable[Sequence[tuple[float, float]]], name: str = "digit-pad") -> None:
        pad = self.find(name)
        side = min(pad.width(), pad.height())
        for stroke in strokes:
            points = [
                pad.rect().center() + QPoint(round((x - 0.5) * side), round((y - 0.5) * side))
                for x, y in stroke
            ]
            QTest.mousePress(pad, LEFT, pos=points[0])
            for point in points[1:]:
                QTest.mouseMove(pad, point)
            QTest.mouseRelease(pad, LEFT, pos=points[-1])
