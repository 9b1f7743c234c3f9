"""The base of pictures whose parts can be pointed at and chosen, by mouse or by keyboard."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import configured

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
CHOOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
# (depth, unit). The unit is None for the layer as a whole.
Spot = tuple[int, int | None]


class Canvas(QWidget):
    """A custom-painted widget that takes the room it is given."""

    def __init__(self, name: str, title: str, interactive: bool = True) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=title)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        if interactive:
            self.setMouseTracking(True)
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)


class Spots(Canvas):
    # `current` changed.
    pointed = Signal()
    chosen = Signal(object)

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
        self.spots: dict[Spot, QRectF] = {}
        self.current: Spot | None = None

    def point_at(self, spot: Spot | None) -> None:
        if spot != self.current:
            self.current = spot
            self.setCursor(Qt.CursorShape.PointingHandCursor if spot else Qt.CursorShape.ArrowCursor)
            self.update()
            self.pointed.emit()

    def spot_at(self, at: QPointF) -> Spot | None:
        return next((spot for spot, box in self.spots.items() if box.contains(at)), None)

    def outline_current(self, painter: QPainter) -> None:
        if self.current and (box := self.spots.get(self.current)):
            paint.outline(painter, box.adjusted(-2, -2, 2, 2), theme.now.accent, theme.stroke(2), 6)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point_at(self.spot_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if spot := self.spot_at(event.position()):
            self.chosen.emit(spot)

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and self.spots:
            self.point_at(self._neighbour(*ARROWS[event.key()]))
        elif event.key() in CHOOSING_KEYS and self.current in self.spots:
            self.chosen.emit(self.current)
        else:
            super().keyPressEvent(event)

    def _neighbour(self, across: int, down: int) -> Spot | None:
        if self.current is None or self.current not in self.spots:
            return next(iter(self.spots))
        here, distances = self.spots[self.current].center(), {}
        for spot, box in self.spots.items():
            away = box.center() - here
            ahead, aside = away.x() * across + away.y() * down, abs(away.x() * down - away.y() * across)
            # Up and down stay in their column.
            if ahead > 1 and (across or aside < box.width()):
                distances[spot] = 3 * ahead + aside
        return min(distances, key=distances.__getitem__, default=self.current)
