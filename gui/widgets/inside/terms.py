"""A neuron's sum, one line for each input, and softmax written out the same way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from core.i18n import _, ngettext, number, percent
from core.inside.neuron import Softmax, Sum
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.inside.network_map import PIXELS_PER_UNIT
from gui.widgets.inside.spots import ARROWS, Canvas, Spots

_LOWEST_ROW, _TALLEST_ROW = 19, 32
# A longer sum shows only its largest terms.
_MOST_TERMS, _LARGEST_TERMS = 32, 10
_KEY_STEP = 0.1


def cells(line: QRectF, shares: Sequence[float]) -> list[QRectF]:
    """A line of a table, cut into columns."""
    edges = line.left() + line.width() * np.cumsum([0, *shares]) / sum(shares)
    return [QRectF(edges[i], line.top(), edges[i + 1] - edges[i], line.height()) for i in range(len(shares))]


def table_line(widget: Canvas, index: int, count: int) -> QRectF:
    """Where line `index` of `count` goes."""
    pitch = min(theme.px(_TALLEST_ROW), widget.height() / count)
    return QRectF(0, index * pitch, widget.width(), pitch)


def draw_rule(painter: QPainter, line: QRectF) -> None:
    painter.fillRect(QRectF(line.left(), line.top(), line.width(), 1), QColor(theme.now.line))


@dataclass(frozen=True)
class Term:
    name: str
    product: float
    input: float | None = None
    # What can be dragged: a weight, or the bias.
    weight: float | None = None
    # Which input it belongs to; None for the bias.
    place: int | None = None


class Terms(Canvas):
    # (input or None for the bias, new value)
    dragged = Signal(object, float)
    # The height of the line that the keys moved to.
    moved = Signal(float)
    _SHARES = (2.6, 2, 0.6, 2.4, 0.6, 2, 2.2)

    def __init__(self) -> None:
        super().__init__(
            "inside-sum", _("The neuron’s sum. Up and down choose a weight; left and right change it.")
        )
        self.terms: list[Term] = []
        self.total = 0.0
        self.editable = False
        self._current = 0
        self._grabbed: tuple[QPointF, float] | None = None

    def show_sum(self, added: Sum, names: Sequence[str]) -> None:
        """Inputs beyond `names` are numbered."""
        products = added.products
        shown = np.arange(len(products)) if len(products) <= _MOST_TERMS else added.largest(_LARGEST_TERMS)
        self.terms, self.total = [], added.total
        for i, place in zip(shown.tolist(), added.places[shown].tolist(), strict=True):
            name = names[place] if place < len(names) else _("no. {number}").format(number=number(place + 1))
            self.terms.append(Term(name, products[i], float(added.inputs[i]), float(added.weights[i]), place))
        if rest := len(products) - len(shown):
            name = ngettext("{count} smaller term", "{count} smaller terms", rest).format(count=number(rest))
            self.terms.append(Term(name, float(np.delete(products, shown).sum())))
        if added.bias is not None:
            self.terms.append(Term(_("bias"), added.bias, weight=added.bias))
        self._current = min(self._current, len(self.terms) - 1)
        self.setMinimumHeight(theme.px(_LOWEST_ROW) * (len(self.terms) + 2))
        self.setAccessibleDescription(
            "; ".join(f"{term.name}: {ink.short(term.product)}" for term in self.terms)
        )
        self.update()

    def line(self, index: int) -> QRectF:
        return table_line(self, index + 1, len(self.terms) + 2)

    def _term_at(self, at: QPointF) -> int | None:
        return next((i for i in range(len(self.terms)) if self.editable and self.line(i).contains(at)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._term_at(event.position())) is not None:
            self._current, self._grabbed = index, (event.position(), self.terms[index].weight or 0.0)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed:
            start, weight = self._grabbed
            moved = (event.position().x() - start.x()) / theme.px(PIXELS_PER_UNIT)
            self.dragged.emit(self.terms[self._current].place, weight + moved)
        else:
            over = self._term_at(event.position()) is not None
            self.setCursor(Qt.CursorShape.SizeHorCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grabbed = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ARROWS or not self.editable:
            super().keyPressEvent(event)
            return
        across, down = ARROWS[event.key()]
        self._current = min(max(0, self._current + down), len(self.terms) - 1)
        self.moved.emit(self.line(self._current).center().y())
        if across:
            term = self.terms[self._current]
            value = (term.weight or 0.0) + across * _KEY_STEP
            # The next key may come before the network has answered.
            self.terms[self._current] = Term(term.name, term.product, term.input, value, term.place)
            self.dragged.emit(term.place, value)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        limit = ink.reach(np.array([self.total, *(term.product for term in self.terms)]))
        with paint.painting(self) as painter:
            head = cells(self.line(-1), self._SHARES)
            for index, text in ((1, _("input")), (3, _("weight")), (5, _("product"))):
                align = paint.CENTRE if index == 3 else paint.RIGHT
                paint.write(painter, head[index].adjusted(-12, 0, 0, 0), text, align, theme.now.muted, 11)
            for index, term in enumerate(self.terms):
                self._paint_term(painter, index, term, limit)
            last = self.line(len(self.terms))
            draw_rule(painter, last)
            self._paint_product(painter, last, self.total, limit, True)
            paint.write(painter, last, _("sum"), paint.LEFT, bold=True)

    def _paint_term(self, painter: QPainter, index: int, term: Term, limit: float) -> None:
        line, muted = self.line(index), theme.now.muted
        name, given, times, weight, equals, _product, _bar = cells(line, self._SHARES)
        paint.write(painter, name.united(times) if term.input is None else name, term.name, paint.LEFT, muted)
        if term.input is not None:
            paint.write(painter, given.adjusted(-8, 0, 0, 0), ink.short(term.input), paint.RIGHT)
            paint.write(painter, times, "×", colour=muted)
            paint.write(painter, equals, "=", colour=muted)
        if term.weight is not None:
            if self.editable:
                handle = weight.adjusted(0, 2, 0, -2)
                paint.fill(painter, handle, theme.now.accent_soft, 5)
                if weight.width() > theme.px(70):
                    paint.write(painter, handle.adjusted(4, 0, -4, -2), "‹", paint.LEFT, theme.now.accent)
                    paint.write(painter, handle.adjusted(4, 0, -4, -2), "›", paint.RIGHT, theme.now.accent)
                if index == self._current and self.hasFocus():
                    paint.outline(painter, handle, theme.now.accent, 1.5, 5)
            paint.write(painter, weight, ink.short(term.weight))
        self._paint_product(painter, line, term.product, limit)

    def _paint_product(
        self, painter: QPainter, line: QRectF, value: float, limit: float, bold: bool = False
    ) -> None:
        number_cell, bar = cells(line, self._SHARES)[-2:]
        paint.write(painter, number_cell.adjusted(-8, 0, 0, 0), ink.short(value), paint.RIGHT, bold=bold)
        inset = line.height() * 0.28
        ink.draw_bar(painter, bar.adjusted(theme.px(10), inset, -2, -inset), value, limit)


class SoftmaxTable(Spots):
    """Score, e to the score, and its share of all those. Of many classes, the likeliest are listed."""

    _MOST = 12

    def __init__(self, name: str) -> None:
        super().__init__(name, _("Softmax. Arrow keys move, and Enter opens a neuron."))
        self.softmax = Softmax(np.zeros(1))
        self._names: dict[int, str] = {}
        self._depth = 0
        self._marked: int | None = None

    def show_scores(
        self, depth: int, softmax: Softmax, names: Sequence[str], marked: int | None = None
    ) -> None:
        likeliest = np.argsort(-softmax.scores)[: self._MOST].tolist()
        listed = sorted({*likeliest, *([] if marked is None else [marked])})
        self.softmax, self._depth, self._marked = softmax, depth, marked
        self._names = {unit: names[unit] if unit < len(names) else number(unit + 1) for unit in listed}
        self.setMinimumHeight(theme.px(15) * (len(listed) + 2))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        count, wide = len(self._names) + 2, self.width() > theme.px(420)
        shares = (1.6, 1.5, 2.2 * wide, 1.9, 1.6, 2.6 * wide)
        softmax, muted = self.softmax, theme.now.muted
        powers, probabilities, limit = softmax.powers, softmax.shares, ink.reach(softmax.scores)
        power = "exp(z − max)" if softmax.shift else "exp(z)"
        self.spots = {}
        with paint.painting(self) as painter:
            head = cells(table_line(self, 0, count), shares)
            for index, text in ((1, _("score z")), (3, power), (4, _("share"))):
                paint.write(painter, head[index].adjusted(-24, 0, 0, 0), text, paint.RIGHT, muted, 11)
            for place, (unit, name) in enumerate(self._names.items(), 1):
                line = table_line(self, place, count).adjusted(3, 0, -3, 0)
                self.spots[self._depth, unit], cell = line, cells(line.adjusted(3, 0, -3, 0), shares)
                if unit == self._marked:
                    paint.fill(painter, line, theme.now.accent_soft)
                best, inset = probabilities[unit] == probabilities.max(), line.height() * 0.26
                paint.write(painter, cell[0], name, paint.LEFT, bold=best)
                texts = {
                    1: ink.short(softmax.scores[unit]),
                    3: ink.short(powers[unit]),
                    4: percent(probabilities[unit]),
                }
                for index, text in texts.items():
                    paint.write(painter, cell[index].adjusted(-12, 0, 0, 0), text, paint.RIGHT, bold=best)
                if wide:
                    ink.draw_bar(painter, cell[2].adjusted(12, inset, 0, -inset), softmax.scores[unit], limit)
                    track = cell[5].adjusted(12, inset, 0, -inset)
                    paint.fill(painter, track, theme.faded(theme.now.line, 0.45), 3)
                    track.setWidth(track.width() * float(np.nan_to_num(probabilities[unit])))
                    paint.fill(painter, track, theme.class_colour(unit), 3)
            last = table_line(self, count - 1, count).adjusted(6, 0, -6, 0)
            draw_rule(painter, last)
            cell = cells(last, shares)
            paint.write(painter, last, _("sum"), paint.LEFT, bold=True)
            paint.write(
                painter, cell[3].adjusted(-12, 0, 0, 0), ink.short(powers.sum()), paint.RIGHT, bold=True
            )
            paint.write(painter, cell[4], percent(1, 0), paint.RIGHT, bold=True)
            self.outline_current(painter)
