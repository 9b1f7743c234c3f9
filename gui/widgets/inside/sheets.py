"""The same samples as each layer sees them, side by side."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap

from core.arrays import Array
from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside.spots import ARROWS, CHOOSING_KEYS, Canvas

_TITLE, _GAP, _NEAR, _PREVIEW = 20, 8, 14, 64
_MOST_STRETCH = 1.6


class Sheets(Canvas):
    # `current` changed.
    pointed = Signal()
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("inside-sheets", _("The samples in each layer. Arrow keys move, and Enter chooses."))
        self.sheets: Sequence[tuple[str, Array]] = ()
        self._groups: list[int] = []
        self._pictures: Array | None = None
        self.current: int | None = None
        self._pointed_sheet = 0

    def show_sheets(self, sheets: Sequence[tuple[str, Array]], groups: Array, pictures: Array | None) -> None:
        """Each sheet is a title, and a point within −1 and 1 for every sample."""
        self.sheets, self._groups, self._pictures = sheets, groups.tolist(), pictures
        if self.current is not None and self.current >= len(groups):
            self.current = None
        self.update()

    def _boxes(self) -> list[QRectF]:
        count, title, gap = len(self.sheets), theme.px(_TITLE), theme.px(_GAP)

        def size(across: int) -> tuple[float, float]:
            return (self.width() + gap) / across - gap, self.height() / math.ceil(count / across) - title - 2

        across = max(range(1, count + 1), key=lambda across: min(size(across)), default=1)
        width, height = size(across) if count else (0, 0)
        height = min(height, 1.5 * width)
        top = (self.height() - math.ceil(count / across) * (height + title + 2)) / 2
        places = (divmod(index, across) for index in range(count))
        return [
            QRectF(x * (width + gap), top + y * (height + title + 2) + title, width, height)
            for y, x in places
        ]

    def places(self, sheet: int) -> Array:
        """Where each sample is on screen."""
        box, points = self._boxes()[sheet], self.sheets[sheet][1]
        halves = np.array([box.width(), box.height()]) / 2 - theme.px(9)
        scales = halves / np.maximum(1e-3, np.abs(points).max(axis=0))
        # A flat cloud is stretched a little to use the room, but stays flat.
        scales = np.minimum(scales, _MOST_STRETCH * scales.min())
        return np.asarray(points * scales * (1, -1) + (box.center().x(), box.center().y()))

    def _point_at(self, sample: int | None) -> None:
        if sample != self.current:
            self.current = sample
            self.setCursor(
                Qt.CursorShape.ArrowCursor if sample is None else Qt.CursorShape.PointingHandCursor
            )
            self.update()
            self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, nearest = event.position(), None
        for sheet, box in enumerate(self._boxes()):
            if box.contains(at):
                distances = np.hypot(*(self.places(sheet) - (at.x(), at.y())).T)
                nearest = int(distances.argmin()) if distances.min() < theme.px(_NEAR) else None
                self._pointed_sheet = sheet
        self._point_at(nearest)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self.current is not None:
            self.chosen.emit(self.current)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and self._groups:
            self._point_at(
                0 if self.current is None else (self.current + sum(ARROWS[event.key()])) % len(self._groups)
            )
        elif event.key() in CHOOSING_KEYS and self.current is not None:
            self.chosen.emit(self.current)
        else:
            super().keyPressEvent(event)

    def _stamp(self, group: int, radius: float) -> QPixmap:
        """A marker is painted once and copied, which is ten times quicker."""
        ratio = self.devicePixelRatioF() * (4 if self.window().property("exporting") else 1)
        stamp = QPixmap(*[math.ceil(3.2 * radius * ratio)] * 2)
        stamp.setDevicePixelRatio(ratio)
        stamp.fill(Qt.GlobalColor.transparent)
        with paint.painting(stamp) as painter:
            paint.draw_marker(painter, QPointF(1.6 * radius, 1.6 * radius), radius, group)
        return stamp

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes = self._boxes()
        if not boxes:
            return
        radius = min(theme.px(4.5), max(2.2, min(boxes[0].width(), boxes[0].height()) / 58))
        stamps = {group: self._stamp(group, radius) for group in set(self._groups)}
        with paint.painting(self) as painter:
            for sheet, box in enumerate(boxes):
                above = QRectF(box.left() + 2, box.top() - theme.px(_TITLE), box.width(), theme.px(_TITLE))
                paint.write(painter, above, self.sheets[sheet][0], paint.LEFT, bold=True)
                paint.fill(painter, box, theme.now.raised, 8)
                corners = (self.places(sheet) - 1.6 * radius).round().astype(int).tolist()
                for (x, y), group in zip(corners, self._groups, strict=True):
                    painter.drawPixmap(x, y, stamps[group])
            if self.current is not None:
                self._paint_current(painter, self.current)

    def _paint_current(self, painter: QPainter, sample: int) -> None:
        centres = [QPointF(*self.places(sheet)[sample]) for sheet in range(len(self.sheets))]
        for centre in centres:
            painter.setPen(paint.pen(theme.now.text, theme.stroke(2)))
            painter.setBrush(theme.faded(theme.now.surface, 0.9))
            painter.drawEllipse(centre, theme.px(9), theme.px(9))
            paint.draw_marker(painter, centre, theme.px(5), self._groups[sample])
        if self._pictures is not None:
            centre, side, gap = centres[self._pointed_sheet % len(centres)], theme.px(_PREVIEW), theme.px(12)
            left = centre.x() + gap if centre.x() + gap + side < self.width() else centre.x() - gap - side
            box, image = (
                QRectF(left, max(2, centre.y() - gap - side), side, side),
                paint.image_of(self._pictures[sample]),
            )
            paint.draw_picture(painter, box, image)
            paint.outline(painter, box, theme.class_colour(self._groups[sample]), 3, 2)
