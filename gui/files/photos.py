"""Bringing photos, folders and videos into the classes that a project has, and a video in as live input."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject

from core.arrays import Array
from core.data.images.image_set import ImageSet, Skipped
from core.i18n import _, ngettext, number
from core.problems import Problem
from core.samples.collecting import read_photos
from core.samples.suffixes import PICTURE_SUFFIXES, VIDEO_SUFFIXES, is_video_file
from gui.files.dialogs import Dialogs, kind
from gui.state.lab import Lab
from gui.state.notices import Notice
from gui.state.takes import VideoTake, require_multimedia
from gui.widgets.kind_views import views_of

T = TypeVar("T")


class PhotoImporter(QObject):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._lab, self._document, self._dialogs = lab, lab.document, dialogs

    @property
    def _takes_photos(self) -> bool:
        """Ask after a dialog too, since other data can arrive while it is open."""
        return views_of(self._document.project.source).try_page == "photo"

    def choose_live_video(self) -> None:
        path = self._dialogs.file(_("Open a video"), kind(_("Videos"), VIDEO_SUFFIXES))
        if path and self._takes_photos:
            self._lab.camera.play(path)

    def open_video(self, path: Path) -> None:
        """One that was dropped on the window, and not on a class."""
        if self._takes_photos and self._document.project.source.classes:
            self._lab.page_wanted.emit("try")
            self._lab.camera.play(path)
        else:
            self._lab.notices.tell(
                _("This network does not read videos."),
                _("Choose “Teach it with the camera” among the examples."),
            )

    def choose_files(self, name: str) -> None:
        kinds = kind(_("Photos and videos"), (*PICTURE_SUFFIXES, *VIDEO_SUFFIXES))
        if (paths := self._dialogs.files(_("Add photos"), kinds)) and self._takes_photos:
            self.add(name, paths)

    def choose_folder(self, name: str) -> None:
        path = self._dialogs.folder(_("Choose a folder of photos of this class"))
        if path and self._takes_photos:
            self.add(name, [path])

    def choose_classes(self) -> None:
        path = self._dialogs.folder(_("Choose the folder that holds a sub-folder for each class"))
        if path and self._takes_photos:
            self.add_classes(path)

    def add(self, name: str, paths: Sequence[Path]) -> None:
        """To the class called `name`. Each video is a take."""
        videos = [path for path in paths if is_video_file(path)]
        photos = [path for path in paths if not is_video_file(path)]

        def keep(found: tuple[Array, list[Skipped]]) -> None:
            pixels, skipped = found
            if not len(pixels):
                self._lab.notices.report(Problem(_("No photos were found there."), _skipped_text(skipped)))
            elif self._lab.photos.add_photos(name, pixels):
                self._tell_added(len(pixels), skipped)
            self._add_videos(name, videos)

        if photos:
            source = self._document.project.source
            self._read(photos[0], partial(read_photos, photos, source.shape, source.white), keep)
        else:
            self._add_videos(name, videos)

    def add_classes(self, folder: Path) -> None:
        from core.data.images.folder_reader import read_image_set

        def keep(images: ImageSet) -> None:
            if self._lab.photos.add_images(images):
                self._tell_added(len(images.labels), images.skipped, images.notes)

        source = self._document.project.source
        side, _width, channels = source.shape
        self._read(folder, partial(read_image_set, folder, side, channels == 3, white=source.white), keep)

    def _read(
        self, path: Path, read: Callable[[Callable[[int, int], None]], T], then: Callable[[T], object]
    ) -> None:
        cancelled, opened = threading.Event(), self._document.opened

        def progress(_done: int, _total: int) -> None:
            if cancelled.is_set() or self._lab.closing:
                raise Problem(_("Loading was cancelled."), "")

        def keep(found: T) -> None:
            if opened == self._document.opened and not cancelled.is_set():
                then(found)

        self._tell_reading(path, cancelled.set)
        self._lab.loader.run(self, partial(read, progress), keep, self._lab.notices.report)

    def _add_videos(self, name: str, paths: Sequence[Path]) -> None:
        """One after another. The first that cannot be read ends it, so that its message stays."""
        if not paths:
            return
        try:
            require_multimedia()
        except Problem as problem:
            self._lab.notices.report(problem)
            return
        shape, opened = self._document.project.source.shape, self._document.opened

        def keep(frames: Array) -> None:
            if opened == self._document.opened:
                self._lab.photos.add_take(name, frames)
                self._add_videos(name, paths[1:])

        take = VideoTake(self._lab.camera.converter, paths[0], shape, keep, self._lab.notices.report)
        self._tell_reading(paths[0], take.cancel)
        take.start()

    def _tell_reading(self, path: Path, cancel: Callable[[], None]) -> None:
        def give_up() -> None:
            cancel()
            self._lab.notices.clear()

        headline = _("Reading “{name}”…").format(name=path.name)
        self._lab.notices.show(Notice("info", headline, "", ((_("Cancel"), give_up),)))

    def _tell_added(self, count: int, skipped: Sequence[Skipped], notes: Sequence[str] = ()) -> None:
        headline = ngettext("{count} photo was added.", "{count} photos were added.", count)
        self._lab.notices.tell(
            headline.format(count=number(count)), " ".join([*notes, _skipped_text(skipped)]).strip()
        )


def _skipped_text(skipped: Sequence[Skipped]) -> str:
    if not skipped:
        return ""
    text = ngettext("{count} file was skipped.", "{count} files were skipped.", len(skipped))
    return f"{text.format(count=number(len(skipped)))} {skipped[0].path}: {skipped[0].reason}"
