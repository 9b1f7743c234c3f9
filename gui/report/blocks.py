"""What a report is made of. These are plain values, which any thread may put together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtWidgets import QWidget

TextStyle = Literal[
    "title", "author", "heading", "figure", "essay", "body", "strong", "cell", "label", "note"
]


@dataclass(frozen=True)
class SectionHeading:
    """It is numbered, and stays on the page of what follows it."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """Plain text of any length. An empty one takes no room."""

    text: str
    style: TextStyle = "body"
    # Whether it introduces the next block, and so stays on that block's page.
    leads: bool = False
    # For each character, the opacity of the marker's colour behind it.
    tints: Sequence[float] = ()


@dataclass(frozen=True)
class PrintedTable:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    # The places of the columns that hold numbers, and of the rows that stand out.
    numeric: Sequence[int] = ()
    strong: Sequence[int] = ()


@dataclass(frozen=True)
class Facts:
    """Short values, each under its label."""

    values: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class KeyFigure:
    label: str
    figure: str
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Banner:
    """The few figures that sum the work up, side by side."""

    figures: Sequence[KeyFigure]


@dataclass(frozen=True)
class ScoreLines:
    """A score in large type, and beside it what it takes to judge it."""

    figure: str
    facts: str
    remarks: Sequence[str]


@dataclass(frozen=True)
class Illustration:
    """The window's own widgets, side by side over a numbered caption. They are made on the GUI thread."""

    caption: str
    widgets: Sequence[Callable[[], QWidget]]
    # In the widgets' pixels. One that needs more gets it.
    height: int


Block = SectionHeading | Paragraph | PrintedTable | Facts | Banner | ScoreLines | Illustration


@dataclass(frozen=True)
class Manuscript:
    title: str
    author: str
    blocks: Sequence[Block]
