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
        self._text.setText(self._what_next())

    def _what_next(self) -> str:
        attempt = self._tutor.attempt
        if attempt is None:
            return _("Lessons")
        if attempt.passed_with:
            return _("Done. Go back to the lesson to read why.")
        if attempt.is_predicting:
            return _("Go back to the lesson to make your prediction.")
        # Imported here, so that a launch with no lesson does not pay for it.
        from core.lessons.section import say

        return say(attempt.step.task)
