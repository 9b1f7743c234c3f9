"""Paints the diagram: each node with its words, and what leads from one to the next."""

from itertools import pairwise, product

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from core.project.layers import Dense, shape_text
from gui.style import theme
from gui.style.icons import icon
from gui.widgets import painting as paint
from gui.widgets.diagram.layout import LANE, TEXT, Cell, DiagramLayout
from gui.widgets.diagram.nodes import Node
from gui.widgets.diagram.tensors import Scale, dots, draw_row, draw_sheets, draw_strips
from gui.widgets.fold import draw_fold
from gui.widgets.glyphs import draw_arrow

# With more weights than this, a Dense layer is drawn as a band and not as lines.
_MOST_WIRES = 600


def draw_network(
    painter: QPainter,
    layout: DiagramLayout,
    sample: QImage | None,
    selected: int | None,
    hovered: Cell | None,
) -> None:
    painter.scale(layout.zoom, layout.zoom)
    for cell in layout.cells:
        layer = cell.node.layer
        _draw_background(painter, cell, layer is not None and layer.id == selected, cell is hovered)
    for before, cell in pairwise(layout.cells):
        _draw_link(painter, before, cell)
    for cell in layout.cells:
        _draw_tensor(painter, cell, layout.scale, sample if cell is layout.cells[0] else None)
        _draw_words(painter, cell)


def _mistake_colours(node: Node) -> tuple[str, str]:
    if node.is_offer:
        return theme.now.accent, theme.now.surface
    if node.mistake and node.mistake.blocks:
        return theme.now.bad, theme.now.bad_soft
    return theme.now.warning, theme.now.warning_soft


def _draw_background(painter: QPainter, cell: Cell, is_selected: bool, is_hovered: bool) -> None:
    box, radius = cell.box.adjusted(2, 0, -2, 0), theme.px(8)
    if cell.node.mistake:
        paint.fill(painter, box, _mistake_colours(cell.node)[1], radius)
    elif is_selected or is_hovered:
        paint.fill(painter, box, theme.now.raised, radius)
    if is_selected:
        paint.outline(painter, box, theme.now.accent, theme.stroke(1.5), radius)
    elif is_hovered:
        paint.outline(painter, box, theme.now.line, 1, radius)


def _draw_link(painter: QPainter, before: Cell, cell: Cell) -> None:
    clear = theme.px(4)
    start = QPointF(before.tensor.right() + clear, before.tensor.center().y())
    end = QPointF(cell.tensor.left() - clear, cell.tensor.center().y())
    if before.box.top() != cell.box.top():
        half = theme.px(LANE) / 2
        right, left, lane = before.box.right() + half, cell.box.left() - half, cell.box.top() - half
        turns = [(right, start.y()), (right, lane), (left, lane), (left, end.y())]
        draw_arrow(painter, [start, *(QPointF(x, y) for x, y in turns), end], theme.now.muted)
    elif isinstance(cell.node.layer, Dense) and len(cell.node.shape or ()) == 1:
        _draw_weights(painter, before, cell)
    else:
        draw_arrow(painter, [start, end], theme.now.muted)


def _draw_weights(painter: QPainter, before: Cell, cell: Cell) -> None:
    """Every input of a Dense layer is joined to every unit."""
    inputs, units = dots(before.tensor, before.node.shape or (0, 0)), dots(cell.tensor, cell.node.shape or ())
    wires = len(inputs) * len(units)
    if 0 < wires <= _MOST_WIRES:
        painter.setPen(paint.pen(theme.faded(theme.now.accent, min(0.6, 2.6 / wires**0.5)), theme.stroke(1)))
        # One by one, or a PDF would merge them into a single flat shape.
        for start, end in product(inputs, units):
            painter.drawLine(start, end)
        return
    corners = [*_ends(before.tensor, inputs), *reversed(_ends(cell.tensor, units))]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.faded(theme.now.accent, 0.13))
    painter.drawPolygon(QPolygonF(corners))


def _ends(box: QRectF, centres: list[QPointF]) -> list[QPointF]:
    if centres:
        return [centres[0], centres[-1]]
    return [QPointF(box.center().x(), box.top()), QPointF(box.center().x(), box.bottom())]


def _draw_tensor(painter: QPainter, cell: Cell, scale: Scale, sample: QImage | None) -> None:
    node, look = cell.node, theme.now
    ink, tint = (look.accent, look.accent_soft) if node.parameters else (look.muted, look.raised)
    if node.fold:
        draw_fold(painter, cell.fold, node.fold)
    if (shape := node.drawn_shape) is None:
        sign, ink = ("+", look.accent) if node.is_offer else ("?", look.muted)
        painter.setPen(paint.pen(ink, theme.stroke(1), dashed=True))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(cell.tensor, theme.px(6), theme.px(6))
        paint.write(painter, cell.tensor, sign, colour=ink, size=18, bold=True)
    elif len(shape) == 1:
        draw_row(painter, cell.tensor, shape, ink, tint)
    elif len(shape) == 2:
        draw_strips(painter, cell.tensor, shape, ink, tint)
    else:
        draw_sheets(painter, cell.tensor, shape, scale, ink, tint, sample)


def _draw_words(painter: QPainter, cell: Cell) -> None:
    node, line = cell.node, theme.px(TEXT)
    name = QRectF(cell.box.left() + 4, cell.fold.bottom() + theme.px(2), cell.box.width() - 8, line)
    if node.shape:
        above = QRectF(name.left(), cell.tensor.top() - line - 1, name.width(), line)
        above.translate(cell.fold.width() / 2, 0)
        paint.write(painter, above, shape_text(node.shape))
    ink = _mistake_colours(node)[0] if node.mistake else theme.now.text
    paint.write(painter, name, node.title, colour=ink, size=13, bold=True)
    paint.write(painter, name.translated(0, line), node.summary, colour=theme.now.muted)
    side = theme.px(16)
    badge = QRectF(cell.box.left() + theme.px(6), cell.fold.bottom() - side, side, side)
    if node.layer and node.mistake:
        icon("warning", ink).paint(painter, badge.toRect())
    elif node.layer and not node.layer.trainable:
        icon("lock", theme.now.muted).paint(painter, badge.toRect())
