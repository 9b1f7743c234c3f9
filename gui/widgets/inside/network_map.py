"""The whole network: a column for each layer, with its weights as lines."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent

from core.i18n import _, number, percent, value_text
from core.inside.look import Look
from core.project.activations import ACTIVATIONS
from core.project.layers import shape_text
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink, units, wiring
from gui.widgets.inside.spots import Spot, Spots
from gui.widgets.inside.way_back import LOSS_ROOM, WayBack
from gui.widgets.inside.wiring import LayerColumn, Wire

# A few columns are squeezed to stay in view. Many must scroll anyway, so they keep room for their names.
_FEW_COLUMNS, _SQUEEZED_COLUMN, _ROOMY_COLUMN = 10, 36, 68
# Dragging this far changes a weight by 1.
PIXELS_PER_UNIT = 60
_STRIP_BANDS = 160


class NetworkMap(Spots):
    # (depth, unit, input, new value)
    dragged = Signal(int, int, object, float)
    # (depth, unit, input), while a way back is lit.
    wire_chosen = Signal(int, int, int)

    def __init__(self, name: str, answers: bool = True) -> None:
        """`answers` says whether probabilities are written beside the outputs."""
        super().__init__(name, _("The network. Arrow keys move, and Enter opens a layer or a neuron."))
        self.setMinimumHeight(theme.px(190))
        self.look: Look | None = None
        self.editable = False
        self.wires: list[Wire] = []
        # The line under the mouse, and the height and the weight at which a drag of it began.
        self.wire: Wire | None = None
        self._grabbed: tuple[float, float] | None = None
        self._columns: list[LayerColumn] = []
        self._is_staggered = False
        self._lit: int | None = None
        self._reached = math.inf
        self._marked: Spot | None = None
        self._answers = answers
        self.way_back: WayBack | None = None

    def show_look(
        self,
        look: Look,
        lit: int | None = None,
        reached: float = math.inf,
        marked: Spot | None = None,
    ) -> None:
        """The layer `lit` and the neuron `marked` stand out. Layers beyond `reached` have no values yet."""
        self._marked, self.way_back = marked, None
        self.look, self._lit, self._reached = look, lit, reached
        count = len(look.outputs)
        self.setMinimumWidth(
            theme.px(_SQUEEZED_COLUMN if count <= _FEW_COLUMNS else _ROOMY_COLUMN) * (count + 1)
        )
        self._lay_out()
        self.update()

    def show_way_back(self, way: WayBack) -> None:
        self.way_back, self._marked = way, (way.depth, way.unit)
        self.update()

    def units_in_view(self, depth: int) -> list[int]:
        return list(self._columns[depth].boxes)

    def _lay_out(self) -> None:
        if look := self.look:
            labels = [self._label_width(look, end) for end in (0, look.last)]
            # The margins narrow the columns, so each pitch is at least this.
            pitch = (self.width() - sum(labels)) / len(look.outputs)
            left, right = (max(0, width - pitch / 2) for width in labels)
            if not self._answers:
                right = max(right, theme.px(LOSS_ROOM) - pitch / 2)
            self._columns = wiring.columns(look, QRectF(self.rect()).adjusted(left, 0, -right, 0))
            self.wires, self.spots = wiring.wires(look, self._columns), {}
            self._is_staggered = not all(_heading_fits(look, column) for column in self._columns)
            for column in self._columns[1:]:
                self.spots[column.depth, None] = self._heading_box(look, column)
                self.spots |= {(column.depth, unit): box for unit, box in column.boxes.items()}

    def _heading_box(self, look: Look, column: LayerColumn) -> QRectF:
        """Narrow columns take turns on two lines, where each name has the width of two."""
        header = column.header
        box = QRectF(0, 0, min(header.width(), theme.px(128)), header.height())
        box.moveCenter(header.center())
        if self._is_staggered:
            letters = QFontMetrics(theme.font(12, True))
            needed = letters.horizontalAdvance(units.short_kind(look.layer(column.depth))) + theme.px(8)
            width, height = min(needed, 2 * header.width() + 9), header.height() / 2
            left = max(1, header.center().x() - width / 2)
            width = min(width, header.right() + header.width() / 2 + 4 - left)
            box = QRectF(left, header.top() + column.depth % 2 * (height + 2), width, height)
        return box

    def _label_width(self, look: Look, depth: int) -> float:
        """From the middle of the first or last column to the far end of its names."""
        source = look.source
        inputs = source.input_names if look.outputs[0].ndim == 1 else ()
        names = inputs if depth == 0 else [*source.class_names, source.target_name]
        metrics = QFontMetrics(theme.font(12, True))
        widest = max(map(metrics.horizontalAdvance, names[:20]), default=-theme.px(36))
        return min(self.width() * 0.3, widest + theme.px(88 if depth and self._answers else 32))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _wire_at(self, at: QPointF) -> Wire | None:
        near = (w for w in self.wires if w.weight is not None and w.line.x1() < at.x() < w.line.x2())
        wire = min(near, key=lambda wire: wiring.distance(wire.line, at), default=None)
        return wire if wire and wiring.distance(wire.line, at) < theme.px(5) else None

    def _point_at_wire(self, wire: Wire | None) -> None:
        if wire != self.wire:
            self.wire = wire
            self.update()
            self.pointed.emit()
        if not self.current:
            self.setCursor(
                Qt.CursorShape.SizeVerCursor if wire and self.editable else Qt.CursorShape.ArrowCursor
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed and (wire := self.wire):
            height, weight = self._grabbed
            moved = (height - event.position().y()) / theme.px(PIXELS_PER_UNIT)
            self.dragged.emit(wire.depth, wire.end, wire.start, weight + moved)
            return
        super().mouseMoveEvent(event)
        self._point_at_wire(None if self.current else self._wire_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        strip = next((each for each in self._columns if each.strip and each.strip.contains(at)), None)
        if strip:
            self.chosen.emit((strip.depth, None))
        elif self.spot_at(at):
            super().mousePressEvent(event)
        elif self.way_back and (wire := self._wire_at(at)):
            self.wire_chosen.emit(wire.depth, wire.end, wire.start)
        elif self.editable and (wire := self._wire_at(at)):
            self._point_at_wire(wire)
            self._grabbed = at.y(), wire.weight or 0.0

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grabbed = None

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        if not self._grabbed:
            self._point_at_wire(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if look := self.look:
            with paint.painting(self) as painter:
                if self.way_back:
                    self.way_back.paint(painter, self._columns, self.width())
                self._paint_wires(painter)
                for column in self._columns:
                    self._paint_header(painter, look, column)
                    self._paint_units(painter, look, column)
                    self._paint_names(painter, look, column)
                if self._marked and (box := self.spots.get(self._marked)):
                    paint.outline(painter, box.adjusted(-3, -3, 3, 3), theme.now.text, 2, box.width())
                self.outline_current(painter)

    def _stands_out(self, wire: Wire) -> bool | None:
        """None while nothing does."""
        if held := self.wire:
            return (held.depth, held.start, held.end) == (wire.depth, wire.start, wire.end)
        if self.current and self.current[1] is not None:
            return self.current in ((wire.depth, wire.end), (wire.depth - 1, wire.start))
        if self.way_back:
            return self.way_back.includes(wire.depth, wire.start, wire.end)
        return None if self._lit is None else wire.depth == self._lit

    def _paint_wires(self, painter: QPainter) -> None:
        thickest = 4 if len(self.wires) < 60 else 2.4 if self.editable else 1.5
        for wire in self.wires:
            if wire.weight is None:
                painter.setPen(QPen(theme.faded(theme.now.muted, 0.45), 1))
            else:
                strength = {None: 0.15 + 0.55 * wire.share, True: 0.5 + 0.5 * wire.share, False: 0.13}
                width = theme.stroke(0.6) + thickest * wire.share * theme.now.scale
                pen = QPen(theme.faded(ink.sign_colour(wire.weight), strength[self._stands_out(wire)]), width)
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                if wire.weight < 0:
                    pen.setDashPattern([theme.px(11) / width, theme.px(4) / width])
                painter.setPen(pen)
            painter.drawLine(wire.line)

    def _paint_header(self, painter: QPainter, look: Look, column: LayerColumn) -> None:
        depth, lit = column.depth, column.depth == self._lit
        box, name = self._heading_box(look, column), units.short_kind(look.layer(depth))
        if depth:
            paint.fill(painter, box, theme.now.accent_soft if lit else theme.now.raised, 6)
            paint.outline(painter, box, theme.now.accent if lit else theme.now.line, 1, 6)
        if self._is_staggered:
            ink.write_to_fit(painter, box.adjusted(2, 0, -2, 0), name, theme.now.text, 12, bold=True)
            return
        about, roomy = shape_text(look.shape(depth)), box.width() > theme.px(66)
        if (
            box.width() > theme.px(100)
            and look.arithmetic(depth)
            and hasattr(look.layer(depth), "activation")
        ):
            about += f" · {_(ACTIVATIONS[look.activation(depth)].label)}"
        if not depth and roomy and len(look.source.shape) == 1 and look.project.data.scaling != "none":
            about += " · " + _("scaled")
        half = QRectF(box.left(), box.top() + 2, box.width(), box.height() / 2 - 2)
        ink.write_to_fit(painter, half, name, theme.now.text, 12 if roomy else 10, bold=True)
        half.translate(0, half.height())
        ink.write_to_fit(painter, half, about, theme.now.muted, 11 if roomy else 9, bold=False)

    def _paint_units(self, painter: QPainter, look: Look, column: LayerColumn) -> None:
        depth, values = column.depth, look.outputs[column.depth]
        limit = ink.reach(values)
        if column.strip:
            ink.draw_tile(painter, column.strip, ink.heat(_bands(values, _STRIP_BANDS)[:, None], limit))
            return
        for unit, box in column.boxes.items():
            if depth > self._reached:
                paint.outline(painter, box, theme.now.line, 1.5, box.width() / 2)
            else:
                units.draw_unit(painter, box, look, depth, unit, limit)
        is_photo = not depth and values.ndim == 3
        if not is_photo and (hidden := look.units(depth) - len(column.boxes)):
            # Every other unit, as one thin stripe.
            rest = np.delete(values.reshape(-1, values.shape[-1]).max(axis=0), list(column.boxes))
            width = min(column.header.width() * 0.8, theme.px(64))
            left, top = column.header.center().x() - width / 2, self.height() - theme.px(wiring.FOOTER - 4)
            if depth <= self._reached:
                stripes = ink.heat(_bands(rest, int(width))[None], limit)
                ink.draw_tile(painter, QRectF(left, top, width, theme.px(10)), stripes)
            under = QRectF(column.header.left(), top + theme.px(11), column.header.width(), theme.px(17))
            ink.write_to_fit(painter, under, f"+{number(hidden)}", theme.now.muted, 11, bold=False)

    def _paint_names(self, painter: QPainter, look: Look, column: LayerColumn) -> None:
        for unit, box in column.boxes.items():
            name, gap = units.own_name(look, column.depth, unit), theme.px(6)
            if name and not column.depth:
                _paint_input_name(painter, QRectF(0, box.top(), box.left() - gap, box.height()), name)
            elif name and not self.way_back:
                beside = QRectF(box.right() + gap, box.top(), self.width() - box.right() - gap, box.height())
                self._paint_answer(painter, look, unit, beside)

    def _paint_answer(self, painter: QPainter, look: Look, unit: int, box: QRectF) -> None:
        name, index = units.own_name(look, look.last, unit), unit if look.units(look.last) > 1 else -1
        known = self._answers
        best = known and look.answer[index] == look.answer.max()
        value = float(look.answer[index])
        said = (value_text(value) if not look.source.classes else percent(value, 0)) if known else ""
        metrics = QFontMetrics(theme.font(12, True))
        name += ":" * bool(said)
        room = min(metrics.horizontalAdvance(name) + 2, box.width() - metrics.horizontalAdvance(said) - 6)
        for_name, for_value = (
            QRectF(box.left(), box.top(), room, box.height()),
            box.adjusted(room + 4, 0, 4, 0),
        )
        if not look.source.classes and room < metrics.horizontalAdvance(name):
            # A lone number has room under its name.
            for_name, for_value = (box.translated(0, half * metrics.height()) for half in (-0.5, 0.5))
        paint.write(painter, for_name, name, paint.LEFT, bold=best)
        colour = theme.now.accent if best else theme.now.muted
        paint.write(painter, for_value, said, paint.LEFT, colour, bold=best)


def _heading_fits(look: Look, column: LayerColumn) -> bool:
    """In the smallest type that can be read from the back of a room."""
    name = QFontMetrics(theme.font(10, True)).horizontalAdvance(units.short_kind(look.layer(column.depth)))
    shape = QFontMetrics(theme.font(9)).horizontalAdvance(shape_text(look.shape(column.depth)))
    return max(name, shape) <= column.header.width()


def _bands(values: np.ndarray, most: int) -> np.ndarray:
    """At most `most` values, each the largest in size of its neighbours."""
    size = math.ceil(len(values) / most)
    groups = np.pad(np.nan_to_num(values), (0, -len(values) % size)).reshape(-1, size)
    return np.asarray(groups[np.arange(len(groups)), np.abs(groups).argmax(axis=1)])


def _paint_input_name(painter: QPainter, box: QRectF, name: str) -> None:
    """A name that is too long takes two lines, if its neuron is high enough."""
    metrics = QFontMetrics(theme.font(12))
    lines = [name]
    if metrics.horizontalAdvance(name) > box.width() and box.height() > 1.5 * metrics.height():
        halves = [[name[:place], name[place + 1 :]] for place, each in enumerate(name) if each == " "]
        lines = min(halves, key=lambda pair: max(map(metrics.horizontalAdvance, pair)), default=lines)
    for place, line in enumerate(lines):
        down = (place - (len(lines) - 1) / 2) * 0.9 * metrics.height()
        paint.write(painter, box.translated(0, down), line, paint.RIGHT)
