"""A tinted message with a headline, a cause and buttons, and the sentence that fills an empty panel."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from core.i18n import _
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import button, clear, column, configured, icon_button, label, restyle, row

Choices = Sequence[tuple[str, Callable[[], object]]]


class Message(QFrame):
    """`narrow` puts the buttons under the text. It is hidden until it has something to say."""

    def __init__(self, name: str, narrow: bool = False, dismiss: Callable[[], object] | None = None) -> None:
        super().__init__()
        configured(self, objectName=name)
        self._symbol = QLabel(
            alignment=Qt.AlignmentFlag.AlignTop if narrow else Qt.AlignmentFlag.AlignVCenter
        )
        self.headline, self.cause = label(look="strong", wrap=True), label(wrap=True)
        self._buttons = row()
        words = column(self.headline, self.cause, gap=2)
        layout = row(self._symbol, (words, 1), margin=8)
        if narrow:
            words.addLayout(row(self._buttons, None))
        else:
            layout.addLayout(self._buttons)
        if dismiss:
            layout.addWidget(icon_button("close", _("Dismiss"), dismiss))
        self.setLayout(layout)
        self.hide()

    def say(self, tone: str, headline: str, cause: str = "", actions: Choices = ()) -> None:
        restyle(self, "tone", tone)
        colour = {"info": theme.now.accent, "warning": theme.now.warning, "bad": theme.now.bad}[tone]
        self._symbol.setPixmap(icon("info" if tone == "info" else "warning", colour).pixmap(theme.px(18)))
        for part, text in ((self.headline, headline), (self.cause, cause)):
            part.setText(text)
            part.setVisible(bool(text))
        clear(self._buttons)
        for text, action in actions:
            self._buttons.addWidget(button(text, action, name="fix"))
        self.show()


class Empty(QWidget):
    """What a panel shows when it has nothing yet: a sentence that says what to do next."""

    def __init__(self, symbol: str, text: str = "") -> None:
        super().__init__()
        picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        picture.setPixmap(icon(symbol, theme.now.muted).pixmap(theme.px(40)))
        self.text = label(text, "muted", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, picture, self.text, None, margin=16))
