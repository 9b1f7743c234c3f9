"""The pieces that the pages of the lesson panel are made of."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QProgressBar, QWidget

from core.i18n import _
from gui.lessons.tutor import Tutor
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import Item, column, configured, frame, icon_button, label, row, rule, scrolling
from gui.widgets.tile import Tile


def _style_sheet() -> str:
    """The looks that only this panel has."""
    now, px = theme.now, theme.px
    return f"""
        #lesson-page {{ background: {now.surface}; }}
        QLabel[look="caption"] {{ color: {now.accent}; font-size: {px(11)}px; font-weight: 700; }}
        QLabel[look="badge"] {{ background: {now.accent_soft}; color: {now.accent}; font-weight: 700;
            font-size: {px(12)}px; border-radius: {px(22) // 2}px; }}
        QLabel[look="choice"] {{ border: 1px solid {now.muted}; border-radius: {px(16) // 2}px; }}
        QLabel[look="badge"][done="true"] {{ background: {now.good}; border: none; }}
        QFrame[look="progress"] {{ background: {now.line}; border-radius: {px(2)}px; }}
        QFrame[look="progress"][state="passed"] {{ background: {now.good}; }}
        QFrame[look="progress"][state="here"] {{ background: {now.accent}; }}
        QFrame[tone="good"] {{ border: 1px solid {now.good}; border-radius: {px(8)}px; }}
    """


def prose(text: str, look: str = "") -> QLabel:
    """Wrapped text that never widens the panel, even with a word longer than a line."""
    made = label(text, look, wrap=True)
    made.setMinimumWidth(1)
    return made


def paragraphs(text: str) -> list[QLabel]:
    return [prose(paragraph) for paragraph in text.split("\n\n") if paragraph]


def box(name: str, tone: str, *parts: Item) -> QFrame:
    made = frame(column(*parts, gap=5, margin=10))
    made.setObjectName(name)
    made.setProperty("tone", tone)
    return made


def caption(text: str) -> QLabel:
    return label(text.upper(), "caption")


def badge(text: str = "", done: bool = False) -> QLabel:
    made = label(text, "badge")
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setFixedSize(theme.px(22), theme.px(22))
    made.setProperty("done", done)
    if done:
        made.setPixmap(icon("check", theme.now.surface).pixmap(theme.px(14)))
    return made


def empty_circle() -> QLabel:
    made = label(look="choice")
    made.setFixedSize(theme.px(16), theme.px(16))
    return made


class Option(Tile):
    """A button whose text wraps, beside a badge."""

    def __init__(self, name: str, mark: QLabel, text: str, about: str, clicked: Callable[[], object]) -> None:
        words = column(prose(text, "strong"), prose(about, "small"), gap=0) if about else column(prose(text))
        super().__init__(name, row(mark, (words, 1), gap=9, margin=6 if about else 9), clicked)
        configured(self, accessibleName=text, accessibleDescription=about)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # Its first half was a click on the page that was here before.
        event.accept()


class Page(QFrame):
    """A heading with a close button, a body that scrolls, and a foot that stays in view."""

    def __init__(self, tutor: Tutor, *heading: Item) -> None:
        super().__init__()
        configured(self, objectName="lesson-page", styleSheet=_style_sheet())
        self.body, self.foot = column(gap=12, margin=14), row(gap=6, margin=10)
        self.area = scrolling(self.body)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # So that the arrow keys can scroll a long text.
        content = self.body.parentWidget()
        assert content is not None
        self.setFocusProxy(configured(content, focusPolicy=Qt.FocusPolicy.TabFocus))
        top = row(*heading, icon_button("close", _("Close the lessons"), tutor.close, "lesson-close"), gap=4)
        top.setContentsMargins(theme.px(8), theme.px(5), theme.px(6), theme.px(5))
        self._tutor = tutor
        self._working = configured(
            QProgressBar(),
            maximum=0,
            textVisible=False,
            accessibleName=_("LayerLab is working on this step…"),
        )
        self.setLayout(column(top, rule(), (self.area, 1), self._working, rule(), self.foot, gap=0))
        tutor.changed.connect(self._show_working)
        self._show_working()

    def _show_working(self) -> None:
        self._working.setVisible(self._tutor.performer.busy)

    def add(self, *parts: QWidget | QLayout, gap: int = 6) -> None:
        self.body.addLayout(column(*parts, gap=gap))
