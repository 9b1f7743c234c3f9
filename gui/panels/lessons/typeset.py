"""A formula, typeset as in a book. It breaks at its signs to fit the width that it is given."""

from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainterPath,
    QPainterPathStroker,
    QPaintEvent,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.lessons.formulas import Compound, Formula, Glyphs, Role, on_one_line
from gui.style import theme
from gui.widgets import painting as paint

_FAMILIES = [
    "Cambria",
    "STIX Two Text",
    "Times New Roman",
    "Nimbus Roman",
    "Liberation Serif",
    "DejaVu Serif",
]
_SIZE = 17
# Outlines are taken at this size and scaled, so that no hinting distorts the small ones.
_DRAWN_AT = 100
# All that follow are shares of the type size. The axis is the height of a minus sign and a fraction's bar.
_AXIS, _RULE, _SCRIPT = 0.26, 0.05, 0.7
_SPACE: dict[Role, float] = {"operator": 0.2, "product": 0.15, "relation": 0.28, "gap": 0.5}
_INDENT, _LEADING = 1.0, 0.35


@dataclass
class _Box:
    """Outlines on a baseline at y = 0, from x = 0 to `width`."""

    width: float = 0.0
    path: QPainterPath = field(default_factory=QPainterPath)

    @property
    def ascent(self) -> float:
        return -self.path.boundingRect().top()

    @property
    def descent(self) -> float:
        return self.path.boundingRect().bottom()

    def put(self, other: "_Box", x: float, y: float = 0.0) -> None:
        self.path.addPath(other.path.translated(x, y))
        self.width = max(self.width, x + other.width)

    def append(self, other: "_Box") -> None:
        self.put(other, self.width)

    def scaled(self, across: float, down: float) -> "_Box":
        return _Box(self.width * across, QTransform.fromScale(across, down).map(self.path))


def _text(text: str, size: float, italic: bool = False) -> _Box:
    font = QFont(_FAMILIES, italic=italic)
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setPixelSize(_DRAWN_AT)
    box = _Box(QFontMetricsF(font).horizontalAdvance(text))
    # An italic letter may lean out of its own width, on either side.
    box.path.addText(0, 0, font, text)
    if italic:
        ink = box.path.boundingRect()
        box.path.translate(max(0.0, -ink.left()) / 2, 0)
        box.width = max(box.width, box.path.boundingRect().right()) + 0.03 * _DRAWN_AT
    return box.scaled(size / _DRAWN_AT, size / _DRAWN_AT)


def _stroke(size: float, *corners: tuple[float, float]) -> _Box:
    line, stroker = QPainterPath(QPointF(*corners[0])), QPainterPathStroker()
    for corner in corners[1:]:
        line.lineTo(*corner)
    stroker.setWidth(max(1.0, _RULE * size))
    return _Box(max(x for x, _y in corners), stroker.createStroke(line).simplified())


def _role(item: object) -> str:
    return item.role if isinstance(item, Glyphs) else ""


def _row(formula: Formula, size: float, continues: bool = False) -> _Box:
    """A sign that opens a row belongs to what follows it, unless the row `continues` another."""
    box, before = _Box(), "" if continues else "relation"
    for place, item in enumerate(formula):
        if isinstance(item, Compound):
            box.append(_compound(item, size))
        elif isinstance(item, Glyphs):
            is_sign = item.role == "operator" and before in (*_SPACE, "comma")
            is_tight = is_sign or size < theme.px(_SIZE) * _SCRIPT * 1.01
            space = 0.0 if is_tight else _SPACE.get(item.role, 0.0) * size
            following = formula[place + 1] if place + 1 < len(formula) else None
            is_applied = isinstance(following, Compound) and following.form == "bracketed"
            box.width += (
                0.15 * size if item.role == "function" and before in ("", "variable", "upright") else space
            )
            box.append(_glyphs(item, size))
            box.width += 0.17 * size if item.role in ("comma", "function") and not is_applied else space
        before = _role(item)
    return box


def _glyphs(glyphs: Glyphs, size: float) -> _Box:
    if glyphs.role != "large":
        return _text(glyphs.text, size, italic=glyphs.role == "variable")
    sign, box = _text(glyphs.text, 1.35 * size), _Box()
    box.put(sign, 0.1 * size, -_AXIS * size - sign.path.boundingRect().center().y())
    return box


