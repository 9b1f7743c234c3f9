"""Dragging a layer: from the palette, a card or the diagram, to the stack or the diagram."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QWidget

from gui.style import theme
from gui.widgets.basics import configured

# Its data is a kind's name, for a new layer, or the id of a layer to move.
LAYER_MIME = "application/x-layerlab-layer"
# The data to carry, and the part of the widget that follows the pointer.
Grip = tuple[str, QRect]


class Draggable(QObject):
    """Lets a layer be dragged out of a widget. `grip` says which one is at a point, if any is."""

    def __init__(self, widget: QWidget, grip: Callable[[QPoint], Grip | None]) -> None:
        super().__init__(widget)
        self._grip = grip
        self._pressed: QPoint | None = None
        widget.installEventFilter(self)

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QMouseEvent) and isinstance(widget, QWidget)):
            return False
        at, pressed = event.position().toPoint(), self._pressed
        if event.type() != QEvent.Type.MouseMove:
            self._pressed = at if event.type() == QEvent.Type.MouseButtonPress else None
        elif pressed and (at - pressed).manhattanLength() >= QApplication.startDragDistance():
            self._pressed = None
            if grip := self._grip(pressed):
                _drag(widget, grip, pressed)
                return True
        return False


def _drag(widget: QWidget, grip: Grip, pressed: QPoint) -> None:
    data, part = grip
    drag, mime = QDrag(widget.window()), QMimeData()
    mime.setData(LAYER_MIME, data.encode())
    drag.setMimeData(mime)
    drag.setPixmap(widget.grab(part))
    drag.setHotSpot(QPoint(pressed.x() - part.left(), -theme.px(8)))
    if isinstance(widget, QAbstractButton):
        widget.setDown(False)
    drag.exec(Qt.DropAction.MoveAction)


class DropTarget(QWidget):
    """Takes dragged layers, and marks where one would land."""

    # (the dragged data, the place between the layers)
    dropped = Signal(str, int)

    def __init__(self) -> None:
        super().__init__()
        configured(self, acceptDrops=True)
        self._mark = configured(QFrame(self), visible=False, styleSheet=f"background: {theme.now.accent}")

    def gap_at(self, point: QPoint) -> tuple[int, QRect]:
        """The nearest place between the layers, and where to mark it."""
        raise NotImplementedError

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(LAYER_MIME))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _place, mark = self.gap_at(event.position().toPoint())
        self._mark.setGeometry(mark)
        self._mark.show()
        self._mark.raise_()

    def dragLeaveEvent(self, event: QEvent) -> None:
        self._mark.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark.hide()
        event.accept()
        place, _mark = self.gap_at(event.position().toPoint())
        self.dropped.emit(bytes(event.mimeData().data(LAYER_MIME).data()).decode(), place)
