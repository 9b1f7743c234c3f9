"""The working screen: the three steps on the left, and what came of them in tabs on the right.

While the user builds, the whole network takes the place of the tabs' pages.
"""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from core.i18n import _
from gui.files.actions import Actions
from gui.files.files import Files
from gui.lessons.tutor import Tutor
from gui.panels.builder.builder import Builder
from gui.panels.dataset_picker import DatasetPicker
from gui.panels.lessons.band import LessonBand
from gui.panels.lessons.panel import LessonPanel
from gui.panels.reader_layers import ReaderLayers
from gui.panels.rewind import Rewind
from gui.panels.run_bar import RunBar
from gui.panels.training_settings import TrainingSettings
from gui.shell.pages import PAGE_BUILDERS
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import button, column, configured, describe, frame, restyle, row, rule, scrolling

PAGES = tuple(PAGE_BUILDERS)
# Where training can be watched, and so rewound.
_LIVE_PAGES = ("train", "try", "inside")
# With less room than this for the tabs, the sidebar folds away behind a button.
_LEAST_ROOM = 620
# With less than this between the sidebar and a lesson, the lesson shrinks to a band.
_LEAST_ROOM_IN_A_LESSON = 440
# Qt's QWIDGETSIZE_MAX, which PySide does not offer.
_ANY_HEIGHT = 2**24 - 1


class _LazyTab(QVBoxLayout):
    def hasHeightForWidth(self) -> bool:
        """Otherwise one wrapped label makes a page scroll whenever it gets less than its preferred height."""
        return False


