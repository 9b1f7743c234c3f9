"""A recurrent layer drawn once for each position, with arrows for what it carries to the next."""

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter

from core.arrays import Array
from core.i18n import N_, _
from core.inside.recurrence import CARRIED, GATES, Unrolled
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import along, ink
from gui.widgets.inside.along import TILE, AlongSequence

# Each quantity's name, and what it does.
_ROWS = {
    "from_input": (N_("From the input"), N_("with the bias")),
    "from_state": (N_("From the state"), N_("one step before")),
    "reset": (N_("Reset gate"), N_("uses the old state")),
    "update": (N_("Update gate"), N_("keeps the old state")),
    "forget": (N_("Forget gate"), N_("keeps the memory")),
    "input": (N_("Input gate"), N_("writes the candidate")),
    "output": (N_("Output gate"), N_("shows the memory")),
    "candidate": (N_("Candidate"), N_("what is new")),
    "memory": (N_("Memory"), N_("is carried on")),
    "state": (N_("State"), N_("is carried on")),
}
# Between two copies of the layer, and from the edge of one to its numbers.
_GAP, _PADDING = 10, 3
# More than these could not be told apart, or clicked.
MOST_STRIPES = 16


class UnrolledLayer(AlongSequence):
    unit_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("inside-unrolled", _("The layer at each position. Up and Down choose a unit."))
        self.unrolled: Unrolled | None = None
        # None shows a stripe for each.
        self.unit: int | None = None
        self._margin = 0.0

    def show_layer(self, unrolled: Unrolled, position: int, unit: int | None) -> None:
        self.unrolled, self.unit = unrolled, unit
        names, notes = zip(*(map(_, _ROWS[name]) for name in unrolled.quantities), strict=True)
        self._margin = along.margin_for([self._first_name(unrolled), _("Input"), *names], notes)
        self.show_places(unrolled.places, position)

    def span(self) -> tuple[float, float]:
        return self._margin, self.width() - 2

    def least_pitch(self) -> float:
        if self.unit is not None:
            return theme.px(50)
        return theme.px(38 if self.unrolled and _reads_one_number(self.unrolled) else 30)

    def _first_name(self, unrolled: Unrolled) -> str:
        return _("Text") if unrolled.places.are_tokens else _("Time step")

    def _layout(self, unrolled: Unrolled) -> tuple[QRectF, QRectF, dict[str, QRectF]]:
        """The row of names, the row that leads into the layer, and a row for each quantity."""
        sizes: list[tuple[float, float]] = [(TILE, 0), (32 if _reads_one_number(unrolled) else 10, 0)]
        sizes += [(18, 1.5 if name in CARRIED else 1) for name in unrolled.quantities]
        names, inputs, *rows = self.rows(sizes, gap=5)
        return names, inputs, dict(zip(unrolled.quantities, rows, strict=True))

    def press(self, at: QPointF, is_drag: bool) -> None:
        super().press(at, is_drag)
        if self.unrolled and self.unit is None and not is_drag and self.grid.at(at.x()) is not None:
            for row in self._layout(self.unrolled)[2].values():
                if row.top() <= at.y() < row.bottom():
                    stripes = min(self.unrolled.units, MOST_STRIPES)
                    self.unit_chosen.emit(int((at.y() - row.top()) / row.height() * stripes))

    def draw(self, painter: QPainter) -> None:
        assert self.unrolled
        names, inputs, rows = self._layout(self.unrolled)
        self.draw_row_name(painter, names, self._first_name(self.unrolled))
        self.draw_names(painter, self.grid, names, self.position)
        self._draw_copies(painter, self.unrolled, inputs, rows)
        for name, row in rows.items():
            self.draw_row_name(painter, row, *map(_, _ROWS[name]))
            self._draw_quantity(painter, row, name, self.unrolled.quantities[name])

    def _draw_copies(
        self, painter: QPainter, unrolled: Unrolled, inputs: QRectF, rows: dict[str, QRectF]
    ) -> None:
        grid, look, padding = self.grid, theme.now, theme.px(_PADDING)
        top = next(iter(rows.values())).top() - padding
        body = QRectF(0, top, 0, rows["state"].bottom() + padding - top)
        values = inputs.adjusted(0, 0, 0, -theme.px(11))
        if _reads_one_number(unrolled):
            self.draw_row_name(painter, values, _("Input"))
        for position in grid.shown:
            box, is_chosen = grid.box(position, body, _GAP), position == self.position
            colour, middle = look.accent if is_chosen else look.muted, grid.middle(position)
            if _reads_one_number(unrolled):
                value = float(unrolled.inputs[position, 0])
                along.draw_number(painter, grid.box(position, values), value, ink.reach(unrolled.inputs))
            along.draw_pointer(painter, QPointF(middle, values.bottom()), QPointF(middle, top - 2), colour)
            edge = colour if is_chosen else theme.faded(colour, 0.5)
            paint.outline(painter, box, edge, theme.stroke(2 if is_chosen else 1), 6)
            for name in rows.keys() & CARRIED if position else ():
                end = QPointF(box.left() - 1, rows[name].center().y())
                along.draw_pointer(painter, end - QPointF(theme.px(_GAP) - 2, 0), end, colour)

    def _draw_quantity(self, painter: QPainter, row: QRectF, name: str, values: Array) -> None:
        grid, is_gate = self.grid, name in GATES
        limit = max(1.0, ink.reach(values[:, :MOST_STRIPES] if self.unit is None else values[:, self.unit]))
        for position in grid.shown:
            box = grid.box(position, row, _GAP + 2 * _PADDING)
            if self.unit is None:
                stripes = values[position, :MOST_STRIPES]
                along.draw_vector(painter, box, stripes, limit, theme.now.marker if is_gate else "")
            elif is_gate:
                share = float(values[position, self.unit])
                along.draw_share(painter, box, share, ink.shorter(share))
            else:
                along.draw_number(painter, box, float(values[position, self.unit]), limit)


def _reads_one_number(unrolled: Unrolled) -> bool:
    return bool(unrolled.inputs.shape[1] == 1)
