"""The side panel that plays a lesson. It holds no state: the tutor does."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QFrame, QWidget

from core.i18n import _
from gui.lessons.tutor import Tutor
from gui.style import theme
from gui.widgets.basics import clear, column, configured, frame, row

_WIDTH = 300


class LessonPanel(QFrame):
    # It has turned to another page, which is yet to be read.
    turned = Signal()

    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        configured(self, objectName="lesson-panel", accessibleName=_("Lessons"))
        self._tutor = tutor
        self._shown: object = None
        self._holder = column(gap=0)
        edge = frame(row(), "rule")
        edge.setFixedWidth(1)
        self.setLayout(row(edge, (self._holder, 1), gap=0))
        self.setFixedWidth(round(_WIDTH * theme.now.scale**0.7))
        tutor.changed.connect(self._redraw)
        self.hide()
        # Shown before it has a parent, it would flash up as a window of its own.
        self.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ParentChange:
            self._redraw()
        return False

    def _redraw(self) -> None:
        tutor = self._tutor
        wanted = (tutor.lesson, tutor.attempt, tutor.lessons, tutor.track) if tutor.is_open else None
        if wanted == self._shown:
            return
        self._shown = wanted
        clear(self._holder)
        self.setVisible(tutor.is_open)
        if tutor.is_open:
            page = self._page()
            self._holder.addWidget(page)
            page.show()
            page.setFocus()
        self.turned.emit()

    def _page(self) -> QWidget:
        # Imported here, so that a launch with no lesson does not pay for them.
        from gui.panels.lessons.overview import Catalogue
        from gui.panels.lessons.step_page import StepPage
        from gui.panels.lessons.summary import Summary

        tutor = self._tutor
        if tutor.lesson and tutor.attempt:
            return StepPage(tutor, tutor.lesson, tutor.attempt)
        return Summary(tutor, tutor.lesson) if tutor.lesson else Catalogue(tutor)
