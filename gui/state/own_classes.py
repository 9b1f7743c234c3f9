"""Naming classes and drawing samples of them. The network learns again by itself after each change."""

from collections.abc import Callable
from itertools import count

from PySide6.QtCore import QObject

from core.data.handwriting.strokes import Drawing, Stroke, label_of
from core.data.sources.drawn_classes import DrawnClasses, symbol_picture
from core.i18n import _
from core.problems import Problem
from core.samples.drawing_classes import drawn_classes, with_classes
from gui.state.document import Document
from gui.state.notices import Notices
from gui.state.retraining import Retraining


class OwnClasses(QObject):
    def __init__(self, document: Document, retraining: Retraining, notices: Notices) -> None:
        super().__init__(document)
        self._document, self._retraining, self._notices = document, retraining, notices
        self._page = ""
        # The classes as they were when the pad was last on show.
        self._followed: DrawnClasses | None = None
        document.changed.connect(self._follow)

    @property
    def classes(self) -> DrawnClasses | None:
        return drawn_classes(self._document.project)

    def turn_to(self, page: str) -> None:
        self._page = page
        self._follow()

    def _follow(self) -> None:
        classes = self.classes
        if self._page == "try" and classes != self._followed:
            self._followed = classes
            if classes and not classes.shortfall:
                self._retraining.train_afresh_soon()

    def add_drawing(self, name: str, strokes: tuple[Stroke, ...]) -> bool:
        """Whether the strokes leave any ink, and so were taken."""
        drawing = Drawing(label=label_of(name), strokes=strokes)
        if not symbol_picture(drawing).any():
            return False
        self._edit(lambda classes: classes.adding((drawing,)), _("Add a drawing"))
        return True

    def remove_drawing(self, drawing: Drawing) -> None:
        self._edit(lambda classes: classes.without_drawing(drawing), _("Remove a drawing"))

    def add_class(self) -> None:
        def added(classes: DrawnClasses) -> DrawnClasses:
            names = (_("Class {number}").format(number=place) for place in count(len(classes.names) + 1))
            return classes.with_class(next(name for name in names if name not in classes.names))

        self._edit(added, _("Add a class"))

    def rename(self, old: str, typed: str) -> str:
        """Gives the name that it now has. No text leaves it as it was."""
        label = label_of(typed)
        if label is None or str(label) == old:
            return old
        new = str(label)
        is_merged = self.classes and new in self.classes.names
        self._edit(lambda classes: classes.renamed(old, new), _("Rename a class"))
        if is_merged:
            headline = _("“{old}” has joined the class “{new}”.").format(old=old, new=new)
            self._notices.tell(headline, _("Undo parts them again."))
        return new

    def delete_class(self, name: str) -> None:
        self._edit(lambda classes: classes.without_class(name), _("Delete a class"))

    def _edit(self, change: Callable[[DrawnClasses], DrawnClasses], name: str) -> None:
        if classes := self.classes:
            try:
                self._document.edit(with_classes(self._document.project, change(classes)), name)
            except Problem as problem:
                self._notices.report(problem)
