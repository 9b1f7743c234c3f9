"""The report's styles of text, and breaking text into lines. Sizes are in pixels, at 96 to the inch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)

from gui.report.blocks import TextStyle
from gui.style import theme

# Text is set this many times too large, and drawn small. A PDF holds an emoji as a bitmap of the font's size.
_OVERSIZE = 5


class Face(NamedTuple):
    size: int
    # From one line to the next.
    leading: int
    bold: bool = False
    colour: str = theme.LIGHT.text

    @property
    def oversized_font(self) -> QFont:
        return theme.font(_OVERSIZE * self.size, self.bold)

    def width(self, text: str) -> float:
        return QFontMetricsF(self.oversized_font).horizontalAdvance(text) / _OVERSIZE + 1


FACES: dict[TextStyle, Face] = {
    "title": Face(28, 36, bold=True),
    "author": Face(17, 24),
    "heading": Face(17, 24, bold=True),
    "figure": Face(22, 30, bold=True),
    "essay": Face(13, 21),
    "body": Face(12, 19),
    "strong": Face(12, 18, bold=True),
    "cell": Face(11, 16),
    "label": Face(11, 16, bold=True, colour=theme.LIGHT.muted),
    "note": Face(11, 16, colour=theme.LIGHT.muted),
}


@dataclass(frozen=True)
class SetLine:
    face: Face
    # A line lives only as long as its layout.
    layout: QTextLayout
    line: QTextLine

    def draw(self, painter: QPainter, left: float, top: float) -> None:
        """The baseline stays put, even where an emoji or another script brings a taller font."""
        baseline = top + self.face.leading / 2 + 0.36 * self.face.size
        painter.save()
        painter.scale(1 / _OVERSIZE, 1 / _OVERSIZE)
        painter.setPen(QColor(self.face.colour))
        self.line.draw(painter, QPointF(left * _OVERSIZE, baseline * _OVERSIZE - self.line.ascent()))
        painter.restore()


def set_lines(
    text: str, face: Face, width: float, to_the_right: bool = False, tints: Sequence[float] = ()
) -> Iterator[SetLine]:
    """A word that is wider than a line is broken, so that nothing is lost."""
    option = QTextOption(Qt.AlignmentFlag.AlignRight if to_the_right else Qt.AlignmentFlag.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    option.setTabStopDistance(2 * face.size * _OVERSIZE)
    start = 0
    for piece in text.split("\n"):
        layout = QTextLayout(piece, face.oversized_font)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.setFormats(_tinted(piece, tints[start : start + len(piece)]))
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width * _OVERSIZE)
            yield SetLine(face, layout, line)
        layout.endLayout()
        start += len(piece) + 1


def _tinted(text: str, tints: Sequence[float]) -> list[QTextLayout.FormatRange]:
    ranges, place = [], 0
    for character, tint in zip(text, tints, strict=False):
        look, span = QTextCharFormat(), QTextLayout.FormatRange()
        look.setBackground(theme.faded(theme.LIGHT.marker, tint))
        # Qt counts in UTF-16, where an emoji takes two places.
        span.start, span.length, span.format = place, 1 + (ord(character) > 0xFFFF), look
        ranges.append(span)
        place += span.length
    return ranges
