"""A text from the top down: its tokens, their vectors, and what each layer makes of them."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.arrays import Array
from core.data.sequences.tokens import visible
from core.i18n import _, ngettext, number
from core.inside.sequence import TokenFlow
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import along, ink, units
from gui.widgets.inside.along import TILE, AlongSequence

# Thinner stripes, or lower layers, would run together into grey.
_THINNEST_STRIPE, _LOWEST_LAYER = 4, 40
_NUMBERS, _CHANCE, _GAP = 16, 16, 6


def _name(flow: TokenFlow, depth: int) -> str:
    return f"{depth} {units.short_kind(flow.project.layers[depth - 1])}"


def _note(shown: int, count: int) -> str:
    if shown < count:
        return _("first {shown} of {count}").format(shown=shown, count=number(count))
    return ngettext("{count} number", "{count} numbers", count).format(count=number(count))


class TokenColumns(AlongSequence):
    def __init__(self) -> None:
        super().__init__("inside-token-columns", _("The text in each layer. Arrow keys choose a character."))
        self.flow: TokenFlow | None = None
        # Positions × tokens, for a network that guesses the next character.
        self.probabilities: Array | None = None
        self._margin = 0.0

    def show_flow(self, flow: TokenFlow, position: int) -> None:
        last = max(flow.outputs)
        self.flow, self.probabilities = flow, flow.outputs[last] if last in flow.aligned else None
        names = [_("Text"), _("Token"), _("Guess"), *(_name(flow, depth) for depth in flow.outputs)]
        widest = max(outputs.shape[-1] for outputs in flow.outputs.values())
        notes = [_("its chance"), _note(widest - 1, widest), _note(widest, widest)]
        self._margin = along.margin_for(names, notes)
        self.show_places(flow.places, position)

    def span(self) -> tuple[float, float]:
        return self._margin, self.width() - 2

    def least_pitch(self) -> float:
        return theme.px(28)

    def _depths(self, flow: TokenFlow) -> list[int]:
        """As many layers as there is room for, spread from the first to the last."""
        depths, room = list(flow.outputs), self.bottom - theme.px(TILE + _NUMBERS + _GAP)
        if self.probabilities is not None:
            depths, room = depths[:-1], room - theme.px(TILE + _CHANCE + _GAP)
        count = min(len(depths), max(2, int(room / theme.px(_LOWEST_LAYER))))
        return [depths[round(place)] for place in np.linspace(0, len(depths) - 1, count)]

    def draw(self, painter: QPainter) -> None:
        assert self.flow
        flow, grid, depths = self.flow, self.grid, self._depths(self.flow)
        sizes: list[tuple[float, float]] = [(TILE, 0), (_NUMBERS, 0)]
        sizes += [(28, 2 if depth == 1 else 1 if depth in flow.aligned else 0.1) for depth in depths]
        if self.probabilities is not None:
            sizes.append((TILE + _CHANCE, 0))
        text, tokens, *rest = self.rows(sizes, _GAP)
        if self.position in grid.shown:
            lowest = rest[len(flow.aligned.intersection(depths)) - 1 if self.probabilities is None else -1]
            whole = QRectF(0, 0, 0, lowest.bottom() + theme.px(3))
            paint.fill(painter, grid.box(self.position, whole, -2), theme.faded(theme.now.accent, 0.25), 7)
        self.draw_row_name(painter, text, _("Text"))
        self.draw_names(painter, grid, text, self.position)
        self.draw_row_name(painter, tokens, _("Token"))
        for position in grid.shown:
            token, is_chosen = str(flow.tokens[position]), position == self.position
            ink.write_to_fit(painter, grid.box(position, tokens), token, theme.now.text, 13, is_chosen)
        for depth, row in zip(depths, rest, strict=False):
            outputs = flow.outputs[depth]
            shown = count = outputs.shape[-1]
            if depth in flow.aligned:
                shown = min(count, max(1, int(row.height() / theme.px(_THINNEST_STRIPE))))
                self._draw_vectors(painter, row, outputs[:, :shown])
            else:
                self._draw_merged(painter, row, outputs)
            self.draw_row_name(painter, row, _name(flow, depth), _note(shown, count))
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
        # A lone number has no others to be measured by, and a chance of 0.001 must not look full.
        ink.draw_grid(painter, box, strip, max(ink.reach(strip), 1.0 if strip.size == 1 else 0.0))

    def _draw_guesses(self, painter: QPainter, row: QRectF, flow: TokenFlow, probabilities: Array) -> None:
        grid, look = self.grid, theme.now
        self.draw_row_name(painter, row, _("Guess"), _("its chance"))
        upper = QRectF(0, row.top(), 0, row.height() * TILE / (TILE + _CHANCE))
        lower = QRectF(0, upper.bottom(), 0, row.height() - upper.height())
        for position in grid.shown:
            guess, box = int(np.argmax(probabilities[position])), grid.box(position, upper)
            along.draw_character(painter, box, visible(flow.project.source.vocabulary[guess]), False)
            if position < flow.places.last and guess == flow.tokens[position + 1]:
                paint.outline(painter, box, look.good, theme.stroke(2), 5)
            chance = ink.share_text(probabilities[position, guess], 0)
            ink.write_to_fit(painter, grid.box(position, lower, 1), chance, look.muted, 11, bold=False)
