"""Attention as lines from each position down to those that it gathers from: all heads, or one worked out."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPainterPath, QPen

from core.arrays import Array
from core.i18n import _
from core.inside.attention import Attention, Head
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import along, ink
from gui.widgets.inside.along import TILE, AlongSequence, ColumnGrid

MOST_HEADS = 8
# A thinner line could not be seen.
_LEAST_WEIGHT = 0.005
_GAP, _TITLE, _SMALL_TILE, _RIGHT_MARGIN = 24, 20, 22, 68


def head_name(index: int) -> str:
    return _("Head {number}").format(number=index + 1)


def _draw_lines(painter: QPainter, grid: ColumnGrid, row: QRectF, weights: Array, chosen: int) -> None:
    """All the lines of the chosen query, over the strongest line of each other one."""

    def line(query: int, key: int, colour: str, opacity: float, width: float) -> None:
        start, end = QPointF(grid.middle(query), row.top()), QPointF(grid.middle(key), row.bottom())
        bend = QPointF(0, row.height() * 0.55)
        path = QPainterPath(start)
        path.cubicTo(start + bend, end - bend, end)
        pen = QPen(theme.faded(colour, opacity), width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.strokePath(path, pen)

    weights, thickest = np.nan_to_num(weights), min(theme.px(14), grid.pitch * 0.6)
    painter.save()
    painter.setClipRect(QRectF(grid.left, row.top(), grid.right - grid.left, row.height()))
    for query in grid.shown:
        key = int(weights[query].argmax())
        if query != chosen and (weight := float(weights[query, key])):
            line(query, key, theme.now.muted, 0.12 + 0.14 * weight, theme.stroke(0.6) + thickest * weight / 5)
    for key in np.flatnonzero(weights[chosen] >= _LEAST_WEIGHT).tolist():
        weight = float(weights[chosen, key])
        opacity = min(0.95, 0.25 + math.sqrt(weight))
        line(chosen, key, theme.now.marker, opacity, theme.stroke(0.6) + thickest * weight)
    painter.restore()


class AllHeads(AlongSequence):
    head_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("inside-heads", _("The heads. Left and Right choose a position, and Down a head."))
        self.heads: list[Head] = []

    def show_attention(self, attention: Attention, position: int) -> None:
        self.heads = attention.heads[:MOST_HEADS]
        self.show_places(attention.places, position)

    @property
    def _across(self) -> int:
        return 1 if len(self.heads) <= 2 else 2

    def span(self) -> tuple[float, float]:
        return 1, (self.width() - theme.px(_GAP) * (self._across - 1)) / self._across - 1

    def least_pitch(self) -> float:
        return theme.px(13)

    def panes(self) -> list[QRectF]:
        down, width, gap = math.ceil(len(self.heads) / self._across), self.span()[1] + 1, theme.px(8)
        height = (self.bottom + gap) / max(1, down)
        places = (divmod(index, self._across) for index in range(len(self.heads)))
        return [QRectF(x * (width + theme.px(_GAP)), y * height, width, height - gap) for y, x in places]

    def _rows(self, pane: QRectF) -> tuple[QRectF, QRectF, QRectF]:
        """The queries, the lines and the keys."""
        tile = min(theme.px(_SMALL_TILE), pane.height() / 5)
        queries = QRectF(pane.left(), pane.top() + min(tile, theme.px(_TITLE)), pane.width(), tile)
        keys = QRectF(pane.left(), pane.bottom() - tile, pane.width(), tile)
        return queries, QRectF(queries.bottomLeft(), keys.topRight()), keys

    def press(self, at: QPointF, is_drag: bool) -> None:
        for index, pane in enumerate(self.panes()):
            queries, _lines, keys = self._rows(pane)
            if queries.contains(at) or keys.contains(at) or (is_drag and pane.contains(at)):
                super().press(at - pane.topLeft(), is_drag)
            elif pane.contains(at):
                self.head_chosen.emit(index)

    def draw(self, painter: QPainter) -> None:
        for index, (head, pane) in enumerate(zip(self.heads, self.panes(), strict=True)):
            grid = replace(self.grid, left=pane.left() + 1)
            queries, lines, keys = self._rows(pane)
            title = QRectF(pane.topLeft(), queries.topRight())
            paint.write(painter, title, f"{head_name(index)} ›", paint.LEFT, theme.now.accent, 13, bold=True)
            _draw_lines(painter, grid, lines, head.weights, self.position)
            self.draw_names(painter, grid, queries, self.position)
            self.draw_names(painter, grid, keys, None)
            for key in grid.shown:
                weight = float(np.nan_to_num(head.weights[self.position, key]))
                paint.fill(painter, grid.box(key, keys, 2), theme.faded(theme.now.marker, 0.55 * weight), 5)


class OneHead(AlongSequence):
    """Under the lines, each column holds one key's part in the chosen query's result."""

    key_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("inside-head", _("One head. Left and Right choose the query, Up and Down a key."))
        self.head: Head | None = None
        self.key = 0
        self._names = [
            (_("Query of"), ""),
            ("", ""),
            (_("Key of"), ""),
            (_("Keys"), _("what each offers")),
            (_("Scores"), ""),
            ("Softmax", _("adds up to 100%")),
            (_("Values"), _("what each gives")),
        ]
        self._margin = along.margin_for(*zip(*self._names, strict=True))

    def show_head(self, attention: Attention, head: int, position: int, key: int) -> None:
        self.head, self.key = attention.heads[head], key
        self.show_places(attention.places, position)

    def span(self) -> tuple[float, float]:
        return self._margin, self.width() - theme.px(_RIGHT_MARGIN)

    def least_pitch(self) -> float:
        return theme.px(33)

    def _layout(self) -> list[QRectF]:
        sizes = [(TILE - 2, 0), (30, 1.3), (TILE - 2, 0), (30, 1), (20, 0), (26, 0.3), (30, 1)]
        return self.rows(sizes, gap=4)

    def press(self, at: QPointF, is_drag: bool) -> None:
        if at.y() < self._layout()[1].center().y():
            super().press(at, is_drag)
        elif (key := self.grid.at(at.x())) is not None:
            self.key_chosen.emit(key)

    def draw(self, painter: QPainter) -> None:
        assert self.head
        head, grid, query, rows = self.head, self.grid, self.position, self._layout()
        asking, lines, asked, keys, scores, weights, values = rows
        for row, (name, note) in zip(rows, self._names, strict=True):
            self.draw_row_name(painter, row, name, note)
        _draw_lines(painter, grid, lines.adjusted(0, -theme.px(4), 0, theme.px(4)), head.weights, query)
        self.draw_names(painter, grid, asking, query)
        self.draw_names(painter, grid, asked, None)
        key_limit, value_limit = ink.reach(head.keys), ink.reach(head.values)
        for key in grid.shown:
            score, weight = float(head.scores[query, key]), float(head.weights[query, key])
            if score == -math.inf:
                paint.write(painter, grid.box(key, scores), "−∞", colour=theme.now.muted)
            else:
                along.draw_vector(painter, grid.box(key, keys, 6), head.keys[key], key_limit)
                along.draw_number(painter, grid.box(key, scores), score, ink.reach(head.scores[query]), 1)
                along.draw_vector(painter, grid.box(key, values, 6), head.values[key], value_limit)
            along.draw_share(painter, grid.box(key, weights), weight, ink.share_text(weight, 0))
        if self.key in grid.shown:
            column = QRectF(asked.topLeft(), values.bottomRight()).adjusted(0, -2, 0, 2)
            paint.outline(painter, grid.box(self.key, column, 0), theme.now.text, theme.stroke(1.4), 6)
        self._draw_beside(painter, keys, "·", _("Query"), head.queries[query], ink.reach(head.queries))
        self._draw_beside(painter, values, "→", _("Sum"), head.sums[query], value_limit)

    def _draw_beside(
        self, painter: QPainter, row: QRectF, sign: str, name: str, vector: Array, limit: float
    ) -> None:
        """A vector of the chosen position, level with those that it meets."""
        left, line = self.grid.right, theme.px(18)
        paint.write(painter, QRectF(left, row.top(), line, row.height()), sign, size=15, bold=True)
        box = QRectF(left + line + theme.px(3), row.top(), theme.px(36), row.height())
        along.draw_vector(painter, box, vector, limit)
        paint.outline(painter, box.adjusted(-1, -1, 1, 1), theme.now.accent, theme.stroke(2), 2)
        title = QRectF(box.center().x() - theme.px(29), box.top() - line - 1, theme.px(58), line)
        ink.write_to_fit(painter, title, name, theme.now.accent, 12, bold=True)
