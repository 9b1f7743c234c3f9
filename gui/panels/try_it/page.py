"""The “Try it” tab: shows the way of asking that suits the data."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from core.project.tasks.next_character import NextCharacter
from core.project.tasks.reconstruction import Reconstruction
from gui.files.files import Files
from gui.panels.try_it.digit import DigitPage
from gui.panels.try_it.forecast import ForecastPage
from gui.panels.try_it.message import MessagePage
from gui.panels.try_it.photo import PhotoPage
from gui.panels.try_it.plane import PlanePage
from gui.panels.try_it.redrawing import RedrawPage
from gui.panels.try_it.row import RowPage
from gui.panels.try_it.writing import WritingPage
from gui.state.lab import Lab
from gui.widgets.basics import column
from gui.widgets.kind_views import views_of
from gui.widgets.own_views import Owner, OwnViews
from gui.widgets.view import View

if TYPE_CHECKING:
    from PIL.Image import Image

_OWN_PAGES: dict[Owner, Callable[[Lab, Files], QWidget]] = {
    NextCharacter: WritingPage,
    Reconstruction: RedrawPage,
    "messages": MessagePage,
    "series": ForecastPage,
}


class _BuiltWhenSeen(View):
    """Most data is opened on another tab, which should not wait for this one."""

    def __init__(self, build: Callable[[Lab, Files], QWidget], lab: Lab, files: Files) -> None:
        super().__init__()
        self._column = column()
        self.setLayout(self._column)
        self.follow(lambda: self._fill(build(lab, files)))

    def _fill(self, page: QWidget) -> None:
        self._column.addWidget(page)
        page.show()


class TryPage(QStackedWidget):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab = lab
        self._digit, self._photo = DigitPage(lab, files), PhotoPage(lab, files)
        self._plane, self._row = PlanePage(lab), RowPage(lab, files)
        own_pages = {owner: partial(_BuiltWhenSeen, build) for owner, build in _OWN_PAGES.items()}
        self._own = OwnViews(own_pages, lab, files)
        for page in (self._digit, self._photo, self._plane, self._row, self._own):
            self.addWidget(page)
        lab.document.changed.connect(self._follow_data)
        lab.picture_given.connect(self._read)
        self._follow_data()

    def _follow_data(self) -> None:
        pages = {"pad": self._digit, "photo": self._photo, "plane": self._plane, "row": self._row}
        project = self._lab.document.project
        self.setCurrentWidget(
            self._own if self._own.turn_to(project) else pages[views_of(project.source).try_page]
        )
        # A stack would keep room for its hidden pages too.
        for page in (*pages.values(), self._own):
            policy = (
                QSizePolicy.Policy.Preferred if page is self.currentWidget() else QSizePolicy.Policy.Ignored
            )
            page.setSizePolicy(policy, policy)

    def _read(self, image: "Image") -> None:
        (self._digit if self.currentWidget() is self._digit else self._photo).read(image)
