"""Every colour and size in the window. Widgets read `theme.now` when they are built or painted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from string import Template

from PySide6.QtCore import QDir
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

import resources


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    surface: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    accent_soft: str
    good: str
    bad: str
    bad_soft: str
    warning: str
    warning_soft: str
    # The sign of a weight, a sum or a gradient: green and purple. Classes have `class_colour`.
    positive: str
    negative: str
    # Curves and scores of each split. They differ in lightness too, which every eye can see.
    training: str
    validation: str
    # For marks that stand for no sign, class or split.
    marker: str
    scale: float = 1.0
    is_printed: bool = False


LIGHT = Theme(
    dark=False,
    window="#f1f3f7",
    surface="#ffffff",
    raised="#f6f7fa",
    line="#d9dde6",
    text="#1b2130",
    muted="#5d6679",
    accent="#3f51d9",
    on_accent="#ffffff",
    accent_soft="#e9ecfd",
    good="#0b7a55",
    bad="#c2312b",
    bad_soft="#fdeceb",
    warning="#8f5a00",
    warning_soft="#fff4dc",
    positive="#3f8f1f",
    negative="#8a35b5",
    training="#20252f",
    validation="#ea4585",
    marker="#00a3b4",
)
DARK = Theme(
    dark=True,
    window="#14171e",
    surface="#1e222c",
    raised="#272c38",
    line="#394050",
    text="#e8ebf2",
    muted="#a0a9bc",
    accent="#8e9bff",
    on_accent="#10132a",
    accent_soft="#2b3155",
    good="#4fd1a1",
    bad="#ff8d86",
    bad_soft="#452629",
    warning="#f3c264",
    warning_soft="#3e341d",
    positive="#8fd14f",
    negative="#c07df0",
    training="#e0e5ef",
    validation="#f2508f",
    marker="#3fdcec",
)
PRESENTATION_SCALE = 1.3
# The first five are Okabe and Ito's, which stay apart under every common colour blindness.
_CLASS_COLOURS = "#1483cc #e69f00 #009e73 #cc79a7 #d55e00 #8c6d46 #56b4e9 #99993b #b04a6e #808a9c".split()  # noqa: SIM905
_FONT_PIXELS = 13

now = LIGHT


def px(size: float) -> int:
    """A size in pixels at normal scale, enlarged in presentation mode."""
    return round(size * now.scale)


def stroke(width: float) -> float:
    """A line's width. Projectors wash out thin lines, so they grow faster than type does."""
    return width * now.scale**2


def font(size: float = _FONT_PIXELS, bold: bool = False) -> QFont:
    chosen = QFont(QApplication.font())
    chosen.setPixelSize(px(size))
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if now.is_printed:
        # Letters that were fitted to a screen's pixels are spaced unevenly on paper.
        chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # With a ligature, a search of the PDF would miss “final”.
        chosen.setFeature(QFont.Tag("liga"), 0)
    return chosen


def class_colour(index: int) -> QColor:
    return QColor(_CLASS_COLOURS[index % len(_CLASS_COLOURS)])


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def rgba(colour: QColor | str) -> tuple[int, int, int, int]:
    full = QColor(colour)
    return full.red(), full.green(), full.blue(), full.alpha()


def apply(app: QApplication, dark: bool, presenting: bool) -> None:
    global now
    now = replace(DARK if dark else LIGHT, scale=PRESENTATION_SCALE if presenting else 1.0)
    QDir.setSearchPaths("icons", [str(resources.path("icons"))])
    dress(app)


def dress(wearer: QApplication | QWidget) -> None:
    """In the theme that holds now. A widget then keeps it, whatever the application wears."""
    wearer.setFont(font())
    wearer.setPalette(_palette())
    sizes = {f"px{size}": f"{px(size)}px" for size in range(1, 100)}
    sheet = Template(resources.path("style.qss").read_text("utf-8"))
    wearer.setStyleSheet(sheet.substitute(vars(now), **sizes))


@contextmanager
def on_paper() -> Iterator[None]:
    """The light theme at normal scale. Let no event be handled inside, or the window would paint in it."""
    global now
    on_screen, now = now, replace(LIGHT, is_printed=True)
    try:
        yield
    finally:
        now = on_screen


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(now.raised), QColor(now.window))
    for colour, roles in (
        (now.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (now.surface, (role.Base, role.ToolTipBase)),
        (now.raised, (role.AlternateBase,)),
        (now.accent, (role.Highlight, role.Link, role.Accent)),
        (now.on_accent, (role.HighlightedText,)),
        (now.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(now.muted, 0.6))
    return palette
