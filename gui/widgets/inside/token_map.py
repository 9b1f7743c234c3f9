"""Tokens at the places that an Embedding gives them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent

from core.arrays import Array
from core.i18n import _
from core.inside.embeddings import EmbeddingMap
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.inside.spots import Spots

NEIGHBOURS = 5
_HEIGHT, _WIDEST, _TYPE, _ROUNDS = 26, 130, 14, 60


@dataclass(frozen=True)
class Badge:
    """How the tokens of one group are drawn."""

    name: str
    colour: str
    is_filled: bool = True
    is_round: bool = True

    def draw(self, painter: QPainter, box: QRectF) -> None:
        corner = box.height() / (2 if self.is_round else 8)
        paint.fill(painter, box, theme.now.raised, corner)
        if self.is_filled:
            paint.fill(painter, box, theme.faded(self.colour, 0.4), corner)
        paint.outline(painter, box, self.colour, theme.stroke(1), corner)

    def draw_small(self, painter: QPainter, centre: QPointF) -> None:
        self.draw(painter, QRectF(*map(theme.px, (-4, -6, 13, 13))).translated(centre))


def _apart(points: Array, sizes: Array, room: Array) -> Array:
    """The middles of boxes of these sizes, each moved just far enough to be read."""
    moved = points + np.random.default_rng(0).normal(0, 0.01, points.shape)
    needed = (sizes[:, None] + sizes[None]) / 2 + 2
    for _round in range(_ROUNDS):
        away = moved[:, None] - moved[None]
        overlap = np.maximum(0, needed - np.abs(away))
        # Two boxes part along the axis on which they overlap less.
        pushes = np.sign(away) * overlap * (overlap <= overlap[..., ::-1])
        if pushes.max() < 1:
            break
        moved = np.clip(moved + 0.5 * pushes.sum(axis=1), sizes / 2 + 3, room - sizes / 2 - 3)
    return np.asarray(moved)


class TokenMap(Spots):
    """A spot is (token, None)."""

    def __init__(self) -> None:
        super().__init__("inside-token-map", _("The map of the tokens. Arrow keys move."))
        self.map: EmbeddingMap | None = None
        # Of the token whose neighbours are shown.
        self.index = 0
        self._badges: Sequence[Badge] = ()
        self._true_places: list[QPointF] = []

    def show_map(self, found: EmbeddingMap, index: int, badges: Sequence[Badge]) -> None:
        is_new = found is not self.map
        self.map, self.index, self._badges = found, index, badges
        if is_new:
            self._lay_out()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        if not (found := self.map):
            return
        letters, height = QFontMetrics(theme.font(_TYPE, True)), theme.px(_HEIGHT)
        widths = np.array([letters.horizontalAdvance(name) + theme.px(10) for name in found.names])
        sizes = np.column_stack([np.clip(widths, height, theme.px(_WIDEST)), np.full(len(widths), height)])
        room, margin = np.array([self.width(), self.height()]), sizes.max(axis=0) / 2 + height / 2
        centred = found.points - (found.points.min(axis=0) + found.points.max(axis=0)) / 2
        places = room / 2 + centred / np.maximum(np.ptp(found.points, axis=0), 1e-9) * (room - 2 * margin)
        self._true_places = [QPointF(x, y) for x, y in places.tolist()]
        boxes = np.hstack([_apart(places, sizes, room) - sizes / 2, sizes]).tolist()
        self.spots = {(token, None): QRectF(*box) for token, box in zip(found.tokens, boxes, strict=True)}

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (found := self.map):
            return
        boxes, look = list(self.spots.values()), theme.now
        with paint.painting(self) as painter:
            for box, place in zip(boxes, self._true_places, strict=True):
                painter.setPen(paint.pen(theme.faded(look.muted, 0.5)))
                painter.drawLine(box.center(), place)
                painter.setPen(paint.pen(theme.faded(look.muted, 0.5), theme.px(4)))
                painter.drawPoint(place)
            painter.setPen(paint.pen(theme.faded(look.accent, 0.7), theme.stroke(2)))
            for other in found.nearest(self.index, NEIGHBOURS):
                painter.drawLine(boxes[self.index].center(), boxes[other].center())
            for name, group, box in zip(found.names, found.groups, boxes, strict=True):
                self._badges[group].draw(painter, box)
                ink.write_to_fit(painter, box, name, look.text, _TYPE, bold=True)
            ring = boxes[self.index].adjusted(-2, -2, 2, 2)
            paint.outline(painter, ring, look.accent, theme.stroke(2.5), ring.height() / 2)
