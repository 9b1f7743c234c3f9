"""Tables of numbers about learning: the gradient in each layer, and plain rows of figures."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent

from core.i18n import _, number
from core.inside.learning import Health
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink, units
from gui.widgets.inside.gradient_profile import power_text, powers_around
from gui.widgets.inside.spots import Canvas
from gui.widgets.inside.terms import cells, draw_rule, table_line

# The gradient bars run at least from 10 to the first power, up to 10 to the second.
_SMALLEST, _LARGEST = -8, 1
_LOWEST_ROW, _TALLEST_ROW = 36, 130
_MOST_CELLS = 512


class Figures(Canvas):
    """The first row is the heading, and the first column names the others."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title, interactive=False)
        self.rows: Sequence[Sequence[str]] = ()

    def show_rows(self, rows: Sequence[Sequence[str]]) -> None:
        self.rows = rows
        self.setMinimumHeight(theme.px(19) * len(rows))
        self.setAccessibleDescription("\n".join(", ".join(row) for row in rows))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            for index, row in enumerate(self.rows):
                line = table_line(self, index, len(self.rows)).adjusted(0, 0, -4, 0)
                if not line.intersects(QRectF(event.rect())):
                    continue
                if index == 1:
                    draw_rule(painter, line)
                name, *figures = cells(line, [1.25, *[1] * (len(row) - 1)])
                paint.write(painter, name, row[0], paint.LEFT, theme.now.muted, 12 if index else 11)
                for box, text in zip(figures, row[1:], strict=True):
                    colour, size = ("", 12) if index else (theme.now.muted, 11)
                    # A long number is written smaller, and never cut short.
                    needed = QFontMetrics(theme.font(size, bold=True)).horizontalAdvance(text) + 6
                    size = max(8, min(size, int(size * box.width() / needed)))
                    paint.write(
                        painter, box, text, paint.RIGHT, colour, size, index > 0 and box is figures[-1]
                    )


class HealthChart(Canvas):
    def __init__(self) -> None:
        super().__init__(
            "inside-health", _("The gradient and the dead ReLUs of each layer"), interactive=False
        )
        self.layers: Sequence[Health] = ()
        self._smallest = _SMALLEST

    def show_layers(self, layers: Sequence[Health]) -> None:
        self.layers = layers
        self._smallest = powers_around((each.gradient or 0 for each in layers), _SMALLEST, _LARGEST)[0]
        self.setMinimumHeight(theme.px(_LOWEST_ROW) * len(layers) + theme.px(48))
        self.setAccessibleDescription(
            "\n".join(f"{_title(each)}: {ink.short(each.gradient or 0)}; {_dead(each)}" for each in layers)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, muted = theme.px(24), theme.now.muted
        pitch = min(theme.px(_TALLEST_ROW), (self.height() - 2 * line) / max(1, len(self.layers)))
        letters = QFontMetrics(theme.font(13))
        widest = max((letters.horizontalAdvance(_title(each)) for each in self.layers), default=0)
        # Long names take their room from the bars.
        names = min(0.4, max(0.21, (widest + theme.px(12)) / self.width()))
        shares = (names, 0.61 - names, 0.12, 0.04, 0.23)
        with paint.painting(self) as painter:
            head = cells(QRectF(0, 0, self.width(), line), shares)
            paint.write(painter, head[1].united(head[2]), _("Size of the gradient"), paint.LEFT, bold=True)
            paint.write(painter, head[0], _("Each gradient") * (pitch > theme.px(64)), paint.LEFT, bold=True)
            paint.write(painter, head[4], _("Dead ReLUs"), paint.LEFT, bold=True)
            every = math.ceil(theme.px(38) * (_LARGEST - self._smallest) / max(1, head[1].width()))
            for power in range(0, self._smallest - 1, -every):
                x, bottom = (
                    head[1].left() + head[1].width() * _share(10**power, self._smallest),
                    line + pitch * len(self.layers),
                )
                painter.fillRect(QRectF(x, line, 1, bottom - line), theme.faded(theme.now.line, 0.7))
                text = power_text(power)
                paint.write(painter, QRectF(x - line, bottom, 2 * line, line), text, colour=muted, size=11)
            for index, health in enumerate(self.layers):
                self._paint_layer(
                    painter, cells(QRectF(0, line + index * pitch, self.width(), pitch), shares), health
                )

    def _paint_layer(self, painter: QPainter, cell: list[QRectF], health: Health) -> None:
        name, bar, figure, _gap, dead = cell
        title = name.adjusted(0, 0, -6, 0)
        if health.excerpt is not None and name.height() > theme.px(64):
            title.setHeight(theme.px(28))
            picture = name.adjusted(0, title.height(), -theme.px(24), -theme.px(8))
            ink.draw_tile(painter, picture, ink.heat(health.excerpt, ink.reach(health.excerpt) * 0.6))
        paint.write(painter, title, _title(health), paint.LEFT, size=13)
        if health.gradient is not None:
            thickness = min(bar.height() * 0.5, theme.px(20))
            length = max(2, bar.width() * _share(health.gradient, self._smallest))
            colour = theme.now.accent if health.stage.trainable else theme.now.muted
            paint.fill(
                painter, QRectF(bar.left(), bar.center().y() - thickness / 2, length, thickness), colour, 3
            )
            paint.write(painter, figure, ink.short(health.gradient), paint.RIGHT, bold=True)
        words = QRectF(dead.left(), dead.top(), dead.width(), min(theme.px(28), dead.height() / 2))
        paint.write(
            painter,
            dead if health.silent is None else words,
            _dead(health),
            paint.LEFT,
            "" if health.dead else theme.now.muted,
        )
        if health.silent is not None:
            _paint_relus(
                painter,
                dead.adjusted(0, words.height(), 0, -theme.px(6)),
                health.silent[:_MOST_CELLS].tolist(),
            )


def _paint_relus(painter: QPainter, box: QRectF, silent: list[bool]) -> None:
    """A square for each: pale if it is alive, and strong if it is dead."""
    fitting = (s for s in range(theme.px(20), 2, -1) if box.width() // s * (box.height() // s) >= len(silent))
    side = next(fitting, 2)
    across, alive = max(1, int(box.width() // side)), theme.faded(theme.now.accent, 0.25)
    for unit, is_dead in enumerate(silent):
        left, top = int(box.left()) + unit % across * side, int(box.top()) + unit // across * side
        painter.fillRect(
            left,
            top,
            side - 1 - side // 10,
            side - 1 - side // 10,
            QColor(theme.now.bad) if is_dead else alive,
        )


def _share(gradient: float, smallest: int) -> float:
    if not gradient > 0:
        return 0.0
    return min(1, max(0, (math.log10(gradient) - smallest) / (_LARGEST - smallest)))


def _title(health: Health) -> str:
    title = units.layer_title(health.depth, health.stage.layer)
    if health.in_block:
        title = _("Skip of {number}: {kind}") if health.is_on_skip else _("Layer {number}: {kind}")
        place = health.depth if health.is_on_skip else f"{health.depth}.{health.in_block}"
        title = title.format(number=place, kind=units.short_kind(health.stage.layer))
    return title if health.stage.layer.trainable else _("{layer} (locked)").format(layer=title)


def _dead(health: Health) -> str:
    if health.silent is None:
        return _("no ReLU")
    return _("{dead} of {all}").format(dead=number(health.dead), all=number(health.stage.output[-1]))
