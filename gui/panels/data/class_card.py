"""One class of photos: its name, its photos, and the ways to add and delete them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu

from core.data.images.collection import PhotoClass
from core.i18n import _, ngettext, number
from gui.files.files import Files
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, MenuButton, button, column, configured, describe, icon_button, label, row
from gui.widgets.form import commit_typing
from gui.widgets.name_box import NameBox
from gui.widgets.painting import marker_icon
from gui.widgets.photo_strip import PhotoStrip


def _count_text(shown: PhotoClass) -> str:
    takes = len(shown.takes)
    parts = [ngettext("{count} photo", "{count} photos", shown.size).format(count=number(shown.size))]
    if takes:
        parts.append(ngettext("{count} take", "{count} takes", takes).format(count=number(takes)))
    return " · ".join(parts)


class PhotoClassCard(QFrame):
    def __init__(self, lab: Lab, files: Files, place: int) -> None:
        super().__init__()
        configured(self, objectName=f"class-{place}", acceptDrops=True)
        self.setProperty("look", "layer")
        self._lab, self._files, self._place = lab, files, place
        self._shown = PhotoClass(name="")
        self.name = configured(NameBox(_("Name of the class")), objectName="class-name")
        self.name.renamed.connect(partial(lab.photos.rename, place))
        self._record = button(_("Hold to record"), symbol="record", name="class-record")
        self._record.pressed.connect(self._begin_take)
        self._record.released.connect(lab.camera.end_take)
        add = MenuButton(_("Add photos"), "plus", "class-add", "icon")
        menu = QMenu(add)
        menu.aboutToShow.connect(commit_typing)
        menu.addAction(_("Photos or videos…"), lambda: files.photos.choose_files(self._shown.name))
        menu.addAction(_("A folder of photos…"), lambda: files.photos.choose_folder(self._shown.name))
        add.setMenu(menu)
        delete = icon_button("trash", _("Delete this class"), self._delete_class, "class-delete")
        marker = QLabel(pixmap=marker_icon(place).pixmap(theme.px(16)))
        self._strip, self._count = PhotoStrip(), configured(Line(look="small"), objectName="class-count")
        self._count.setMinimumHeight(theme.px(24))
        self._strip.delete_wanted.connect(self._delete_photos)
        self._strip.selectionModel().selectionChanged.connect(self._follow_choice)
        self._delete = button(_("Delete photos"), self._delete_photos, "link", name="photos-delete")
        self._delete_take = button(_("Delete the take"), self._delete_takes, "link", name="take-delete")
        self._hint = label(_("Record it, or drop photos or a video here."), "muted", wrap=True)
        heading = row(marker, (self.name, 1), self._record, row(add, delete, gap=0), gap=6)
        under = row((self._count, 1), self._delete, self._delete_take, gap=4)
        self.setLayout(column(heading, self._strip, self._hint, under, gap=4, margin=8))
        lab.camera.changed.connect(self._follow_camera)
        self._follow_camera()

    def show_class(self, shown: PhotoClass) -> None:
        if shown is self._shown:
            return
        if shown.batches != self._shown.batches:
            self._strip.show_class(shown)
        self._shown = shown
        self.name.show_name(shown.name)
        self._count.setText(_count_text(shown))
        self._count.setVisible(shown.size > 0)
        self._strip.setVisible(shown.size > 0)
        self._hint.setVisible(not shown.size)
        self._follow_choice()

    def _follow_camera(self) -> None:
        is_on = self._lab.camera.is_on
        self._record.setEnabled(is_on)
        help = _("Turn and move the thing while you hold this.") if is_on else _("Start the camera first.")
        describe(self._record, _("Hold to record"), help)

    def _begin_take(self) -> None:
        commit_typing()
        self._lab.camera.begin_take(self._shown.name)

    def _follow_choice(self) -> None:
        chosen = self._strip.chosen
        text = ngettext("Delete {count} photo", "Delete {count} photos", len(chosen))
        self._delete.setText(text.format(count=number(len(chosen))))
        self._delete.setVisible(bool(chosen))
        self._delete_take.setVisible(bool(self._strip.chosen_takes))
        if len(chosen) == 1:
            batch, place = self._shown.places[chosen[0]]
            self._lab.focus.choose(batch.pixels[place], self._place)

    def _delete_photos(self) -> None:
        if self._strip.chosen:
            self._lab.photos.delete_photos(self._place, self._strip.chosen)

    def _delete_takes(self) -> None:
        self._lab.photos.delete_photos(self._place, self._strip.chosen_takes)

    def _delete_class(self) -> None:
        commit_typing()
        self._lab.photos.delete_class(self._place)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Always a copy, or a file manager might delete what it thinks was moved.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        commit_typing()
        QTimer.singleShot(0, self, partial(self._files.photos.add, self._shown.name, paths))
