"""Under the pad: a card for each of the user's own classes, to name it and to add drawings to it."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu

from core.data.handwriting.strokes import LONGEST_NAME, Drawing
from core.data.sources.drawings import writer_keys
from core.data.sources.drawn_classes import DrawnClasses, symbol_picture
from core.i18n import _, ngettext, number
from gui.files.files import Files
from gui.state.lab import Lab
from gui.state.own_classes import OwnClasses
from gui.style import theme
from gui.widgets.basics import (
    Line,
    MenuButton,
    button,
    column,
    configured,
    describe,
    row,
    scrolling,
)
from gui.widgets.gallery import Gallery
from gui.widgets.pad import Pad
from gui.widgets.view import View

_LATEST_SHOWN = 5


class _ClassCard(QFrame):
    def __init__(self, own: OwnClasses, pad: Pad) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.setFixedWidth(theme.px(164))
        self._own, self._pad = own, pad
        self._name = ""
        self._drawings: list[Drawing] = []
        self.editor = configured(QLineEdit(), objectName="class-name", maxLength=LONGEST_NAME)
        describe(self.editor, _("Name of the class"))
        self.editor.editingFinished.connect(self._rename)
        remove, menu = MenuButton(_("Remove…"), "trash", "class-remove", "icon"), QMenu(self)
        self._remove_last = menu.addAction(
            _("Remove the last drawing"), lambda: own.remove_drawing(self._drawings[-1])
        )
        menu.addAction(_("Delete this class"), lambda: own.delete_class(self._name))
        remove.setMenu(menu)
        self._latest = Gallery(_("The latest drawings"), tile=26, choosable=False)
        self._latest.setFixedHeight(theme.px(30))
        self.add = button("", self._add, symbol="plus", name="class-add")
        self.setLayout(column(row((self.editor, 1), remove, gap=0), self._latest, self.add, gap=3, margin=5))

    def show_class(self, name: str, drawings: list[Drawing]) -> None:
        if name != self._name:
            self.editor.setText(name)
        if drawings != self._drawings:
            self._latest.show_pictures([symbol_picture(each) for each in reversed(drawings[-_LATEST_SHOWN:])])
        self._name, self._drawings = name, drawings
        self.add.setText(_("Add here ({count})").format(count=number(len(drawings))))
        describe(self.add, _("Add the drawing to “{name}”").format(name=name))
        self._remove_last.setEnabled(bool(drawings))

    def _add(self) -> None:
        # A button takes no focus from a click, so a name may still be in the middle of being typed.
        strokes, name = self._pad.strokes, self._rename()
        if self._own.add_drawing(name, strokes):
            self._pad.clear()

    def _rename(self) -> str:
        """Gives the name that the class now has."""
        typed = self.editor.text()
        self.editor.setText(self._name)
        return self._own.rename(self._name, typed)


class ClassCards(View):
    def __init__(self, lab: Lab, files: Files, pad: Pad) -> None:
        super().__init__()
        self._lab, self._own, self._pad = lab, lab.own_classes, pad
        self._cards: list[_ClassCard] = []
        self._row = row(None, gap=6)
        self._area = scrolling(column(self._row, None, gap=0))
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._status = Line(look="muted")
        self._status.setObjectName("classes-status")
        add = button(_("Add a class"), self._add_class, symbol="plus", name="add-class")
        more, menu = MenuButton(_("Collection"), "down", "classes-collection"), QMenu(self)
        menu.addAction(_("Add a strokes file…"), files.inputs.choose_strokes)
        self._save = menu.addAction(_("Save as a strokes file…"), files.exporter.export_drawings)
        more.setMenu(menu)
        self.setLayout(column((self._area, 1), row((self._status, 1), add, more), gap=4))
        self.follow(self._redraw, lab.document.changed)
        self.follow(self._offer_adding, lab.document.changed, pad.settled)

    def _redraw(self) -> None:
        classes = self._own.classes
        if classes is None:
            return
        while len(self._cards) > len(classes.names):
            spare = self._cards.pop()
            spare.editor.blockSignals(True)
            spare.hide()
            spare.deleteLater()
        while len(self._cards) < len(classes.names):
            self._cards.append(_ClassCard(self._own, self._pad))
            self._row.insertWidget(len(self._cards) - 1, self._cards[-1])
            self._cards[-1].show()
        drawings: dict[str, list[Drawing]] = {name: [] for name in classes.names}
        for drawing in classes.drawings:
            drawings[drawing.class_name].append(drawing)
        for card, name in zip(self._cards, classes.names, strict=True):
            card.show_class(name, drawings[name])
        bar = self._area.horizontalScrollBar()
        self._area.setMinimumHeight(self._cards[0].sizeHint().height() + bar.sizeHint().height())
        self._status.setText(_status(classes))
        self._save.setEnabled(bool(classes.drawings))

    def _offer_adding(self) -> None:
        for card in self._cards:
            card.add.setEnabled(bool(self._pad.strokes))

    def _add_class(self) -> None:
        self._own.add_class()
        editor = self._cards[-1].editor
        editor.setFocus()
        editor.selectAll()
        # The new card has its place only once the layout has settled.
        QTimer.singleShot(30, editor, lambda: self._area.ensureWidgetVisible(editor))


def _status(classes: DrawnClasses) -> str:
    if not classes.drawings:
        return _("Name the classes, then draw about five of each.")
    if classes.shortfall:
        return classes.shortfall
    writers = len(set(writer_keys(classes.drawings).tolist()))
    text = ngettext(
        "{drawings} drawings by {count} writer. For the score, see Results.",
        "{drawings} drawings by {count} writers. For the score, see Results.",
        writers,
    )
    return text.format(drawings=number(len(classes.drawings)), count=number(writers))
