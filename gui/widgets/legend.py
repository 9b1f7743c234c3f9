"""A line or two that say what the colours and shapes in a plot mean."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint

_LINE, _SYMBOL, _GAP = 20, 22, 8
Stroke = Literal["solid", "dashed", "dots", "upright"]
# An entry's text, and what draws its symbol around a point.
Mark = tuple[str, Callable[[QPainter, QPointF], None]]
# The pieces of each, as (x₁, y₁, x₂, y₂).
_PIECES = {
    "solid": ((-8, 0, 7, 0),),
    "dashed": ((-8, 0, -3, 0), (2, 0, 7, 0)),
    "dots": ((-4, 2, -3, 2), (1, -2, 2, -2), (6, 1, 7, 1)),
    "upright": ((4, -6, 4, -2), (4, 2, 4, 6)),
}


def _line(colour: str, stroke: Stroke, painter: QPainter, centre: QPointF) -> None:
    painter.setPen(paint.pen(colour, theme.stroke(2)))
    for piece in _PIECES[stroke]:
        painter.drawLine(QLineF(*map(theme.px, piece)).translated(centre))


def _marker(label: int, hollow: bool, painter: QPainter, centre: QPointF) -> None:
    paint.draw_marker(painter, centre + QPointF(theme.px(2), 0), theme.px(5), label, hollow)


def line_mark(colour: str) -> Callable[[QPainter, QPointF], None]:
    return partial(_line, colour, "solid")


def swatch(colour: str, hollow: bool = False) -> Callable[[QPainter, QPointF], None]:
    def draw(painter: QPainter, centre: QPointF) -> None:
        box = QRectF(*map(theme.px, (-4, -6, 12, 12))).translated(centre)
        if hollow:
            paint.outline(painter, box, colour, theme.stroke(2), 3)
        else:
            paint.fill(painter, box, colour, 3)

    return draw


class Legend(QWidget):
    def __init__(self, most_lines: int = 2) -> None:
        super().__init__()
        self._most_lines = most_lines
        self.setFixedHeight(theme.px(_LINE))
        self._entries: list[Mark] = []
        self._aside = ""

    def show_lines(self, lines: Sequence[tuple[str, str, Stroke]], aside: str = "") -> None:
        self._entries, self._aside = (
            [(text, partial(_line, colour, stroke)) for text, colour, stroke in lines],
            aside,
        )
        self._fit()

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self._entries = list(marks)
        self._fit()

    def show_aside(self, aside: str) -> None:
        self._aside = aside
        self._fit()

    def show_classes(self, names: Sequence[str], has_validation: bool = False) -> None:
        self._entries = [
            (name, partial(_marker, i, False)) for i, name in enumerate(names or [_("training")])
        ]
        if has_validation:
            self._entries.append((_("hollow: validation"), partial(_marker, 0, True)))
        self._fit()

    def _boxes(self) -> list[QRectF]:
        """Where each entry goes. One that does not fit begins a new line, while there is one."""
        letters, boxes = QFontMetrics(theme.font(12)), []
        x = line = 0
        for text, _draw in self._entries:
            width = theme.px(_SYMBOL) + letters.horizontalAdvance(text) + 2
            if x and x + width > self.width() and line + 1 < self._most_lines:
                x, line = 0, line + 1
            boxes.append(QRectF(x, line * theme.px(_LINE), min(width, self.width() - x), theme.px(_LINE)))
            x += width + theme.px(_GAP)
        return boxes

    def _fit(self) -> None:
        self.setFixedHeight(round(max([theme.px(_LINE), *(box.bottom() for box in self._boxes())])))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes, symbol = self._boxes(), theme.px(_SYMBOL)
        with paint.painting(self) as painter:
            for (text, draw), box in zip(self._entries, boxes, strict=True):
                if box.width() > symbol:
                    draw(painter, QPointF(box.left() + theme.px(10), box.center().y()))
                    paint.write(painter, box.adjusted(symbol, 0, 0, 0), text, paint.LEFT, theme.now.muted)
            rest = QRectF(self.rect())
            if boxes:
                rest.setTopLeft(boxes[-1].topRight() + QPointF(theme.px(_GAP), 0))
            if QFontMetrics(theme.font(12)).horizontalAdvance(self._aside) < rest.width():
                paint.write(painter, rest, self._aside, paint.RIGHT, theme.now.muted)
