"""A page is a stack of strips, which are never cut: a line of text, a line of a table, a picture."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from gui.style import theme
from gui.widgets import painting as paint

# The text's area on an A4 page, in pixels at 96 to the inch.
WIDTH, HEIGHT = 650, 975


@dataclass(eq=False)
class Strip:
    height: float
    # It paints from (0, 0), to the right and down.
    draw: Callable[[QPainter], object]
    # Free room over it, except at the top of a page.
    above: float = 0
    keeps_next: bool = False
    # What a page that begins with it repeats first: its table's header.
    header: Sequence["Strip"] = ()


# Each strip of a page, with its distance from the top.
Page = list[tuple[float, Strip]]


def draw_rule(painter: QPainter, down: float, colour: str = theme.LIGHT.line, width: float = 0.7) -> None:
    painter.setPen(paint.pen(colour, width))
    painter.drawLine(QLineF(0, down, WIDTH, down))


def paginated(strips: Sequence[Strip]) -> list[Page]:
    """Strips that keep together move to the next page as one, unless they are too tall for any page."""
    pages: list[Page] = [[]]
    used = 0.0
    for group in _groups(strips):
        needed = sum(strip.above + strip.height for strip in group)
        for strip in group:
            wanted = needed if strip is group[0] and needed <= HEIGHT else strip.above + strip.height
            if pages[-1] and used + wanted > HEIGHT:
                pages.append([])
                used = 0
                for repeated in strip.header:
                    pages[-1].append((used, repeated))
                    used += repeated.height
            if pages[-1]:
                used += strip.above
            pages[-1].append((used, strip))
            used += strip.height
    return pages


def _groups(strips: Sequence[Strip]) -> Iterator[Sequence[Strip]]:
    start = 0
    for end, strip in enumerate(strips, 1):
        if not strip.keeps_next or end == len(strips):
            yield strips[start:end]
            start = end
