"""What a lesson wants the learner to do next, for the places that would otherwise give their own advice."""

from PySide6.QtCore import QObject, Signal


class LessonHint(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # Empty unless a step is under way.
        self.text = ""

    def say(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.changed.emit()