class Workspace(QWidget):
    def __init__(self, lab: Lab, files: Files, actions: Actions, tutor: Tutor) -> None:
        super().__init__()
        configured(self, objectName="workspace")
        self._lab, self._files, self._tutor = lab, files, tutor
        builder = Builder(lab, files.dialogs)
        self._overview = builder.overview
        self._own_network = frame(column((builder, 1), rule(), TrainingSettings(lab, self), gap=0))
        self._reader_layers = ReaderLayers(lab)
        steps = column(
            DatasetPicker(lab, files), rule(), (self._own_network, 1), (self._reader_layers, 1), gap=0
        )
        self.sidebar = frame(steps, "side")
        self.sidebar.setObjectName("sidebar")
        self.sidebar.setFixedWidth(round(340 * theme.now.scale**0.7))
        titles = (_("Data"), _("Train"), _("Try it"), _("Results"), _("Runs"), _("Inside"), _("Code"))
        # A page is built when it is first shown, which keeps the launch short.
        self._unbuilt = dict(PAGE_BUILDERS)
        self.tabs = configured(QTabWidget(), objectName="tabs", accessibleName=_("Views"))
        self._holders = {name: _LazyTab() for name in PAGES}
        for name, title in zip(PAGES, titles, strict=True):
            # A window too small for a page scrolls it.
            self._holders[name].setContentsMargins(0, 0, 0, 0)
            area = scrolling(self._holders[name])
            area.setObjectName(f"page-{name}")
            self.tabs.addTab(area, title)
        # It must be there to receive a picture that is dropped.
        self._build("try")
        self._rewind = Rewind(lab)
        self._lesson, self._band = LessonPanel(tutor), LessonBand(tutor, self._unfold_lesson)
        self._band.hide()
        right = column(self._band, (self.tabs, 1), (self._overview, 1), self._rewind, gap=4)
        right.setContentsMargins(theme.px(12), theme.px(2), theme.px(12), theme.px(8))
        self.folder = button(_("Network"), symbol="sidebar", name="fold")
        describe(self.folder, _("Hide or show the sidebar"))
        configured(self.folder, checkable=True, checked=True)
        self.folder.toggled.connect(self._place_sides)
        corner = frame(row(self.folder))
        corner.setContentsMargins(0, 0, theme.px(6), theme.px(10))
        self.tabs.setCornerWidget(corner, Qt.Corner.TopLeftCorner)
        self.folder.toggled.connect(self._offer_folder)
        # Taken while the tabs have their usual size and the button its text.
        self._width_of_tabs = self.tabs.tabBar().sizeHint().width() + 2 * theme.px(12)
        self._width_of_corner = corner.sizeHint().width()
        self._narrow = False
        self._offer_folder()
        self._views = frame(right)
        self._views.setMinimumWidth(theme.px(160))
        self._views.installEventFilter(self)
        self._bar = RunBar(lab, actions)
        self.setLayout(
            column(self._bar, (row(self.sidebar, (self._views, 1), self._lesson, gap=0), 1), gap=0)
        )
        self.tabs.setCurrentIndex(PAGES.index("train"))
        self.tabs.currentChanged.connect(lab.building.end)
        self.tabs.currentChanged.connect(self._turned)
        self._lesson.turned.connect(self._unfold_lesson)
        self.tabs.tabBarClicked.connect(self._choose)
        lab.layer_selected.connect(self._begin_building)
        lab.building.changed.connect(self._share_room)
        lab.building.changed.connect(self._show_network)
        lab.reader.shown_changed.connect(self._show_network)
        self._show_network()
        self._has_lent_room = False
        self._overview.hide()
        self._share_room()
        lab.document.runs.changed.connect(self._offer_rewind)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def page(self) -> str:
        return PAGES[self.tabs.currentIndex()]

    def show_page(self, name: str) -> None:
        """ "watch" keeps any page on which training can be watched, and "" keeps any page at all."""
        if name == "watch":
            name = self.page if self.page in _LIVE_PAGES else "train"
            self._fold_if_narrow()
        # Only the user's own choice of a tab ends building, and a new theme comes through here too.
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(PAGES.index(name or self.page))
        self._turned()

    def _choose(self, index: int) -> None:
        """A click on the tab that was already current brings its page back."""
        if index == self.tabs.currentIndex():
            self._lab.building.end()

    def _begin_building(self) -> None:
        self.folder.setChecked(True)
        # The Code tab shows the network itself, and marks the selected layer's line.
        if self.page != "code":
            self._lab.building.begin()

    def _show_network(self) -> None:
        """The one that answers, unless the user is building."""
        is_reader = self._lab.reader.is_shipped_on_show and not self._lab.building.has_room
        # One goes before the other comes, or the window would grow to hold both.
        (self._own_network if is_reader else self._reader_layers).hide()
        (self._reader_layers if is_reader else self._own_network).show()

    def _share_room(self) -> None:
        is_building = self._lab.building.has_room
        if is_building == self._has_lent_room:
            return
        self._has_lent_room = is_building
        bar, pages = self.tabs.tabBar(), self.tabs.currentWidget().parentWidget()
        assert pages
        # One goes before the other comes, or the window would grow to hold both.
        (pages if is_building else self._overview).hide()
        restyle(bar, "resting", is_building)
        self.tabs.setMaximumHeight(bar.sizeHint().height() if is_building else _ANY_HEIGHT)
        self._offer_rewind()
        (self._overview if is_building else pages).show()
        if is_building:
            self.folder.setChecked(True)
        else:
            self._fold_if_narrow()
            self._turned()

    def _fold_if_narrow(self) -> None:
        if self._narrow and not self._lab.building.has_room:
            self.folder.setChecked(False)

    def _build(self, name: str) -> None:
        if make := self._unbuilt.pop(name, None):
            self._holders[name].addWidget(make(self._lab, self._files))

    def _turned(self) -> None:
        self._build(self.page)
        self._lab.page_shown.emit(self.page)
        self._offer_rewind()
        self._lab.warm_up.set_wanted(self.page in ("data", "train"))

    def _offer_rewind(self) -> None:
        """The Train tab always has room for it; the others make room once there is a run to rewind."""
        rewinds = self.page in (*_LIVE_PAGES, "results") and bool(self._lab.document.timeline.snapshots)
        self._rewind.setVisible((rewinds or self.page == "train") and not self._lab.building.has_room)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self._fit)
        return False

    def _room(self) -> int:
        """What the tabs would have between the sidebar and the lesson's panel."""
        return self.width() - self.sidebar.width() - (self._lesson.width() if self._tutor.is_open else 0)

    def _is_crowded(self) -> bool:
        return self._tutor.is_open and self._room() < theme.px(_LEAST_ROOM_IN_A_LESSON)

    def _place_sides(self) -> None:
        as_band = self.folder.isChecked() and self._is_crowded()
        if as_band:
            # Before the sidebar comes, or the window would grow to hold both.
            self._lesson.hide()
        self.sidebar.setVisible(self.folder.isChecked())
        self._lesson.setVisible(self._tutor.is_open and not as_band)
        self._band.setVisible(as_band)

    def _unfold_lesson(self) -> None:
        if self._is_crowded() and self.isVisible():
            self._lab.building.end()
            self.folder.setChecked(False)
        self._place_sides()

    def _fit(self) -> None:
        self._bar.set_narrow(self.width() < theme.px(1000))
        if self._narrow != (self._room() < theme.px(_LEAST_ROOM)):
            self._narrow = not self._narrow
            self.folder.setChecked(not self._narrow or self._lab.building.has_room)
            self._offer_folder()
        self._place_sides()
        corner = self.tabs.cornerWidget(Qt.Corner.TopLeftCorner)
        needed = self._width_of_tabs + (0 if corner.isHidden() else self._width_of_corner)
        is_compact = self._views.width() < max(theme.px(_LEAST_ROOM), needed)
        restyle(self.tabs.tabBar(), "compact", is_compact)
        self.folder.setText("" if is_compact and self.folder.isChecked() else _("Network"))

    def _offer_folder(self) -> None:
        self.tabs.cornerWidget(Qt.Corner.TopLeftCorner).setVisible(
            self._narrow or not self.folder.isChecked()
        )
