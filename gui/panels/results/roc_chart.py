"""A ROC curve, with a handle that slides along it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.i18n import _, number, percent
from core.runs.roc import Roc
from gui.style import theme
from gui.widgets import painting as paint

_MOST_DRAWN = 1000
# The arrow keys cross the whole curve in at most about this many presses.
_MOST_PRESSES = 200
_DIRECTIONS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}


class RocChart(QWidget):
    threshold_chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__(accessibleName=_("ROC curve"))
        self.setObjectName("roc")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.roc: Roc | None = None
        # (false positive rate, true positive rate)
        self.handle = (0.0, 0.0)

    def show_curve(self, roc: Roc, handle: tuple[float, float]) -> None:
        self.roc, self.handle = roc, handle
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(190), theme.px(110))

    def _box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(theme.px(60), theme.px(10), -theme.px(20), -theme.px(40))

    def point_at(self, false_positive_rate: float, true_positive_rate: float) -> QPointF:
        box = self._box()
        return box.bottomLeft() + QPointF(
            false_positive_rate * box.width(), -true_positive_rate * box.height()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.roc is None:
            return
        count = len(self.roc.thresholds)
        drawn = np.linspace(0, count - 1, min(count, _MOST_DRAWN)).round().astype(int)
        rates = self.roc.false_positive_rates[drawn].tolist(), self.roc.true_positive_rates[drawn].tolist()
        points = list(map(self.point_at, *rates))
        with paint.painting(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(theme.now.accent, 0.08))
            painter.drawPolygon(QPolygonF([*points, self.point_at(1, 0)]))
            self._paint_axes(painter)
            self._paint_legend(painter, self.roc)
            painter.setPen(paint.pen(theme.now.accent, theme.stroke(2)))
            painter.drawPolyline(QPolygonF(points))
            painter.setBrush(theme.faded(theme.now.accent if self.hasFocus() else theme.now.surface, 1))
            painter.drawEllipse(self.point_at(*self.handle), theme.px(7), theme.px(7))

    def _paint_axes(self, painter: QPainter) -> None:
        box, line, width, muted = self._box(), theme.px(18), theme.px(40), theme.now.muted
        for share in (0, 0.5, 1):
            left, bottom, text = self.point_at(0, share), self.point_at(share, 0), percent(share, 0)
            painter.setPen(paint.pen(theme.now.line))
            painter.drawLine(left, self.point_at(1, share))
            painter.drawLine(bottom, self.point_at(share, 1))
            beside = QRectF(left.x() - width - theme.px(6), left.y() - line / 2, width, line)
            paint.write(painter, beside, text, paint.RIGHT, muted, 11)
            below = QRectF(bottom.x() - width / 2, bottom.y() + theme.px(3), width, line)
            paint.write(painter, below, text, colour=muted, size=11)
        painter.setPen(paint.pen(muted, theme.stroke(1), dashed=True))
        painter.drawLine(self.point_at(0, 0), self.point_at(1, 1))
        under = QRectF(box.left(), self.height() - line, box.width(), line)
        paint.write(painter, under, _("false alarms"), colour=muted)
        paint.write_upwards(painter, QRectF(0, box.top(), line, box.height()), _("found"))

    def _paint_legend(self, painter: QPainter, roc: Roc) -> None:
        box, line = self._box().adjusted(0, 0, -theme.px(6), -theme.px(4)), theme.px(18)
        area = _("Area (AUC): {area}").format(area=number(roc.area, ".3f"))
        last = QRectF(box.left(), box.bottom() - line, box.width(), line)
        paint.write(painter, last.translated(0, -line), area, paint.RIGHT, theme.now.accent, bold=True)
        paint.write(painter, last, _("dashed: guessing"), paint.RIGHT, theme.now.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.roc:
            box = self._box()
            inside = event.position() - box.bottomLeft()
            place = self.roc.nearest(inside.x() / box.width(), -inside.y() / box.height())
            self.threshold_chosen.emit(self.roc.round_threshold(place))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.roc is None or event.key() not in _DIRECTIONS:
            super().keyPressEvent(event)
            return
        last = len(self.roc.thresholds) - 1
        stride = _DIRECTIONS[Qt.Key(event.key())] * (1 + last // _MOST_PRESSES)
        place = min(last, max(0, self.roc.nearest(*self.handle) + stride))
        self.threshold_chosen.emit(self.roc.round_threshold(place))
