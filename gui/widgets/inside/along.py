"""The base of pictures with a column for each position of a text or a series, one of which is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollBar

from core.arrays import Array
from core.i18n import _
from core.inside.sequence import Places
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.inside.spots import ARROWS, Canvas

# The height of a character's tile, and the most width of its column.
TILE, _WIDEST_COLUMN = 28, 76


@dataclass(frozen=True)
class ColumnGrid:
    left: float
    pitch: float
    shown: range

    @property
    def right(self) -> float:
        return self.left + self.pitch * len(self.shown)

    def middle(self, position: int) -> float:
        return self.left + self.pitch * (position - self.shown.start + 0.5)

    def box(self, position: int, row: QRectF, gap: float = 4) -> QRectF:
        """Where a column crosses `row`, with a gap to its neighbours."""
        width = self.pitch - theme.px(gap)
        return QRectF(self.middle(position) - width / 2, row.top(), width, row.height())

    def at(self, x: float) -> int | None:
        position = self.shown.start + int((x - self.left) // self.pitch)
        return position if position in self.shown else None


class AlongSequence(Canvas):
    """Where the positions do not all fit, a scroll bar moves them, and the names of the rows stay."""

    position_chosen = Signal(int)
    # Up is −1 and down is 1.
    stepped = Signal(int)

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
        self.places = Places((), 0, False)
        self.position = 0
        self._widest_name = 0
        self._bar = QScrollBar(Qt.Orientation.Horizontal, self)
        self._bar.setAccessibleName(_("The positions in view"))
        self._bar.valueChanged.connect(lambda: self.update())
        self._bar.hide()

    # What each picture says about itself

    def span(self) -> tuple[float, float]:
        """From where to where its columns may reach."""
        raise NotImplementedError

    def least_pitch(self) -> float:
        return theme.px(24)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def press(self, at: QPointF, is_drag: bool) -> None:
        if (position := self.grid.at(at.x())) is not None:
            self.position_chosen.emit(position)

    # The columns

    def show_places(self, places: Places, position: int) -> None:
        before = self.places, self.position, self._bar.pageStep()
        self.places, self.position = places, position
        letters = QFontMetrics(theme.font(11, True))
        self._widest_name = max(map(letters.horizontalAdvance, set(places.names)))
        self._fit(follow=before != (places, position, self._fitting()))
        self.update()

    def _fitting(self) -> int:
        left, right = self.span()
        pitch = max(self.least_pitch(), self._widest_name + theme.px(2))
        return max(1, min(len(self.places.names), int((right - left) / pitch)))

    def _fit(self, follow: bool) -> None:
        fitting, height = self._fitting(), self._bar.sizeHint().height()
        self._bar.setRange(0, max(0, len(self.places.names) - fitting))
        self._bar.setPageStep(fitting)
        self._bar.setGeometry(0, self.height() - height, self.width(), height)
        self._bar.setVisible(self._bar.maximum() > 0)
        if follow:
            self._bar.setValue(min(self.position, max(self._bar.value(), self.position - fitting + 1)))

    @property
    def grid(self) -> ColumnGrid:
        (left, right), count, first = self.span(), self._fitting(), self._bar.value()
        pitch = max(1, min((right - left) / count, max(theme.px(_WIDEST_COLUMN), self._widest_name)))
        return ColumnGrid(left, pitch, range(first, min(first + count, len(self.places.names))))

    @property
    def bottom(self) -> float:
        return self.height() - (self._bar.height() if self._bar.maximum() else 0) - theme.px(4)

    def rows(self, sizes: Sequence[tuple[float, float]], gap: float) -> list[QRectF]:
        """Each row has its least height, and its share of the room that is left."""
        least = sum(theme.px(height) for height, _share in sizes) + theme.px(gap) * (len(sizes) - 1)
        top, shares = float(theme.px(3)), sum(share for _height, share in sizes)
        squeeze, spare = min(1, (self.bottom - top) / least), max(0, self.bottom - top - least)
        found = []
        for height, share in sizes:
            found.append(QRectF(0, top, self.width(), squeeze * theme.px(height) + spare * share / shares))
            top = found[-1].bottom() + squeeze * theme.px(gap)
        return found

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit(follow=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.places.names:
            with paint.painting(self) as painter:
                self.draw(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.press(event.position(), is_drag=False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.press(event.position(), is_drag=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        across, down = ARROWS.get(event.key(), (0, 0))
        if across:
            self.position_chosen.emit(min(len(self.places.names) - 1, max(0, self.position + across)))
        elif down:
            self.stepped.emit(down)
        else:
            super().keyPressEvent(event)

    # Pieces of the pictures

    def draw_names(self, painter: QPainter, grid: ColumnGrid, row: QRectF, chosen: int | None) -> None:
        for position in grid.shown:
            box = grid.box(position, row, 4 if grid.pitch > theme.px(22) else 1)
            draw_character(painter, box, self.places.names[position], position == chosen)

    def draw_row_name(self, painter: QPainter, row: QRectF, name: str, note: str = "") -> None:
        """In the margin on the left. The note needs a second line."""
        line = theme.px(15)
        box = QRectF(0, row.center().y() - line / 2, self.span()[0] - theme.px(10), line)
        if note and row.height() >= 1.8 * line:
            paint.write(painter, box.translated(0, line / 2), note, paint.RIGHT, theme.now.muted, 11)
            box.translate(0, -line / 2)
        paint.write(painter, box, name, paint.RIGHT, bold=True)


def margin_for(names: Sequence[str], notes: Sequence[str] = ()) -> float:
    bold, small = QFontMetrics(theme.font(12, True)), QFontMetrics(theme.font(11))
    widths = [*map(bold.horizontalAdvance, names), *map(small.horizontalAdvance, notes)]
    return max(widths, default=0) + theme.px(12)


def draw_character(painter: QPainter, box: QRectF, name: str, is_chosen: bool) -> None:
    look = theme.now
    paint.fill(painter, box, look.accent if is_chosen else look.raised, 5)
    if not is_chosen:
        paint.outline(painter, box, look.line, 1, 5)
    size = min(16 if len(name) == 1 else 12, box.height() / look.scale * 0.7)
    ink.write_to_fit(painter, box, name, look.on_accent if is_chosen else look.text, size, bold=True)


def draw_vector(painter: QPainter, box: QRectF, vector: Array, limit: float, positive: str = "") -> None:
    """Its numbers run from the top down, and are written out where there is room."""
    if box.height() >= theme.px(14) * len(vector) and not positive:
        ink.draw_grid(painter, box, vector[:, None], limit)
    else:
        ink.draw_tile(painter, box, ink.heat(vector[:, None], limit, positive=positive))


def draw_share(painter: QPainter, box: QRectF, share: float, text: str) -> None:
    """A glass that is full at 1."""
    paint.fill(painter, box, theme.now.raised, 3)
    if share > 0:
        level = box.adjusted(0, box.height() * (1 - min(1, share)), 0, 0)
        paint.fill(painter, level, theme.faded(theme.now.marker, 0.55), min(3, level.height() / 2))
    ink.write_to_fit(painter, box, text, theme.now.text, 12, bold=False)


def draw_number(painter: QPainter, box: QRectF, value: float, limit: float, decimals: int = 2) -> None:
    colour = ink.shade(value, limit)
    paint.fill(painter, box, colour, 3)
    ink.write_to_fit(painter, box, ink.shorter(round(value, decimals)), ink.ink_on(colour), 12, bold=False)


def draw_pointer(painter: QPainter, start: QPointF, end: QPointF, colour: str) -> None:
    """A short arrow that points right or down."""
    along = (end - start) / max(1, (end - start).manhattanLength()) * theme.px(3.5)
    aside = QPointF(along.y(), along.x())
    painter.setPen(paint.pen(colour, theme.stroke(1.4)))
    for tail in (start, end - along + aside, end - along - aside):
        painter.drawLine(tail, end)
