"""An opened block: a row for each layer in it, with the first of its neurons or maps."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from core.arrays import Array
from core.i18n import _, number
from core.inside.block import BlockStep
from core.project.activations import ACTIVATIONS
from core.project.layers import shape_text
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import along, ink, units
from gui.widgets.inside.spots import Canvas

_LOWEST_ROW, _TALLEST_ROW, _GAP, _REST = 48, 96, 12, 48


def _titles(depth: int, step: BlockStep) -> tuple[str, str]:
    note = shape_text(step.outputs.shape)
    if step.part is None:
        return _("+ the skip"), note
    if (activation := step.part.layer.closing_activation) != "linear":
        note += f" · {_(ACTIVATIONS[activation].label)}"
    if step.part.route == "skip":
        note += f" · {_('on the skip')}"
    return f"{depth}.{step.place} {units.short_kind(step.part.layer)}", note


class BlockRows(Canvas):
    def __init__(self) -> None:
        super().__init__("inside-block", _("The layers in the block"), interactive=False)
        # Backspace leads back up from here.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # The depth of the block.
        self.opened = 0
        self.steps: list[BlockStep] = []
        self.titles: list[tuple[str, str]] = []

    def show_steps(self, depth: int, steps: list[BlockStep]) -> None:
        self.opened, self.steps = depth, steps
        self.titles = [_titles(depth, step) for step in steps]
        self.setMinimumHeight(theme.px(_LOWEST_ROW) * len(steps))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.steps:
            return
        pitch, gap = min(self.height() / len(self.steps), theme.px(_TALLEST_ROW)), theme.px(_GAP)
        margin, line = along.margin_for(*zip(*self.titles, strict=True)), theme.px(16)
        with paint.painting(self) as painter:
            for index, (step, (name, note)) in enumerate(zip(self.steps, self.titles, strict=True)):
                card = QRectF(1, index * pitch + 1, margin, pitch - gap)
                paint.fill(painter, card, theme.now.raised if step.part else theme.now.accent_soft, 6)
                paint.outline(painter, card, theme.now.line, 1, 6)
                upper = QRectF(1, card.center().y() - line, margin, line)
                paint.write(painter, upper, name, bold=True)
                paint.write(painter, upper.translated(0, line), note, colour=theme.now.muted, size=11)
                # A layer on the skip takes the block's input, and not the row above.
                if index and not (step.part and step.part.route == "skip"):
                    end = QPointF(card.center().x(), card.top() - 2)
                    along.draw_pointer(painter, end - QPointF(0, gap - 4), end, theme.now.muted)
                room = QRectF(margin + gap, card.top(), self.width() - margin - gap - 1, card.height())
                _draw_outputs(painter, room, step.outputs)


def _draw_outputs(painter: QPainter, room: QRectF, outputs: Array) -> None:
    if outputs.ndim == 2:
        ink.draw_tile(painter, room, ink.heat(outputs.T))
        return
    side = room.height() if outputs.ndim == 3 else min(room.height(), theme.px(44))
    pitch, count, limit = side + theme.px(4), outputs.shape[-1], ink.reach(outputs)
    shown = min(count, max(1, int((room.width() - theme.px(_REST)) / pitch)))
    for unit in range(shown):
        box = QRectF(room.left() + unit * pitch, room.center().y() - side / 2, side, side)
        if outputs.ndim == 3:
            ink.draw_tile(painter, box, ink.heat(outputs[..., unit]))
        else:
            along.draw_number(painter, box, float(outputs[unit]), limit)
    if shown < count:
        rest = room.adjusted(shown * pitch, 0, 0, 0)
        paint.write(painter, rest, f"+{number(count - shown)}", paint.LEFT, theme.now.muted, 11)
