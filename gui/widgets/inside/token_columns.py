"""A text from the top down: its tokens, their vectors, and what each layer makes of them."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.arrays import Array
from core.data.sequences.tokens import visible
from core.i18n import _, ngettext, number, percent
from core.inside.sequence import TokenFlow
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import along, ink, units
from gui.widgets.inside.along import TILE, AlongSequence

_MOST_LAYERS = 7
# More stripes than these would run together into grey.
_MOST_OF_A_VECTOR, _MOST_OF_A_LAYER = 32, 16


def _stripes(depth: int) -> int:
    return _MOST_OF_A_VECTOR if depth == 1 else _MOST_OF_A_LAYER


def _note(flow: TokenFlow, depth: int) -> str:
    count = flow.outputs[depth].shape[-1]
    if depth in flow.aligned and count > _stripes(depth):
        return _("first {shown} of {count}").format(shown=_stripes(depth), count=number(count))
    return ngettext("{count} number", "{count} numbers", count).format(count=number(count))


class TokenColumns(AlongSequence):
    def __init__(self) -> None:
        super().__init__("inside-token-columns", _("The text in each layer. Arrow keys choose a character."))
        self.flow: TokenFlow | None = None
        # Positions × tokens, for a network that guesses the next character.
        self.probabilities: Array | None = None
        # The name, the note and the depth of each layer that is drawn.
        self.layers: list[tuple[str, str, int]] = []
        self._margin = 0.0

    def show_flow(self, flow: TokenFlow, position: int) -> None:
        *depths, last = flow.outputs
        self.flow, self.probabilities = flow, flow.outputs[last] if last in flow.aligned else None
        if self.probabilities is None:
            depths.append(last)
        if len(depths) > _MOST_LAYERS:
            depths = [*depths[: _MOST_LAYERS - 2], *depths[-2:]]
        self.layers = [
            (
                f"{depth} {units.short_kind(flow.project.layers[depth - 1])}",
                _note(flow, depth),
                depth,
            )
            for depth in depths
        ]
        names = [_("Text"), _("Token"), _("Guess"), *(name for name, _note, _depth in self.layers)]
        notes = [_("its chance"), *(note for _name, note, _depth in self.layers)]
        self._margin = along.margin_for(names, notes)
        self.show_places(flow.places, position)

    def span(self) -> tuple[float, float]:
        return self._margin, self.width() - 2

    def least_pitch(self) -> float:
        return theme.px(26)

    def draw(self, painter: QPainter) -> None:
        assert self.flow
        flow, grid = self.flow, self.grid
        sizes: list[tuple[float, float]] = [(TILE, 0), (16, 0)]
        for _name, _note, depth in self.layers:
            sizes.append((28, 2 if depth == 1 else 1 if depth in flow.aligned else 0.1))
        if self.probabilities is not None:
            sizes.append((TILE + 16, 0))
        text, tokens, *rest = self.rows(sizes, gap=7)
        if self.position in grid.shown:
            whole = QRectF(0, 0, 0, self.bottom + theme.px(3))
            paint.fill(painter, grid.box(self.position, whole, -2), theme.faded(theme.now.accent, 0.25), 7)
        self.draw_row_name(painter, text, _("Text"))
        self.draw_names(painter, grid, text, self.position)
        self.draw_row_name(painter, tokens, _("Token"))
        for position in grid.shown:
            token, is_chosen = str(flow.tokens[position]), position == self.position
            ink.write_to_fit(painter, grid.box(position, tokens), token, theme.now.text, 13, is_chosen)
        for (name, note, depth), row in zip(self.layers, rest, strict=False):
            self.draw_row_name(painter, row, name, note)
            if depth in flow.aligned:
                self._draw_vectors(painter, row, flow.outputs[depth][:, : _stripes(depth)])
            else:
                self._draw_merged(painter, row, flow.outputs[depth])
        if self.probabilities is not None:
            self._draw_guesses(painter, rest[-1], flow, self.probabilities)

    def _draw_vectors(self, painter: QPainter, row: QRectF, vectors: Array) -> None:
        grid, limit = self.grid, ink.reach(vectors)
        for position in grid.shown:
            along.draw_vector(painter, grid.box(position, row, 6), vectors[position], limit)

    def _draw_merged(self, painter: QPainter, row: QRectF, outputs: Array) -> None:
        grid = self.grid
        box = QRectF(grid.left, row.top(), grid.right - grid.left, row.height())
        strip = outputs[None] if outputs.ndim == 1 else outputs.reshape(len(outputs), -1).T
        ink.draw_grid(painter, box, strip)

    def _draw_guesses(self, painter: QPainter, row: QRectF, flow: TokenFlow, probabilities: Array) -> None:
        grid, look = self.grid, theme.now
        self.draw_row_name(painter, row, _("Guess"), _("its chance"))
        upper = QRectF(0, row.top(), 0, row.height() * TILE / (TILE + 16))
        lower = QRectF(0, upper.bottom(), 0, row.height() - upper.height())
        for position in grid.shown:
            guess, box = int(np.argmax(probabilities[position])), grid.box(position, upper)
            along.draw_character(painter, box, visible(flow.project.source.vocabulary[guess]), False)
            if position < flow.places.last and guess == flow.tokens[position + 1]:
                paint.outline(painter, box, look.good, theme.stroke(2), 5)
            chance = percent(probabilities[position, guess], 0)
            ink.write_to_fit(painter, grid.box(position, lower, 1), chance, look.muted, 11, bold=False)
