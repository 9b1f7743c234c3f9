"""A scatter plot, over a coloured plane or under a fitted line."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.i18n import value_text
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.boundary import Bounds

_MOST_DRAWN = 2500
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


def round_ticks(low: float, high: float) -> list[float]:
    power = 10 ** np.floor(np.log10((high - low) / 6))
    step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= (high - low) / 6)
    return [float(count * step) for count in range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)]


class Plane(QWidget):
    # A place in the data's units, from a press, a drag, or the arrow keys and Space.
    pointed = Signal(float, float)
    released = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.bounds: Bounds = (-1, 1, -1, 1)
        self._axes = ("", "")
        self._square = False
        self._points: Array = np.zeros((0, 2))
        self._labels: Array = np.zeros(0, int)
        self._hollow: Array = np.zeros(0, bool)
        self._stamped: QPixmap | None = None
        self.field: QImage | None = None
        self.line: Array | None = None
        self.mark: tuple[float, float] | None = None

    def make_interactive(self) -> None:
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_axes(self, bounds: Bounds, across: str, up: str, square: bool) -> None:
        self.bounds, self._axes, self._square, self._stamped = bounds, (across, up), square, None
        self.update()

    def show_points(self, points: Array, labels: Array, hollow: Array) -> None:
        kept = np.flatnonzero(np.isfinite(points).all(axis=1))
        if len(kept) > _MOST_DRAWN:
            kept = np.random.default_rng(0).choice(kept, _MOST_DRAWN, replace=False)
        self._points, self._labels, self._hollow, self._stamped = (
            points[kept],
            labels[kept],
            hollow[kept],
            None,
        )
        self.update()

    def show_answers(self, field: Array | None = None, line: Array | None = None) -> None:
        self.field, self.line = None if field is None else paint.image_of(field), line
        self.update()

    def show_mark(self, mark: tuple[float, float] | None) -> None:
        self.mark = mark
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150), theme.px(140))

    @property
    def box(self) -> QRectF:
        """Where the data is drawn."""
        margins = (
            (theme.px(56 if not self._square else 44), 4, -6, -theme.px(38))
            if self._axes[0]
            else (1, 1, -1, -1)
        )
        inside = QRectF(self.rect()).adjusted(*margins)
        return paint.square_in(inside) if self._square else inside

    def place(self, x: float, y: float) -> QPointF:
        (left, right, bottom, top), box = self.bounds, self.box
        across, down = (x - left) / (right - left), (top - y) / (top - bottom)
        return QPointF(box.left() + across * box.width(), box.top() + down * box.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            if self.field:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(self.box, self.field)
            if self.window().property("exporting"):
                self._paint_axes_and_points(painter)
            else:
                painter.drawPixmap(0, 0, self._axes_and_points())
            painter.setClipRect(self.box)
            if self.line is not None:
                reach = 10 * (self.bounds[3] - self.bounds[2])
                ys = np.clip(np.nan_to_num(self.line[:, 1]), self.bounds[2] - reach, self.bounds[3] + reach)
                painter.setPen(paint.pen(theme.now.text, theme.stroke(2.5)))
                painter.drawPolyline(QPolygonF(list(map(self.place, self.line[:, 0].tolist(), ys.tolist()))))
            if self.mark:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for colour, width in ((theme.now.surface, 5), (theme.now.text, 2)):
                    painter.setPen(paint.pen(colour, theme.stroke(width)))
                    painter.drawEllipse(self.place(*self.mark), theme.px(9), theme.px(9))
            if self.hasFocus():
                paint.outline(painter, self.box, theme.now.accent, 2, 0)

    def _axes_and_points(self) -> QPixmap:
        """Painted once and kept, so that a moving boundary costs the same however many points there are."""
        ratio = self.devicePixelRatioF()
        if self._stamped is None or self._stamped.size() != self.size() * ratio:
            self._stamped = QPixmap(self.size() * ratio)
            self._stamped.setDevicePixelRatio(ratio)
            self._stamped.fill(Qt.GlobalColor.transparent)
            with paint.painting(self._stamped) as painter:
                self._paint_axes_and_points(painter)
        return self._stamped

    def _paint_axes_and_points(self, painter: QPainter) -> None:
        self._paint_axes(painter)
        painter.setClipRect(self.box)
        (left, right, bottom, top), box = self.bounds, self.box
        crowding = min(1.0, (300 / max(1, len(self._points))) ** 0.25)
        radius = crowding * min(theme.px(5), max(1.6, box.width() / 75))
        scale = box.width() / (right - left), box.height() / (bottom - top)
        places = (self._points - (left, top)) * scale + (box.left(), box.top())
        for (x, y), label, hollow in zip(
            places.tolist(), self._labels.tolist(), self._hollow.tolist(), strict=True
        ):
            paint.draw_marker(painter, QPointF(x, y), radius, label, hollow)

    def _paint_axes(self, painter: QPainter) -> None:
        (left, right, bottom, top), box, muted = self.bounds, self.box, theme.now.muted
        paint.outline(painter, box, theme.now.line, 1, 0)
        if not self._axes[0]:
            return
        line, gutter = theme.px(18), theme.px(26 if self._square else 38)
        for x in round_ticks(left, right):
            spot = QRectF(self.place(x, 0).x() - 2 * line, box.bottom() + 2, 4 * line, line)
            paint.write(painter, spot, value_text(x), colour=muted, size=11)
        for y in round_ticks(bottom, top):
            spot = QRectF(box.left() - 4 * line - 4, self.place(0, y).y() - line / 2, 4 * line, line)
            paint.write(painter, spot, value_text(y), paint.RIGHT, muted, 11)
        paint.write(
            painter, QRectF(box.left(), box.bottom() + line, box.width(), line), self._axes[0], colour=muted
        )
        paint.write_upwards(
            painter, QRectF(box.left() - gutter - line, box.top(), line, box.height()), self._axes[1]
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        (left, right, bottom, top), box, at = self.bounds, self.box, event.position()
        if box.contains(at) and event.buttons() & Qt.MouseButton.LeftButton:
            x = left + (at.x() - box.left()) / box.width() * (right - left)
            self.pointed.emit(x, top - (at.y() - box.top()) / box.height() * (top - bottom))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        left, right, bottom, top = self.bounds
        x, y = self.mark or ((left + right) / 2, (bottom + top) / 2)
        if event.key() in _ARROWS:
            across, up = _ARROWS[Qt.Key(event.key())]
            x, y = x + across * (right - left) / 30, y + up * (top - bottom) / 30
            self.show_mark((min(max(x, left), right), min(max(y, bottom), top)))
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.pointed.emit(x, y)
            self.released.emit()
        else:
            super().keyPressEvent(event)
