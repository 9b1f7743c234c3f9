"""Printing a manuscript as a PDF, a little at a time, because widgets can paint only on the GUI thread."""

import time
from collections.abc import Generator
from contextlib import closing

from PySide6.QtCore import QBuffer, QMarginsF, QRectF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from core import VERSION
from core.i18n import _
from gui.report.blocks import Manuscript
from gui.report.strips import HEIGHT, WIDTH, Page, Strip, draw_rule, paginated
from gui.report.typesetter import Typesetter
from gui.style import theme
from gui.widgets import painting as paint

_PIXELS_AN_INCH = 96
_LEFT, _TOP, _OVER_FOOTER = 72, 64, 22
_SLICE_SECONDS = 0.02


class Printing:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript, self._buffer = manuscript, QBuffer()
        self._steps = self._print()

    def advance(self) -> bytes | None:
        """Work for a moment. Gives the whole file, once it is done."""
        until = time.perf_counter() + _SLICE_SECONDS
        with theme.on_paper():
            for _step in self._steps:
                if time.perf_counter() > until:
                    return None
        return bytes(self._buffer.data().data())

    def abandon(self) -> None:
        self._steps.close()

    def _print(self) -> Generator[None, None, None]:
        with closing(Typesetter()) as typesetter:
            strips: list[Strip] = []
            for block in self._manuscript.blocks:
                for strip in typesetter.strips(block):
                    strips.append(strip)
                    yield
            yield from self._paint(paginated(strips))

    def _paint(self, pages: list[Page]) -> Generator[None, None, None]:
        writer = self._writer()
        with paint.painting(writer) as painter:
            painter.translate(_LEFT, _TOP)
            for number, page in enumerate(pages, 1):
                if number > 1:
                    writer.newPage()
                for top, strip in page:
                    painter.save()
                    painter.translate(0, top)
                    strip.draw(painter)
                    painter.restore()
                    yield
                self._paint_footer(
                    painter, _("Page {number} of {count}").format(number=number, count=len(pages))
                )

    def _writer(self) -> QPdfWriter:
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(self._buffer)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(_PIXELS_AN_INCH)
        writer.setTitle(self._manuscript.title)
        writer.setAuthor(self._manuscript.author)
        writer.setCreator(f"LayerLab {VERSION}")
        return writer

    def _paint_footer(self, painter: QPainter, page: str) -> None:
        box, muted = QRectF(0, HEIGHT + _OVER_FOOTER, WIDTH, 24), theme.now.muted
        whose = " · ".join(filter(None, [self._manuscript.author, self._manuscript.title]))
        draw_rule(painter, box.top())
        paint.write(painter, box.adjusted(0, 0, -130, 0), whose, paint.LEFT, muted, 10)
        paint.write(painter, box, page, paint.RIGHT, muted, 10)
