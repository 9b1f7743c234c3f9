"""Hands whatever is opened, dropped or pasted to the part of this folder that reads it."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal

from core.data.formats.names import TABLE_SUFFIXES, are_one_set
from core.files.keras.other_formats import is_other_model
from core.files.project_file import SUFFIX
from core.i18n import _
from core.samples.suffixes import (
    MODEL_SUFFIXES,
    PICTURE_SUFFIXES,
    STROKES_SUFFIXES,
    is_model_file,
    is_strokes_file,
    is_video_file,
)
from gui.files.dialogs import Dialogs, kind
from gui.files.exporter import Exporter
from gui.files.importer import Importer
from gui.files.inputs import InputImporter
from gui.files.models import ModelImporter
from gui.files.opening import Opening
from gui.files.photos import PhotoImporter
from gui.files.saving import Saving
from gui.files.unlabelled import UnlabelledOffer
from gui.state.lab import Lab
from gui.state.preferences import Preferences

# One line with fewer is more likely the address or the caption of a copied picture.
_WORDS_IN_A_PARAGRAPH = 30


class Files(QObject):
    # The path of a lesson file that was dropped or opened.
    lesson_given = Signal(object)

    def __init__(self, lab: Lab, dialogs: Dialogs, preferences: Preferences) -> None:
        super().__init__(dialogs.window)
        self._lab, self.dialogs = lab, dialogs
        self.saving = Saving(lab, dialogs, preferences)
        self.opening = Opening(lab, self.saving, preferences)
        self.models = ModelImporter(lab, dialogs, self.opening)
        self.inputs = InputImporter(lab, dialogs)
        self.photos = PhotoImporter(lab, dialogs)
        self.importer = Importer(lab, dialogs)
        self.exporter = Exporter(lab, dialogs)
        self._unlabelled = UnlabelledOffer(lab, self.importer, self.exporter)

    def choose_file(self) -> None:
        everything = kind(
            _("Projects, models and data"),
            (SUFFIX, *MODEL_SUFFIXES, *TABLE_SUFFIXES, ".zip", ".tm", *STROKES_SUFFIXES),
        )
        if path := self.dialogs.file(_("Open"), everything):
            self.open(path)

    def open(self, *paths: Path) -> None:
        """Whatever kind of file it is. Several at once must be strokes files, or the parts of one dataset."""
        path = paths[0]
        suffix = "" if path.is_dir() else path.suffix.lower()
        if all(map(is_strokes_file, paths)):
            self.inputs.add_strokes(list(paths))
        elif len(paths) > 1 and not are_one_set([each.name for each in paths]):
            self._lab.notices.tell(
                _("Drop one thing at a time."),
                _("For photos, drop the folder that holds a sub-folder for each class."),
            )
        elif suffix == SUFFIX:
            self.opening.open_project(path)
        elif suffix == ".toml":
            self.lesson_given.emit(path)
        elif is_model_file(path):
            self.models.open_model(path)
        elif suffix in PICTURE_SUFFIXES:
            self.inputs.open_picture(path)
        elif is_video_file(path):
            self.photos.open_video(path)
        elif is_other_model(path):
            self.models.open_model(path)
        else:
            self.importer.read(path)

    def take(self, given: QMimeData) -> None:
        """What was dropped or pasted. A spreadsheet offers its range as a picture too, so text goes first."""
        if paths := [Path(url.toLocalFile()) for url in given.urls() if url.isLocalFile()]:
            self.open(*paths)
        elif "\n" in given.text().strip() or given.text().count(" ") > _WORDS_IN_A_PARAGRAPH:
            self.importer.read_pasted(given.text())
        elif given.hasImage():
            self.inputs.paste_picture(given.imageData())
        else:
            self._lab.notices.tell(
                _("There is nothing to paste."),
                _("Copy a picture, a text or a range of a spreadsheet first."),
            )
