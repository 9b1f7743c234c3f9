"""One line that says what the colours and shapes in a plot mean."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint

Stroke = Literal["solid", "dashed", "dots", "upright"]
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


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(theme.px(20))
        self._entries: list[tuple[str, Callable[[QPainter, QPointF], None]]] = []
        self._aside = ""

    def show_lines(self, lines: Sequence[tuple[str, str, Stroke]], aside: str = "") -> None:
        self._entries, self._aside = (
            [(text, partial(_line, colour, stroke)) for text, colour, stroke in lines],
            aside,
        )
        self.update()

    def show_aside(self, aside: str) -> None:
        self._aside = aside
        self.update()

    def show_classes(self, names: Sequence[str]) -> None:
        self._entries = [
            (name, partial(_marker, i, False)) for i, name in enumerate(names or [_("training")])
        ]
        self._entries.append((_("hollow: validation"), partial(_marker, 0, True)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            painter.setFont(theme.font(12))
            x, symbol = 0.0, theme.px(22)
            for text, draw in self._entries:
                width = min(painter.fontMetrics().horizontalAdvance(text) + 2, self.width() - x - symbol)
                if width > 0:
                    draw(painter, QPointF(x + theme.px(10), self.height() / 2))
                    paint.write(
                        painter,
                        QRectF(x + symbol, 0, width, self.height()),
                        text,
                        paint.LEFT,
                        theme.now.muted,
                    )
                x += symbol + width + theme.px(8)
            if painter.fontMetrics().horizontalAdvance(self._aside) < self.width() - x:
                paint.write(painter, QRectF(self.rect()), self._aside, paint.RIGHT, theme.now.muted)