def _compound(item: Compound, size: float) -> _Box:
    first, box = _row(item.rows[0], size), _Box()
    match item.form:
        case "fraction":
            return _fraction(first, _row(item.rows[1], size), size)
        case "scripts":
            below, above = (_row(each, max(_SCRIPT * size, theme.px(9))) for each in item.rows[1:])
            return _scripts(first, below, above, size, _role(item.rows[0][0]) == "large")
        case "bracketed":
            for part in (
                _bracket(item.brackets[0], first, size),
                first,
                _bracket(item.brackets[1], first, size),
            ):
                box.append(part)
        case "root":
            top, bottom, start = -first.ascent - 0.18 * size, first.descent + 0.05 * size, 0.6 * size
            hook = (
                (0.05 * size, bottom - 0.35 * size),
                (0.17 * size, bottom - 0.42 * size),
                (0.33 * size, bottom),
            )
            box.append(_stroke(size, *hook, (0.55 * size, top), (start + first.width + 0.05 * size, top)))
            box.put(first, start)
        case "hat":
            x, y, reach = first.width * 0.58, -first.ascent - 0.1 * size, 0.14 * size
            box.put(_stroke(0.7 * size, (x - reach, y), (x, y - reach), (x + reach, y)), 0)
            box.put(first, 0)
        case _:
            return first
    return box


def _fraction(top: _Box, bottom: _Box, size: float) -> _Box:
    width, bar, gap = max(top.width, bottom.width) + 0.4 * size, -_AXIS * size, 0.16 * size
    box = _Box(width)
    box.put(_stroke(size, (0.1 * size, bar), (width - 0.1 * size, bar)), 0)
    box.put(top, (width - top.width) / 2, bar - gap - max(top.descent, 0.15 * size))
    box.put(bottom, (width - bottom.width) / 2, bar + gap + max(bottom.ascent, 0.68 * size))
    return box


def _scripts(base: _Box, below: _Box, above: _Box, size: float, are_limits: bool) -> _Box:
    box = _Box()
    if are_limits:
        width = max(base.width, below.width, above.width)
        box.put(base, (width - base.width) / 2)
        box.put(below, (width - below.width) / 2, base.descent + 0.12 * size + below.ascent)
        box.put(above, (width - above.width) / 2, -base.ascent - 0.12 * size - above.descent)
        box.width += 0.15 * size
        return box
    box.append(base)
    box.put(below, base.width - 0.03 * size, (0.28 if above.width else 0.2) * size)
    box.put(above, base.width, -max(0.42 * size, base.ascent - 0.32 * size))
    box.width += 0.04 * size
    return box


def _bracket(sign: str, inside: _Box, size: float) -> _Box:
    glyph, box = _text(sign, size), _Box()
    ink, needed = glyph.path.boundingRect(), inside.ascent + inside.descent + 0.1 * size
    if needed < 1.45 * size or not ink.height():
        return glyph
    tall = glyph.scaled(1.15, needed / ink.height())
    box.put(tall, 0, inside.path.boundingRect().center().y() - tall.path.boundingRect().center().y())
    return box


def _cut(formula: Formula, role: Role) -> list[Formula]:
    """Before each sign of that role, unless it follows another sign."""
    starts = [
        place
        for place in range(1, len(formula))
        if _role(formula[place]) == role and _role(formula[place - 1]) not in _SPACE
    ]
    return [formula[start:end] for start, end in zip([0, *starts], [*starts, len(formula)], strict=True)]


def _pieces(
    formula: Formula, size: float, room: float, roles: tuple[Role, ...], continues: bool
) -> list[_Box]:
    """Whole if it fits, and otherwise cut at the weakest kind of join."""
    whole = _row(formula, size, continues)
    if whole.width <= room or not roles:
        return [whole]
    return [
        piece
        for place, part in enumerate(_cut(formula, roles[0]))
        for piece in _pieces(part, size, room - size * bool(place), roles[1:], continues or bool(place))
    ]


def _typeset(formula: Formula, width: float) -> _Box:
    """Its top is at y = 0."""
    size, lines = theme.px(_SIZE), [_Box()]
    for piece in _pieces(formula, size, width, ("gap", "relation", "operator", "product"), continues=False):
        if lines[-1].width and lines[-1].width + piece.width > width:
            lines.append(_Box(_INDENT * size))
        lines[-1].append(piece)
    page, y = _Box(), 0.0
    for line in lines:
        fitted = line.scaled(width / line.width, width / line.width) if line.width > width else line
        y += max(fitted.ascent, 0.7 * size)
        page.put(fitted, 0, y)
        y += max(fitted.descent, 0.2 * size) + _LEADING * size
    return page


class Typeset(QWidget):
    _MARGIN = 3

    def __init__(self, formula: Formula) -> None:
        """`formula` has been `filled`."""
        super().__init__()
        self.setObjectName("formula")
        self.setAccessibleName(on_one_line(formula))
        self._formula = formula
        self._by_width: dict[int, _Box] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _at(self, width: int) -> _Box:
        if width not in self._by_width:
            self._by_width[width] = _typeset(self._formula, max(1, width - 2 * self._MARGIN))
        return self._by_width[width]

    def heightForWidth(self, width: int) -> int:
        return round(self._at(width).descent) + 2 * self._MARGIN

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self._at(self.width())
        box.path.setFillRule(Qt.FillRule.WindingFill)
        with paint.painting(self) as painter:
            painter.translate((self.width() - box.width) / 2, self._MARGIN)
            painter.fillPath(box.path, QColor(theme.now.text))
