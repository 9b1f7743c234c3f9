"""A take: the frames of one recording, from the camera or from a video file."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject

from core.arrays import Array
from core.i18n import _
from core.problems import Problem, unreadable
from gui.threads.background import Background

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QVideoFrame

# Closer frames are too alike to teach anything more.
FRAMES_A_SECOND = 6
MOST_FRAMES = 120
MOST_MINUTES = 10
# A video file is read this many times as fast as it plays, if the decoder can keep up.
_READING_SPEED = 30


def require_multimedia() -> None:
    """It is imported only when first needed: it slows the launch, and its system libraries may be missing."""
    try:
        import gui.threads.feeds  # noqa: F401
    except ImportError as error:
        cause = _("A system library is missing ({detail}). Help ▸ Manual ▸ Installing lists what it takes.")
        headline = _("The camera and videos cannot be used on this computer yet.")
        raise Problem(headline, cause.format(detail=error)) from error


class Take:
    def __init__(self, seconds: float = 0) -> None:
        """If its length is known, a long one is thinned evenly."""
        self.frames: list[Array] = []
        self._spacing = max(1 / FRAMES_A_SECOND, seconds / MOST_FRAMES)
        self._start: float | None = None
        self._next = self._count = 0

    @property
    def is_full(self) -> bool:
        return self._count >= MOST_FRAMES

    def wants(self, seconds: float) -> bool:
        """Whether the frame at this time is the next to keep."""
        if self._start is None:
            self._start = seconds
        # Times are rounded in a file.
        turn = math.floor((seconds - self._start + 0.002) / self._spacing)
        if turn < self._next or self.is_full:
            return False
        self._next, self._count = turn + 1, self._count + 1
        return True


class VideoTake(QObject):
    """Reads a file from end to end, and then calls `then` with its frames, or `failed`."""

    def __init__(
        self,
        converter: Background,
        path: Path,
        shape: tuple[int, ...],
        then: Callable[[Array], object],
        failed: Callable[[Problem], object],
    ) -> None:
        from gui.threads.feeds import VideoFeed

        super().__init__(converter)
        self._converter, self._path, self._shape = converter, path, shape
        self._then, self._failed = then, failed
        self._take = Take()
        self._is_over = False
        self._feed = VideoFeed(self, path, repeats=False)
        self._feed.opened.connect(self._begin)
        self._feed.frame_arrived.connect(self._consider)
        self._feed.ended.connect(self._end)
        self._feed.failed.connect(self._fail)

    def start(self) -> None:
        self._feed.set_speed(_READING_SPEED)
        self._feed.start()

    def cancel(self) -> None:
        self._is_over = True
        self._feed.close()
        self.deleteLater()

    def _begin(self, seconds: float) -> None:
        self._take = Take(seconds)
        if seconds > 60 * MOST_MINUTES:
            cause = _("It is longer than {minutes} minutes. A few seconds are enough for a take.")
            self._fail(unreadable(self._path, cause.format(minutes=MOST_MINUTES)))

    def _consider(self, frame: "QVideoFrame") -> None:
        if self._take.wants(frame.startTime() / 1e6):
            self._converter.run(self, partial(self._sample_of, frame), self._take.frames.append, self._fail)
            if self._take.is_full:
                self._end()

    def _sample_of(self, frame: "QVideoFrame") -> Array:
        from core.data.images.jpeg import as_stored
        from core.data.images.pixels import fit_picture
        from gui.threads.feeds import picture_of

        return as_stored(fit_picture(picture_of(frame), self._shape))

    def _end(self) -> None:
        # The converter keeps its jobs in order, so this one ends after every frame's.
        self._converter.run(self, lambda: None, self._finish, self._fail)

    def _finish(self, _none: None) -> None:
        if not self._take.frames:
            self._feed.refuse()
        elif not self._is_over:
            self.cancel()
            self._then(np.array(self._take.frames))

    def _fail(self, problem: Problem) -> None:
        if not self._is_over:
            self.cancel()
            self._failed(problem)
