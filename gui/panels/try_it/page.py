"""The “Try it” tab: shows the way of asking that suits the data."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedWidget

from gui.files.files import Files
from gui.panels.try_it.digit import DigitPage
from gui.panels.try_it.photo import PhotoPage
from gui.panels.try_it.plane import PlanePage
from gui.panels.try_it.row import RowPage
from gui.state.lab import Lab
from gui.widgets.kind_views import views_of

if TYPE_CHECKING:
    from PIL.Image import Image


class TryPage(QStackedWidget):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab = lab
        self._digit, self._photo = DigitPage(lab, files), PhotoPage(lab, files)
        self._plane, self._row = PlanePage(lab), RowPage(lab, files)
        for page in (self._digit, self._photo, self._plane, self._row):
            self.addWidget(page)
        lab.document.changed.connect(self._follow_data)
        lab.picture_given.connect(self._read)
        self._follow_data()

    def _follow_data(self) -> None:
        pages = {"pad": self._digit, "photo": self._photo, "plane": self._plane, "row": self._row}
        self.setCurrentWidget(pages[views_of(self._lab.document.project.source).try_page])

    def _read(self, image: "Image") -> None:
        (self._digit if self.currentWidget() is self._digit else self._photo).read(image)
