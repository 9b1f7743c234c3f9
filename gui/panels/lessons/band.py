"""A lesson in a few lines, for when the window has no room for both its panel and the sidebar."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QSizePolicy

from core.i18n import _
from gui.lessons.tutor import Tutor
from gui.widgets.basics import button, configured, describe, label, row


class LessonBand(QFrame):
    def __init__(self, tutor: Tutor, unfold: Callable[[], object]) -> None:
        super().__init__()
        configured(self, objectName="lesson-band", accessibleName=_("Lessons"))
        self.setProperty("tone", "info")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._tutor, self._text = tutor, label(wrap=True)
        back = button(_("Lesson"), unfold, "link", "book", "lesson-unfold")
        describe(back, _("Show the whole lesson"))
        self.setLayout(row((self._text, 1), back, margin=6))
        tutor.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        attempt = self._tutor.attempt
        self._text.setText(attempt.what_next if attempt else _("Lessons"))
