"""The drawing pad. Qt turns touches and a stylus into mouse events, so those serve all three."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QHideEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPointingDevice,
    QShowEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.data.handwriting.strokes import Position, Stroke
from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import configured
from gui.widgets.digit_boxes import DigitBox, paint_box, tag_of

# Strokes are kept in these units, whatever size the pad has on screen.
CANVAS = 280.0
_ERASER_RADIUS = 16.0
# How many pixels a hand may slip during a click.
_CLICK = 4
_SKIPS_MOVES = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents


def erased(strokes: tuple[Stroke, ...], at: Position) -> tuple[Stroke, ...]:
    """The strokes without their parts under the eraser; one that is cut becomes two."""
    kept: list[Stroke] = []
    for stroke in strokes:
        corners = np.array(stroke)
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(corners, axis=0).T))])
        # A fast hand leaves long gaps between points, and the eraser must cut those too.
        places = np.union1d(along, np.arange(0, along[-1], 2.0))
        points = np.column_stack([np.interp(places, along, corners[:, axis]) for axis in (0, 1)])
        hit = np.hypot(*(points - at).T) < _ERASER_RADIUS
        if not hit.any():
            kept.append(stroke)
            continue
        for piece in np.split(np.arange(len(points)), np.flatnonzero(np.diff(hit)) + 1):
            if len(piece) > 1 and not hit[piece[0]]:
                kept.append(tuple((x, y) for x, y in points[piece].round(1).tolist()))
    return tuple(kept)


class Pad(QWidget):
    changed = Signal()
    # The pen was lifted, or the drawing changed in one go.
    settled = Signal()
    # The place in `boxes` of one that was clicked.
    box_clicked = Signal(int)

    def __init__(self, name: str = "") -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=_("Drawing pad"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.strokes: tuple[Stroke, ...] = ()
        self.picture: QImage | None = None
        # Fine enough for five digits in a row to keep their loops open.
        self.pen_width = 12.0
        self.erasing = False
        self.hint = _("Draw a digit here, or drop a picture of one")
        self._earlier: list[tuple[tuple[Stroke, ...], QImage | None]] = []
        self._down = False
        self._eraser_at: Position | None = None
        self.boxes: list[DigitBox] = []
        # A press on a box is a click on it until the pen moves: the box, and where it was pressed.
        self._pressed: tuple[int, QPointF] | None = None
        # Moves that arrive together are announced once.
        self._moved = QTimer(self, singleShot=True, interval=0)
        self._moved.timeout.connect(self.changed)

    @property
    def is_drawing(self) -> bool:
        return self._down

    def show_boxes(self, boxes: list[DigitBox]) -> None:
        if boxes != self.boxes:
            self.boxes = boxes
            self.update()

    def area_of(self, box: DigitBox) -> QRectF:
        """On the screen, with room round the ink."""
        if self.picture:
            frame = self._picture_frame(self.picture)
            origin, zoom, room = frame.center(), max(frame.width(), frame.height()), 2.0
        else:
            origin, zoom = self._box().topLeft(), self._box().width() / CANVAS
            room = self.pen_width * zoom / 2 + 2
        area = QRectF(origin + box.area.topLeft() * zoom, box.area.size() * zoom)
        return area.adjusted(-room, -room, room, room)

    def _picture_frame(self, picture: QImage) -> QRectF:
        size = picture.size().scaled(self.size() * 0.95, Qt.AspectRatioMode.KeepAspectRatio)
        frame = QRectF(0, 0, size.width(), size.height())
        frame.moveCenter(QRectF(self.rect()).center())
        return frame

    def _box_at(self, at: QPointF) -> int | None:
        """Of boxes that overlap, the one whose middle is nearest."""
        areas = {place: self.area_of(box) for place, box in enumerate(self.boxes) if box.text}
        under = [
            place
            for place, area in areas.items()
            if area.contains(at) or tag_of(area, QRectF(self.rect())).contains(at)
        ]
        return min(under, key=lambda place: abs(areas[place].center().x() - at.x()), default=None)

    def show_drawing(self, strokes: tuple[Stroke, ...] = (), picture: QImage | None = None) -> None:
        self._remember()
        self._set(strokes, picture)

    def clear(self) -> None:
        if self.strokes or self.picture:
            self.show_drawing()

    def undo(self) -> None:
        if self._earlier:
            self._set(*self._earlier.pop())

    def set_pen_width(self, width: float) -> None:
        self.pen_width = width
        self._set(self.strokes, self.picture)

    def _remember(self) -> None:
        self._earlier = [*self._earlier[-49:], (self.strokes, self.picture)]

    def _set(self, strokes: tuple[Stroke, ...], picture: QImage | None) -> None:
        self.strokes, self.picture, self._down = strokes, picture, False
        self.boxes, self._pressed = [], None
        self.update()
        self.changed.emit()
        self.settled.emit()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150), theme.px(120))

    def _box(self) -> QRectF:
        """The canvas. Ink may go beyond it, anywhere on the widget."""
        return paint.square_in(QRectF(self.rect()))

    def _point(self, at: QPointF) -> Position:
        box = self._box()
        x, y = min(max(at.x(), 0), self.width()), min(max(at.y(), 0), self.height())
        return round((x - box.left()) * CANVAS / box.width(), 1), round(
            (y - box.top()) * CANVAS / box.width(), 1
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._down:
            return
        by_stylus_end = event.pointingDevice().pointerType() == QPointingDevice.PointerType.Eraser
        rubbing = self.erasing or by_stylus_end or event.button() == Qt.MouseButton.RightButton
        box = None if rubbing else self._box_at(event.position())
        if box is None:
            self._put_down(event.position(), rubbing)
        else:
            self._pressed = box, event.position()

    def _put_down(self, at: QPointF, rubbing: bool) -> None:
        self._remember()
        if self.picture:
            self.boxes = []
        self._down, self._eraser_at, self.picture = True, self._point(at) if rubbing else None, None
        if not rubbing:
            self.strokes = (*self.strokes, ())
        self._move_to(self._point(at))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and (event.position() - self._pressed[1]).manhattanLength() > _CLICK:
            start, self._pressed = self._pressed[1], None
            self._put_down(start, rubbing=False)
        if self._down:
            self._move_to(self._point(event.position()))

    def _move_to(self, at: Position) -> None:
        if self._eraser_at:
            steps = 2 + int(np.hypot(*np.subtract(at, self._eraser_at)) / (_ERASER_RADIUS / 2))
            for x, y in np.linspace(self._eraser_at, at, steps).tolist():
                self.strokes = erased(self.strokes, (x, y))
            self._eraser_at = at
        elif self.strokes[-1][-1:] != (at,):
            self.strokes = (*self.strokes[:-1], (*self.strokes[-1], at))
        self.update()
        self._moved.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._pressed:
            box, self._pressed = self._pressed[0], None
            self.box_clicked.emit(box)
        elif self._down:
            if self._moved.isActive():
                self._moved.stop()
                self.changed.emit()
            self._down, self._eraser_at = False, None
            self.update()
            self.settled.emit()

    def showEvent(self, event: QShowEvent) -> None:
        # While the window is busy, as when TensorFlow loads, Qt would keep only a stroke's last point.
        QCoreApplication.setAttribute(_SKIPS_MOVES, False)

    def hideEvent(self, event: QHideEvent) -> None:
        QCoreApplication.setAttribute(_SKIPS_MOVES, True)

    def event(self, event: QEvent) -> bool:
        # Straight after drawing, Ctrl+Z takes back a stroke and not an edit of the network.
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo) and self._earlier:
            if event.type() == QEvent.Type.KeyPress:
                self.undo()
            event.accept()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, box = QRectF(self.rect()).adjusted(1, 1, -1, -1), self._box()
        with paint.painting(self) as painter:
            paint.fill(painter, whole, theme.now.raised, 8)
            paint.outline(painter, whole, theme.now.line, 1, 8)
            if self.picture:
                target = self._picture_frame(self.picture)
                # Mid grey shows a transparent picture whether its ink is dark or light.
                paint.fill(painter, target, "#b4b9c4", 0)
                paint.draw_picture(painter, target, self.picture)
            elif not self.strokes:
                painter.setPen(theme.now.muted)
                painter.drawText(
                    whole.adjusted(16, 0, -16, 0), paint.CENTRE | Qt.TextFlag.TextWordWrap, self.hint
                )
            painter.save()
            painter.translate(box.topLeft())
            painter.scale(box.width() / CANVAS, box.width() / CANVAS)
            self._paint_ink(painter)
            painter.restore()
            for each in sorted(self.boxes, key=lambda each: each.is_chosen):
                paint_box(painter, each, self.area_of(each), whole)

    def _paint_ink(self, painter: QPainter) -> None:
        painter.setPen(paint.pen(theme.now.text, self.pen_width))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for stroke in self.strokes:
            points = [QPointF(*point) for point in stroke]
            # Curves through the midpoints round off the corners of a fast stroke.
            path = QPainterPath(points[0])
            for corner, following in pairwise(points[1:]):
                path.quadTo(corner, (corner + following) / 2)
            path.lineTo(points[-1] + QPointF(0.01, 0))
            painter.drawPath(path)
        if self._eraser_at:
            painter.setPen(paint.pen(theme.now.muted))
            painter.drawEllipse(QPointF(*self._eraser_at), _ERASER_RADIUS, _ERASER_RADIUS)
