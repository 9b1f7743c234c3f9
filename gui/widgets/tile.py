"""A large button that holds other widgets."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QPushButton, QSizePolicy

from gui.widgets.basics import configured


class Tile(QPushButton):
    """It takes the width that it is given, and is as high as its wrapped text then needs."""

    def __init__(self, name: str, contents: QLayout, clicked: Callable[[], object]) -> None:
        super().__init__()
        configured(self, objectName=name, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setProperty("look", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._contents = contents
        self.setLayout(contents)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self._contents.minimumSize()

    def minimumSizeHint(self) -> QSize:
        return self._contents.minimumSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)
