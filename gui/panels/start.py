"""The start page: the doors, the lessons, and the datasets of each kind with their examples."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from core.i18n import _
from core.project.examples import Example, families
from core.project.project import Project
from core.samples.drawing_classes import on_drawn_classes
from gui.files.files import Files
from gui.state.lab import Lab
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import button, column, configured, describe, frame, label, row, scrolling
from gui.widgets.example_card import ExampleCard
from gui.widgets.kind_views import KIND_VIEWS, views_of
from gui.widgets.tile import Tile

_GAP = 12
_MARGIN = 24
# The least widths, with a gap.
_GROUP_WIDTH = 300
_DOOR_WIDTH = 380


def _door(name: str, symbol: str, title: str, about: str, clicked: Callable[[], object]) -> Tile:
    picture = QLabel(pixmap=icon(symbol, theme.now.accent).pixmap(theme.px(36)))
    words = column(None, label(title, "door", wrap=True), label(about, "muted", wrap=True), None, gap=2)
    door = Tile(f"door-{name}", row(picture, (words, 1), gap=14, margin=14), clicked)
    describe(door, title, about)
    return door


def _group(heading: str, cards: Sequence[ExampleCard]) -> QFrame:
    title = row(label(heading, "title"), margin=6)
    return frame(column(title, *cards, None, gap=0, margin=6), "card")


def _lay_out(grid: QGridLayout, widgets: Sequence[QWidget], across: int) -> None:
    for place in range(max(across, grid.columnCount())):
        grid.setColumnStretch(place, int(place < across))
    for index, widget in enumerate(widgets):
        grid.removeWidget(widget)
        grid.addWidget(widget, *divmod(index, across))


class StartPage(QWidget):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        configured(self, objectName="start")
        self._doors, self._groups = self._make_doors(files), self._make_groups(files)
        self._door_grid, self._group_grid = QGridLayout(), QGridLayout()
        self._door_grid.setSpacing(theme.px(_GAP))
        self._group_grid.setSpacing(theme.px(_GAP))
        logo = QLabel(pixmap=icon("app").pixmap(theme.px(52)))
        motto = label(_("Build a neural network and watch it learn."), "muted", wrap=True)
        words = column(label("LayerLab", "hero"), motto, gap=0)
        self.back = button(_("Back to my work"), lambda: lab.page_wanted.emit(""), symbol="left", name="back")
        opener = button(_("Open…"), files.choose_file, symbol="open")
        lessons = button(_("Lessons"), lambda: lab.page_wanted.emit("lessons"), "primary", "book", "lessons")
        top = row(logo, (words, 1), self.back, opener, lessons, gap=_GAP)
        page = column(top, self._door_grid, self._group_grid, None, gap=22, margin=_MARGIN)
        self.setLayout(column(scrolling(page)))
        self._arrange(theme.px(1366))

    def _make_doors(self, files: Files) -> list[Tile]:
        return [
            _door(
                "draw",
                "pen",
                _("Draw a digit"),
                _("A trained network reads your handwriting."),
                files.opening.draw_a_digit,
            ),
            _door(
                "camera",
                "camera",
                _("Teach it with the camera"),
                _("Show it your own things, and it tells them apart."),
                files.opening.teach_with_camera,
            ),
            _door(
                "text",
                "text",
                _("Teach it to write"),
                _("It reads town names, then invents its own."),
                partial(files.opening.open_example, "towns-invent"),
            ),
            _door(
                "points",
                "points",
                _("Separate points"),
                _("Watch a boundary bend round two classes."),
                partial(files.opening.open_example, "spiral"),
            ),
            _door(
                "data",
                "table",
                _("Use my own data"),
                _("Drop a spreadsheet, a text or photos here."),
                lambda: files.importer.menu(self).popup(self.cursor().pos()),
            ),
            _door(
                "new",
                "plus",
                _("Build from nothing"),
                _("Choose the data, then add each layer."),
                files.opening.new,
            ),
        ]

    def _make_groups(self, files: Files) -> list[QFrame]:
        groups: dict[str, list[ExampleCard]] = {views.heading: [] for views in KIND_VIEWS.values()}
        for family in families():
            heading = views_of(family[0].project.source).heading
            groups[heading].append(ExampleCard(family, files.opening.open_example))
        own = on_drawn_classes(Project())
        about = own.source.description
        blank = Example(own.source.name, 0, about.title, about.about, own, own.source.name)
        card = ExampleCard([blank], lambda _name: files.opening.draw_own_classes())
        groups[views_of(own.source).heading].append(card)
        return [_group(_(heading), cards) for heading, cards in groups.items() if cards]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(self.width())

    def _arrange(self, width: int) -> None:
        room = width - theme.px(2 * _MARGIN)
        _lay_out(self._door_grid, self._doors, min(3, max(2, room // theme.px(_DOOR_WIDTH))))
        _lay_out(self._group_grid, self._groups, 4 if room >= 4 * theme.px(_GROUP_WIDTH) else 2)
