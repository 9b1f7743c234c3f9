"""The layers that a block folds, drawn as upright slabs on a line, with a Residual block's skip above."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.project.activations import ACTIVATIONS
from core.project.layers import Activation, Layer, Shape
from core.project.layers.base import BlockPart
from core.project.layers.block import by_route
from core.project.project import Project
from core.project.stages import stages
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import configured, describe
from gui.widgets.glyphs import draw_arrow

# In pixels: a slab's width and greatest height, the step between slabs, and the line at either end.
_SLAB, _TALLEST, _PITCH, _LEAD = 16, 74, 20, 12
# How far the skip runs above the slabs.
_RISE = 11
_TYPE_SIZES = (11, 10, 9, 8)


@dataclass(frozen=True)
class Slab:
    name: str
    has_weights: bool


@dataclass(frozen=True)
class Fold:
    main: tuple[Slab, ...]
    # None without a skip, and empty for one that passes its input on unchanged.
    skip: tuple[Slab, ...] | None
    after: tuple[Slab, ...]
    # A Transformer's feed-forward half, which has a skip of its own.
    second: "Fold | None" = None

    @property
    def width(self) -> float:
        steps = self.steps_to_sum + (self.skip is not None) + len(self.after)
        rest = self.second.width - theme.px(_LEAD) if self.second else 0
        return theme.px(2 * _LEAD) + steps * theme.px(_PITCH) + rest

    @property
    def steps_to_sum(self) -> int:
        """A layer on the skip lies flat, and is as long as three slabs are wide."""
        return max(len(self.main), 3 * len(self.skip or ()))

    @property
    def text(self) -> str:
        main, skip, after = (
            [slab.name for slab in route] for route in (self.main, self.skip or (), self.after)
        )
        added = [] if self.skip is None else ["+ " + " · ".join([_("skip"), *skip])]
        return " → ".join([*main, *added, *after, *([self.second.text] if self.second else [])])


def folds_of(project: Project) -> list[Fold | None]:
    """One for each layer. It is None unless the layer is a block whose input is known and of use to it."""
    inputs = [project.source.input_shape, *(stage.output for stage in stages(project))]
    folds = [_fold(layer, shape) for layer, shape in zip(project.layers, inputs, strict=False)]
    return folds + [None] * (len(project.layers) - len(folds))


def _fold(layer: Layer, shape: Shape) -> Fold | None:
    parts = layer.parts(shape) if layer.takes(shape) else []
    if not parts:
        return None
    main, skip, after, second = map(_slabs, by_route(parts))
    return Fold(main, skip if layer.has_skip else None, after, Fold(second, (), ()) if second else None)


def _slabs(parts: list[BlockPart]) -> tuple[Slab, ...]:
    """An activation gets its own slab, even where it is a setting of the layer before."""
    slabs = []
    for part in parts:
        layer = part.layer
        if not isinstance(layer, Activation):
            slabs.append(Slab(layer.short_name or layer.kind, bool(layer.weight_shapes(part.input))))
        if layer.closing_activation != "linear":
            slabs.append(Slab(_(ACTIVATIONS[layer.closing_activation].label), has_weights=False))
    return tuple(slabs)


def draw_fold(painter: QPainter, box: QRectF, fold: Fold) -> None:
    """Over a line through the middle of `box`. The skip may rise above it, by less than a line of text."""
    pitch, middle = theme.px(_PITCH), box.center().y()
    height = min(box.height(), theme.px(_TALLEST))
    first = box.left() + theme.px(_LEAD) + pitch / 2
    total = QPointF(first + fold.steps_to_sum * pitch, middle)
    for start, slabs in ((first, fold.main), (total.x() + pitch, fold.after)):
        for place, slab in enumerate(slabs):
            _draw_slab(painter, QPointF(start + place * pitch, middle), height, slab, turn=-90)
    if fold.skip is not None:
        fork = QPointF(box.left() + theme.px(_LEAD) / 2, middle)
        _draw_skip(painter, fork, total, middle - height / 2 - theme.px(_RISE), fold.skip)
    if fold.second:
        draw_fold(painter, box.adjusted(fold.width - fold.second.width, 0, 0, 0), fold.second)


def _draw_skip(painter: QPainter, fork: QPointF, total: QPointF, top: float, slabs: tuple[Slab, ...]) -> None:
    ink, radius, length = theme.now.text, theme.px(7), 3 * theme.px(_PITCH)
    corners = [QPointF(fork.x(), top), QPointF(total.x(), top)]
    draw_arrow(painter, [fork, *corners, total - QPointF(0, radius + 1)], ink)
    painter.setBrush(QColor(ink))
    painter.drawEllipse(fork, radius / 4, radius / 4)
    painter.setBrush(QColor(theme.now.surface))
    painter.drawEllipse(total, radius, radius)
    for arm in (QPointF(radius * 0.55, 0), QPointF(0, radius * 0.55)):
        painter.drawLine(total - arm, total + arm)
    for place, slab in enumerate(slabs):
        across = (fork.x() + total.x()) / 2 + (place - (len(slabs) - 1) / 2) * length
        _draw_slab(painter, QPointF(across, top), length - theme.px(3), slab, turn=0)


def _draw_slab(painter: QPainter, centre: QPointF, length: float, slab: Slab, turn: int) -> None:
    look = theme.now
    ink, tint = (look.accent, look.accent_soft) if slab.has_weights else (look.muted, look.raised)
    box = QRectF(-length / 2, -theme.px(_SLAB) / 2, length, theme.px(_SLAB))
    painter.save()
    painter.translate(centre)
    painter.rotate(turn)
    paint.fill(painter, box, tint, theme.px(4))
    paint.outline(painter, box, ink, theme.stroke(1), theme.px(4))
    # A name too long for even the smallest type is shortened.
    sizes = (
        size
        for size in _TYPE_SIZES
        if QFontMetricsF(theme.font(size)).horizontalAdvance(slab.name) < length - 4
    )
    paint.write(painter, box, slab.name, size=next(sizes, _TYPE_SIZES[-1]))
    painter.restore()


class FoldView(QWidget):
    """On a block's open card."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="folded-layers")
        self.fold: Fold | None = None

    def show_fold(self, fold: Fold | None) -> None:
        self.fold = fold
        self.setVisible(fold is not None)
        if fold:
            self.setFixedHeight(theme.px(_TALLEST + 4 + (0 if fold.skip is None else _RISE + _SLAB / 2)))
            describe(self, fold.text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.fold:
            return
        tail, height = theme.px(14), theme.px(_TALLEST)
        zoom = min(1, self.width() / (self.fold.width + 2 * tail))
        left = (self.width() / zoom - self.fold.width) / 2
        box = QRectF(left, self.height() - height - 2, self.fold.width, height)
        middle = QPointF(0, box.center().y())
        with paint.painting(self) as painter:
            painter.scale(zoom, zoom)
            line = [middle + QPointF(box.left() - tail, 0), middle + QPointF(box.right() + tail - 1, 0)]
            draw_arrow(painter, line, theme.now.muted)
            draw_fold(painter, box, self.fold)
