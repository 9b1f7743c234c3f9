"""The start page: three doors, the lessons, and a gallery of examples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSizePolicy, QWidget

from core.i18n import _
from core.project.examples import DEFAULT, Example, examples
from gui.files.files import Files
from gui.state.lab import Lab
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import Line, button, column, configured, describe, label, row, scrolling
from gui.widgets.kind_views import KIND_VIEWS, views_of
from gui.widgets.thumbnail import Thumbnail

_TILE_WIDTH = 190


class _Tile(QPushButton):
    """A button that holds other widgets."""

    def __init__(self, name: str, title: str, about: str, clicked: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setProperty("look", "tile")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        describe(self, title, about)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        layout = self.layout()
        return layout.minimumSize() if layout else QSize()


class StartPage(QWidget):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        configured(self, objectName="start")
        self._files = files
        self._groups: list[tuple[QGridLayout, list[_Tile]]] = []
        self._across = 0
        logo = QLabel(pixmap=icon("app").pixmap(theme.px(52)))
        words = column(
            label("LayerLab", "hero"), Line(_("Build a neural network and watch it learn."), "muted"), gap=0
        )
        self.back = button(_("Back to my work"), lambda: lab.page_wanted.emit(""), symbol="left", name="back")
        opener = button(_("Open…"), files.choose_file, symbol="open")
        lessons = button(_("Lessons"), lambda: lab.page_wanted.emit("lessons"), "primary", "book", "lessons")
        page = column(
            row(logo, (words, 1), self.back, opener, lessons, gap=12), self._doors(), gap=16, margin=28
        )
        for heading in dict.fromkeys(views.heading for views in KIND_VIEWS.values()):
            own = [each for each in examples() if views_of(each.project.source).heading == heading]
            own.sort(key=lambda each: each.name != DEFAULT)
            grid = QGridLayout()
            grid.setSpacing(theme.px(12))
            self._groups.append((grid, [self._example(each) for each in own]))
            page.addLayout(column(label(_(heading), "title"), grid))
        page.addStretch(1)
        self.setLayout(column(scrolling(page)))
        self._arrange(6)

    def _doors(self) -> QWidget:
        files, doors = self._files, row(gap=12)
        for name, symbol, title, about, clicked in (
            (
                "door-draw",
                "pen",
                _("Draw a digit"),
                _("A trained network reads your handwriting."),
                files.opening.draw_a_digit,
            ),
            (
                "door-points",
                "points",
                _("Separate points"),
                _("Watch a boundary bend round two classes."),
                partial(files.opening.open_example, "spiral"),
            ),
            (
                "door-data",
                "table",
                _("Use my own data"),
                _("Drop a spreadsheet or a folder of photos here."),
                lambda: files.importer.menu(self).popup(self.cursor().pos()),
            ),
        ):
            door, picture = _Tile(name, title, about, clicked), QLabel()
            picture.setPixmap(icon(symbol, theme.now.accent).pixmap(theme.px(44)))
            words = column(
                None, label(title, "door", wrap=True), label(about, "muted", wrap=True), None, gap=2
            )
            door.setLayout(row(picture, (words, 1), gap=16, margin=14))
            door.setFixedHeight(theme.px(116))
            doors.addWidget(door, 1)
        holder = QWidget()
        holder.setLayout(doors)
        return holder

    def _example(self, example: Example) -> _Tile:
        title = _(example.title)
        tile = _Tile(
            f"example-{example.name}",
            title,
            _(example.about),
            partial(self._files.opening.open_example, example.name),
        )
        tile.setLayout(
            column(
                Thumbnail(example.project),
                column(Line(title, "strong"), Line(example.name, "small"), gap=0),
                margin=10,
            )
        )
        return tile

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(max(2, (self.width() - theme.px(60)) // theme.px(_TILE_WIDTH + 12)))

    def _arrange(self, across: int) -> None:
        if across == self._across:
            return
        for grid, tiles in self._groups:
            for place in range(max(across, self._across)):
                grid.setColumnStretch(place, int(place < across))
            for index, tile in enumerate(tiles):
                grid.removeWidget(tile)
                grid.addWidget(tile, *divmod(index, across))
        self._across = across
