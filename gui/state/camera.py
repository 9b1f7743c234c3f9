"""The live input, from a camera or a video file, and the take that is being recorded from it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from core.arrays import Array
from core.i18n import _
from core.problems import Problem
from gui.state.document import Document
from gui.state.notices import Notices
from gui.state.photo_edits import PhotoEdits
from gui.state.takes import Take, require_multimedia
from gui.threads.background import Background
from gui.widgets.painting import image_of

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QVideoFrame

    from gui.threads.feeds import FrameFeed


@dataclass(frozen=True, eq=False)
class LiveFrame:
    image: QImage
    # As a dataset would hold it.
    sample: Array


def _converted(frame: "QVideoFrame", shape: tuple[int, ...]) -> LiveFrame:
    from core.data.images.pixels import fit_picture
    from gui.threads.feeds import picture_of

    picture = picture_of(frame)
    return LiveFrame(image_of(np.asarray(picture)), fit_picture(picture, shape))


class LiveCamera(QObject):
    # It was turned on or off, or a take began or ended.
    changed = Signal()
    frame_changed = Signal()

    def __init__(self, document: Document, edits: PhotoEdits, notices: Notices) -> None:
        super().__init__(document)
        self._document, self._edits, self._notices = document, edits, notices
        self.converter = Background(self)
        self._feed: FrameFeed | None = None
        self._shape: tuple[int, ...] = ()
        # Only the newest frame waits for its turn, so a slow computer skips frames and never lags.
        self._waiting: QVideoFrame | None = None
        self._is_converting = False
        self.frame: LiveFrame | None = None
        self.is_video = False
        # The cameras that were there when it was last turned on, and the place of the one that was chosen.
        self.names: list[str] = []
        self._place: int | None = None
        self.take: Take | None = None
        self.recorded_class = ""
        # In “Try it”, over photos and frames alike.
        self.shows_heat = False
        document.changed.connect(self._follow_data)

    @property
    def is_on(self) -> bool:
        return self._feed is not None

    @property
    def name(self) -> str:
        return self._feed.name if self._feed else ""

    @property
    def status(self) -> str:
        if not self.is_on:
            return ""
        return self.name if self.is_video else _("The camera is on")

    def start(self, place: int | None = None) -> None:
        """Only a click may lead here."""

        def camera() -> "FrameFeed":
            from gui.threads.feeds import CameraFeed, camera_names

            self.names, self.is_video = camera_names(), False
            self._place = self._place if place is None else place
            return CameraFeed(self, self._place)

        self._open(camera)

    def play(self, path: Path) -> None:
        """A video file stands in for the camera, over and over."""

        def video() -> "FrameFeed":
            from gui.threads.feeds import VideoFeed

            self.is_video = True
            return VideoFeed(self, path, repeats=True)

        self._open(video)

    def _open(self, make: Callable[[], "FrameFeed"]) -> None:
        self.stop()
        self._notices.clear()
        try:
            require_multimedia()
        except Problem as problem:
            self._notices.report(problem)
            return
        feed = self._feed = make()
        self._shape = self._document.project.source.shape
        feed.frame_arrived.connect(self._receive)
        feed.failed.connect(self._fail)
        self.changed.emit()
        feed.start()

    def stop(self) -> None:
        if feed := self._feed:
            feed.close()
            self._feed = self._waiting = self.frame = None
            self.end_take()
            self.changed.emit()

    def close(self) -> None:
        self.stop()
        self.converter.close()

    def _fail(self, problem: Problem) -> None:
        self.stop()
        self._notices.report(problem)

    def _follow_data(self) -> None:
        if self._document.project.source.shape != self._shape:
            self.stop()

    # Frames

    def _receive(self, frame: "QVideoFrame") -> None:
        self._waiting = frame
        self._convert_next()

    def _convert_next(self) -> None:
        if self._waiting is not None and not self._is_converting:
            done = partial(self._show, self._feed)
            self.converter.run(self, partial(_converted, self._waiting, self._shape), done, done)
            self._waiting, self._is_converting = None, True

    def _show(self, feed: "FrameFeed | None", outcome: LiveFrame | Problem) -> None:
        self._is_converting = False
        self._convert_next()
        if feed is not self._feed:
            return
        if isinstance(outcome, Problem):
            self._fail(outcome)
        else:
            self.frame = outcome
            self._record()
            self.frame_changed.emit()

    # Recording

    def begin_take(self, name: str) -> None:
        self.end_take()
        if self.is_on:
            self.take, self.recorded_class = Take(), name
            self._record()
            self.changed.emit()

    def _record(self) -> None:
        from core.data.images.jpeg import as_stored

        if self.take and self.frame and self.take.wants(time.monotonic()):
            self.take.frames.append(as_stored(self.frame.sample))
            if self.take.is_full:
                self.end_take()

    def end_take(self) -> None:
        take, self.take = self.take, None
        if take:
            if take.frames:
                self._edits.add_take(self.recorded_class, np.array(take.frames))
            self.changed.emit()
