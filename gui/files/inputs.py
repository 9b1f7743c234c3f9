"""What the user brings for “Try it”: a picture to read, or drawings for the collection."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from core.data.handwriting.strokes import Drawing, merge, read_strokes
from core.i18n import _, ngettext, number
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
        def add(read: list[Drawing]) -> None:
            project = self._document.project
            merged = merge(project.drawings, read)
            added = len(merged) - len(project.drawings)
            self._document.edit(replace(project, drawings=merged), _("Add drawings"))
            self._lab.page_wanted.emit("try" if input_kind(project).takes_strokes else "")
            text = ngettext(
                "{count} drawing was added to your collection.",
                "{count} drawings were added to your collection.",
                added,
            )
            self._lab.notices.tell(
                text.format(count=number(added)),
                _("Those without a label, or already in it, were left out.") if added < len(read) else "",
            )

        self._lab.loader.run(
            self,
            lambda: [each for path in paths for each in read_strokes(path)],
            add,
            self._lab.notices.report,
        )


def _pillow_image(image: QImage) -> object:
    from PIL import Image

    packed = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (packed.width(), packed.height()), bytes(packed.constBits()))
