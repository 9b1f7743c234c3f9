"""From blocks to strips. GUI thread only, and inside `theme.on_paper`."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import assert_never

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from core.i18n import _
from gui.report.blocks import (
    Banner,
    Block,
    Facts,
    Illustration,
    Paragraph,
    PrintedTable,
    ScoreLines,
    SectionHeading,
)
from gui.report.strips import WIDTH, Strip, draw_rule
from gui.report.tables import table_strips
from gui.report.typeface import FACES, Face, SetLine, set_lines
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import configured, row

# Widgets are printed at this scale, which brings their type to the size of the tables'.
_SCALE = 0.86
WIDGET_WIDTH = round(WIDTH / _SCALE)
_FACTS_ACROSS, _GUTTER = 4, 16
_ABOVE = {"title": 2, "author": 4, "essay": 20, "strong": 16, "note": 6}
# A line with its left and its top.
Placed = tuple[SetLine, float, float]


def _stacked(texts: Sequence[tuple[str, Face]], left: float, top: float, width: float) -> list[Placed]:
    placed = []
    for text, face in texts:
        for line in set_lines(text, face, width) if text else ():
            placed.append((line, left, top))
            top += face.leading
    return placed


def _bottom(placed: Sequence[Placed]) -> float:
    return max(top + line.face.leading for line, _left, top in placed)


def _draw(placed: Sequence[Placed], painter: QPainter) -> None:
    for line, left, top in placed:
        line.draw(painter, left, top)


class Typesetter:
    def __init__(self) -> None:
        self._sections = 0
        self._sheets: list[QWidget] = []

    def close(self) -> None:
        for sheet in self._sheets:
            delete(sheet)
        self._sheets = []

    def strips(self, block: Block) -> Iterator[Strip]:
        match block:
            case SectionHeading():
                yield self._heading(block)
            case Paragraph():
                yield from _paragraph(block)
            case PrintedTable():
                yield from table_strips(block)
            case Facts():
                yield from _facts(block)
            case Banner():
                yield _banner(block)
            case ScoreLines():
                yield _score(block)
            case Illustration():
                yield from self._illustration(block)
            case _:
                assert_never(block)

    def _heading(self, heading: SectionHeading) -> Strip:
        self._sections += 1
        face, indent = FACES["heading"], 24
        placed = [
            *_stacked([(str(self._sections), face._replace(colour=theme.now.accent))], 0, 0, indent),
            *_stacked([(heading.text, face)], indent, 0, WIDTH - indent),
        ]
        return Strip(_bottom(placed), partial(_draw, placed), above=30, keeps_next=True)

    def _illustration(self, illustration: Illustration) -> Iterator[Strip]:
        sheet = configured(QWidget(), objectName="printed")
        self._sheets.append(sheet)
        theme.dress(sheet)
        # Widgets that keep part of themselves as a bitmap draw it afresh while this is set.
        sheet.setProperty("exporting", True)
        sheet.setLayout(row(*((make(), 1) for make in illustration.widgets), gap=24))
        sheet.setFixedSize(WIDGET_WIDTH, max(illustration.height, sheet.minimumSizeHint().height()))

        def draw(painter: QPainter) -> None:
            painter.scale(_SCALE, _SCALE)
            sheet.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)

        yield Strip(sheet.height() * _SCALE, draw, above=16, keeps_next=True)
        caption = _("Figure {number}. {caption}").format(
            number=len(self._sheets), caption=illustration.caption
        )
        placed = _stacked([(caption, FACES["note"])], 0, 0, WIDTH)
        yield Strip(_bottom(placed) + 4, partial(_draw, placed), above=6)


def _paragraph(paragraph: Paragraph) -> Iterator[Strip]:
    """Neither its first line nor its last stands alone on a page."""
    if not paragraph.text:
        return
    face, strips = FACES[paragraph.style], []
    for line in set_lines(paragraph.text, face, WIDTH, tints=paragraph.tints):
        strips.append(Strip(face.leading, partial(_draw, [(line, 0, 0)])))
        yield strips[-1]
    strips[0].above = _ABOVE.get(paragraph.style, 10)
    if len(strips) > 1:
        strips[0].keeps_next = strips[-2].keeps_next = True
    strips[-1].keeps_next = paragraph.leads


def _facts(facts: Facts) -> Iterator[Strip]:
    pitch, value_face = (WIDTH + _GUTTER) / _FACTS_ACROSS, FACES["strong"]._replace(bold=False)
    for first in range(0, len(facts.values), _FACTS_ACROSS):
        placed = []
        for place, (label, value) in enumerate(facts.values[first : first + _FACTS_ACROSS]):
            placed += _stacked(
                [(label, FACES["note"]), (value, value_face)], place * pitch, 0, pitch - _GUTTER
            )
        has_more = first + _FACTS_ACROSS < len(facts.values)
        yield Strip(_bottom(placed), partial(_draw, placed), above=8 if first else 12, keeps_next=has_more)


def _banner(banner: Banner) -> Strip:
    margin, placed = 16, []
    pitch = (WIDTH - 2 * margin + _GUTTER) / len(banner.figures)
    for place, each in enumerate(banner.figures):
        face = FACES["figure"] if place else FACES["figure"]._replace(colour=theme.now.accent)
        texts = [(each.label, FACES["note"]), (each.figure, _shrunk(face, each.figure, pitch - _GUTTER))]
        texts += [(remark, FACES["note"]) for remark in each.remarks]
        placed += _stacked(texts, margin + place * pitch, margin - 2, pitch - _GUTTER)
    height = _bottom(placed) + margin - 2

    def draw(painter: QPainter) -> None:
        paint.fill(painter, QRectF(0, 0, WIDTH, height), theme.now.window, 8)
        _draw(placed, painter)

    return Strip(height, draw, above=20)


def _score(score: ScoreLines) -> Strip:
    indent, padding = 120, 7
    texts = [(score.facts, FACES["strong"]._replace(bold=False))]
    texts += [(remark, FACES["note"]) for remark in score.remarks]
    face = _shrunk(FACES["figure"], score.figure, indent - _GUTTER)
    placed = [
        *_stacked([(score.figure, face)], 0, padding, indent),
        *_stacked(texts, indent, padding, WIDTH - indent),
    ]
    height = _bottom(placed) + padding

    def draw(painter: QPainter) -> None:
        _draw(placed, painter)
        draw_rule(painter, height)

    return Strip(height, draw, above=4, keeps_next=True)


def _shrunk(face: Face, figure: str, width: float) -> Face:
    """A number is never broken across lines."""
    return face._replace(size=max(8, min(face.size, int(face.size * width / face.width(figure)))))
