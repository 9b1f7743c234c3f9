"""What the parts of the Inside tab share: a card with a heading, a picture, and a sentence under it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy

from core.project.project import Project
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Item, column, figure, frame, label, row
from gui.widgets.view import View


class Part(View):
    # Whether it is about the current input, and so has the card that chooses one beside it.
    takes_input = True
    # The name of another part to turn to.
    part_wanted = Signal(str)

    def __init__(self, subject: Subject, name: str, title: str) -> None:
        super().__init__()
        self.subject, self.lab, self.name, self.title = subject, subject.lab, name, title
        self.setObjectName(f"inside-part-{name}")
        # A part that writes out arithmetic puts this where it belongs.
        self.working = label(look="strong", wrap=True)
        self.working.setObjectName("inside-working")
        self.working.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.working.hide()
        self.caption = label(look="small", wrap=True)
        self.caption.setObjectName("inside-caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.footer = row((self.caption, 1))

    def suits(self, project: Project) -> bool:
        return True

    def is_on_show(self) -> bool:
        """A part can hear of a network that it does not suit before the page has hidden it."""
        return self.isVisible() and self.suits(self.subject.project)

    def fill(self, heading: QLayout, *body: Item) -> None:
        card = frame(column(heading, *body, self.footer, gap=6, margin=12), "card")
        self.setLayout(column(figure(card, self.title)))

    def say(self, text: str, working: str = "") -> None:
        """`working` is a line of arithmetic above it. The caption never shrinks, so nothing jumps."""
        self.working.setText(working)
        self.working.setVisible(bool(working))
        self.caption.setText(text)
        self.caption.setFixedHeight(max(self.caption.minimumHeight(), theme.px(17), self._needed()))

    def _needed(self) -> int:
        room = self.rect().adjusted(0, 0, -theme.px(28), 0)
        return (
            self.caption.fontMetrics()
            .boundingRect(room, Qt.TextFlag.TextWordWrap, self.caption.text())
            .height()
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.caption.setMinimumHeight(0)
            self.say(self.caption.text(), self.working.text())
