"""What the user brings for “Try it”: a picture to read, or drawings for the collection."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from core.data.handwriting.strokes import merge, read_strokes
from core.data.handwriting.writers import signed
from core.data.sources.source import Drawings
from core.i18n import _, ngettext, number
from core.problems import Problem
from core.samples.drawing_classes import drawn_classes, has_named_labels, on_drawn_classes, with_drawings
from core.samples.input_kinds import input_kind, picture_kind
from core.samples.input_kinds.photos import Photos
from core.samples.suffixes import PICTURE_SUFFIXES, STROKES_SUFFIXES
from gui.files.dialogs import Dialogs, kind
from gui.state.lab import Lab


class InputImporter(QObject):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._lab, self._document, self._dialogs = lab, lab.document, dialogs

    def choose_picture(self) -> None:
        if path := self._dialogs.file(_("Open a picture"), kind(_("Pictures"), PICTURE_SUFFIXES)):
            self.open_picture(path)

    def choose_strokes(self) -> None:
        if paths := self._dialogs.files(_("Add drawings"), kind(_("Strokes files"), STROKES_SUFFIXES)):
            self.add_strokes(paths)

    def paste_picture(self, image: QImage) -> None:
        self._show_picture(_pillow_image(image))

    def open_picture(self, path: Path) -> None:
        project = self._document.project
        self._lab.loader.run(
            self,
            partial(picture_kind(project).open, project, path),
            self._show_picture,
            self._lab.notices.report,
        )

    def _show_picture(self, image: object) -> None:
        if isinstance(input_kind(self._document.project), Photos):
            self._lab.page_wanted.emit("try")
            self._lab.picture_given.emit(image)
        else:
            self._lab.notices.tell(
                _("This network does not read pictures."), _("Choose a dataset of pictures first.")
            )

    def add_strokes(self, paths: list[Path]) -> None:
        self._lab.loader.run(
            self,
            lambda: [(path.stem, read_strokes(path)) for path in paths],
            self._add_drawings,
            self._lab.notices.report,
        )

    def _add_drawings(self, files: list[tuple[str, Drawings]]) -> None:
        """Digits join the collection of digits, unless the user is drawing classes."""
        project = self._document.project
        classes = drawn_classes(project)
        if any(has_named_labels(drawings) for _name, drawings in files):
            project = on_drawn_classes(project)
            classes = drawn_classes(project)
        merged = before = (classes or project).drawings
        for name, drawings in files:
            merged = merge(merged, signed(drawings, name, merged))
        try:
            project = with_drawings(project, merged) if classes else replace(project, drawings=merged)
        except Problem as problem:
            self._lab.notices.report(problem)
            return
        self._document.edit(project, _("Add drawings"))
        self._lab.page_wanted.emit("try" if classes or input_kind(project).reads_digits else "")
        added, read = len(merged) - len(before), sum(len(drawings) for _name, drawings in files)
        text = ngettext(
            "{count} drawing was added to your collection.",
            "{count} drawings were added to your collection.",
            added,
        )
        self._lab.notices.tell(
            text.format(count=number(added)),
            _("Those without a label, or already in it, were left out.") if added < read else "",
        )


def _pillow_image(image: QImage) -> object:
    from PIL import Image

    packed = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (packed.width(), packed.height()), bytes(packed.constBits()))
