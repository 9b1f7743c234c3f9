"""Where each node goes: in lines, like words on a page, and as large as lets all of them be seen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFontMetricsF

from core.project.layers import shape_text
from gui.style import theme
from gui.widgets.diagram.nodes import Node
from gui.widgets.diagram.tensors import Scale

# In pixels: a line of text, the room for an arrow, and the lane in which one line leads to the next.
TEXT, ARROW, LANE = 17, 26, 10
_PADDING = 4
# The heights to try for the tallest tensor.
_HEIGHTS = (320, 290, 260, 230, 200, 180, 160, 145, 130, 118, 106, 96, 88, 80, 72, 66, 60, 54, 48, 42)
# A second line is worth it only if the tensors grow by more than 2 to this power.
_COST_OF_A_LINE = 0.35
_MOST_TEXT, _MOST_SPREAD, _UNKNOWN_SIDE = 150, 140, 34


@dataclass(frozen=True)
class Cell:
    node: Node
    box: QRectF
    tensor: QRectF
    # Before the tensor: the layers inside a block. It has no width for other nodes.
    fold: QRectF


@dataclass(frozen=True)
class DiagramLayout:
    cells: list[Cell]
    scale: Scale
    # Under 1 when even the smallest tensors do not fit, so that text must shrink too.
    zoom: float


def lay_out(nodes: Sequence[Node], room: QSizeF) -> DiagramLayout:
    largest = Scale.of([node.drawn_shape for node in nodes if node.drawn_shape], 0)
    scales = [replace(largest, height=theme.px(height)) for height in _HEIGHTS]
    texts = [_text_width(node) for node in nodes]
    widths = {
        scale: [
            max(text, _drawing_width(node, scale) + theme.px(ARROW))
            for node, text in zip(nodes, texts, strict=True)
        ]
        for scale in scales
    }
    room = room.expandedTo(QSizeF(100, 100))
    zoom = 1.0
    while True:
        page = room / zoom - QSizeF(2 * theme.px(LANE), 0)
        fitting = {
            scale: lines
            for scale in scales
            if max(widths[scale]) <= page.width()
            and (lines := len(_wrap(widths[scale], page.width()))) * _line_height(scale) <= page.height()
        }
        if fitting:
            best = max(fitting, key=lambda scale: scale.height / fitting[scale] ** _COST_OF_A_LINE)
            return DiagramLayout(_cells(nodes, widths[best], best, page), best, zoom)
        zoom *= 0.95


def _text_width(node: Node) -> float:
    strong, plain = QFontMetricsF(theme.font(13, bold=True)), QFontMetricsF(theme.font(12))
    widest = max(
        strong.horizontalAdvance(node.title),
        plain.horizontalAdvance(node.summary),
        plain.horizontalAdvance(shape_text(node.shape or ())),
    )
    return min(widest, theme.px(_MOST_TEXT)) + theme.px(18)


def _tensor_size(node: Node, scale: Scale) -> QSizeF:
    return scale.size(node.drawn_shape) if node.drawn_shape else QSizeF(1, 1) * theme.px(_UNKNOWN_SIDE)


def _drawing_width(node: Node, scale: Scale) -> float:
    width = _tensor_size(node, scale).width()
    if node.fold:
        # The shape, written above the tensor, must stay clear of the block's layers.
        written = QFontMetricsF(theme.font(12)).horizontalAdvance(shape_text(node.shape or ()))
        return node.fold.width + max(width, written - theme.px(12))
    return width


def _line_height(scale: Scale) -> float:
    """The shape above the tensor, the name and the summary under it, and the lane."""
    return scale.height + theme.px(3 * TEXT + 2 * _PADDING + LANE)


def _wrap(widths: Sequence[float], most: float) -> list[list[int]]:
    lines: list[list[int]] = []
    used = math.inf
    for index, width in enumerate(widths):
        if used + width > most:
            lines.append([])
            used = 0
        lines[-1].append(index)
        used += width
    return lines


def _wrap_evenly(widths: Sequence[float], most: float) -> list[list[int]]:
    """As few lines as `_wrap` gives, with no straggler on the last."""
    lines = _wrap(widths, most)
    while most > max(widths) and len(narrower := _wrap(widths, most * 0.98)) == len(lines):
        lines, most = narrower, most * 0.98
    return lines


def _cells(nodes: Sequence[Node], widths: Sequence[float], scale: Scale, page: QSizeF) -> list[Cell]:
    lines = _wrap_evenly(widths, page.width())
    filled = [sum(widths[index] for index in line) for line in lines]
    spare = [(page.width() - used) / len(line) for line, used in zip(lines, filled, strict=True)]
    spread = min(*spare, theme.px(_MOST_SPREAD))
    widest = max(used + spread * len(line) for line, used in zip(lines, filled, strict=True))
    height = _line_height(scale)
    top = (page.height() - len(lines) * height + theme.px(LANE)) / 2
    cells = []
    for line in lines:
        left = theme.px(LANE) + (page.width() - widest) / 2
        for index in line:
            box = QRectF(left, top, widths[index] + spread, height - theme.px(LANE))
            cells.append(_cell(nodes[index], box, scale))
            left = box.right()
        top += height
    return cells


def _cell(node: Node, box: QRectF, scale: Scale) -> Cell:
    size, top = _tensor_size(node, scale), box.top() + theme.px(_PADDING + TEXT)
    left = box.center().x() - _drawing_width(node, scale) / 2
    fold = QRectF(left, top, node.fold.width if node.fold else 0, scale.height)
    tensor = QRectF(QPointF(), size)
    tensor.moveCenter(QPointF(box.center().x() + fold.width() / 2, fold.center().y()))
    return Cell(node, box, tensor, fold)
