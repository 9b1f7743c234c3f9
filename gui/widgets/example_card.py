"""One dataset on the start page: a click opens its first example, and a list holds the others."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame

from core.i18n import _, ngettext
from core.project.examples import Example
from gui.style import theme
from gui.widgets.basics import button, column, configured, describe, label, row
from gui.widgets.thumbnail import Thumbnail
from gui.widgets.tile import Tile

_LIST_WIDTH = 420


class ExampleCard(Tile):
    def __init__(self, examples: Sequence[Example], open_example: Callable[[str], object]) -> None:
        first, *variants = examples
        title = first.project.source.title
        about = label(_(first.project.source.description.about), "small", wrap=True)
        heading = row((label(title, "strong", wrap=True), 1), gap=4)
        words = column(None, heading, about, None, gap=0)
        contents = row(Thumbnail(first.project), (words, 1), gap=10, margin=6)
        super().__init__(f"example-{first.name}", contents, partial(open_example, first.name))
        self.setProperty("look", "entry")
        describe(self, title, _(first.about))
        self._open_example = open_example
        if variants:
            text = ngettext("{count} variant", "{count} variants", len(variants)).format(count=len(variants))
            more = button(f"+{len(variants)}", self._show_variants, "link", "down", f"variants-{first.name}")
            describe(more, f"{title}: {text}")
            heading.addWidget(more)
            self._list = configured(QFrame(self, Qt.WindowType.Popup), objectName="variants")
            self._list.setProperty("look", "popover")
            # A click on the link that closes the list must not open it again.
            self._list.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
            self._list.setLayout(column(*map(self._variant, variants), gap=4, margin=6))

    def _variant(self, example: Example) -> Tile:
        title, about = _(example.title), _(example.about)
        words = column(label(title, "strong", wrap=True), label(about, "small", wrap=True), gap=0, margin=8)
        tile = Tile(f"example-{example.name}", words, partial(self._choose, example.name))
        return configured(tile, accessibleName=title, accessibleDescription=about)

    def _choose(self, name: str) -> None:
        self._list.hide()
        self._open_example(name)

    def _show_variants(self) -> None:
        """Under the card, or as near to that as the window allows."""
        width, room = theme.px(_LIST_WIDTH), self.window().geometry()
        height = self._list.heightForWidth(width)
        corner = self.mapToGlobal(QPoint(0, self.height()))
        left = max(room.left(), min(corner.x(), room.right() - width))
        top = max(room.top(), min(corner.y(), room.bottom() - height))
        self._list.setGeometry(left, top, width, height)
        self._list.show()
