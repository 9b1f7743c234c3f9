"""Keeps a copy of unsaved work, and offers it back after a crash or a kill.

Each window has its own copy, and holds a lock on it. A copy whose lock is free has lost its window.
"""

import os
import secrets
import time
from contextlib import suppress
from functools import partial
from pathlib import Path, PureWindowsPath

from PySide6.QtCore import QDateTime, QLocale, QLockFile, QObject, QTimer, Signal

from core.atomic_write import replacing
from core.files import project_file
from core.files.project_file import SUFFIX
from core.files.work import Work
from core.i18n import _
from core.paths import home
from core.problems import Problem
from gui.files.files import Files
from gui.state.lab import Lab
from gui.state.notices import Notice

_SOONEST_MS = 2000
# Copying may take one part in this many of the time, so large work is copied less often.
_PATIENCE = 50
_LATEST_MS = 60_000


def _lock(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    # Only the death of its process frees a lock, never its age.
    lock.setStaleLockTime(0)
    if lock.tryLock(0):
        return lock
    # Qt cannot tell whether a process on another computer lives. The file system can: it refuses this
    # removal while the lock is held.
    return lock if lock.removeStaleLockFile() and lock.tryLock(0) else None


def _note(copy: Path) -> Path:
    """Holds the path of the project that `copy` is of."""
    return copy.with_suffix(".path")


def _origin(copy: Path) -> Path | None:
    noted = _note(copy).read_bytes() if _note(copy).exists() else b""
    return Path(os.fsdecode(noted)) if noted else None


def _reachable(origin: Path | None) -> Path | None:
    """A path that was noted on another computer may mean nothing on this one."""
    return origin if origin and origin.is_absolute() and os.path.isdir(origin.parent) else None  # noqa: PTH112


def _remove(copy: Path) -> None:
    for each in (copy, _note(copy)):
        each.unlink(missing_ok=True)


class Recovery(QObject):
    offer_changed = Signal()

    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__(files)
        self._lab, self._document, self._files = lab, lab.document, files
        self._folder = home() / "recovery"
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._copy = self._folder / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = _lock(self._copy)
        self._offered: tuple[Path, QLockFile] | None = None
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_SOONEST_MS)
        self._timer.timeout.connect(self._write)
        lab.document.saved_changed.connect(self._follow)
        self._find()

    # This window's copy

    def _follow(self) -> None:
        if not self._document.modified:
            self._timer.stop()
            self._lab.saver.run(self, partial(_remove, self._copy), lambda _none: None, lambda _problem: None)
        elif not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        if not self._lab.saver.idle:
            # Copies must not queue up ahead of the user's own Save.
            self._timer.start()
            return
        work, path = self._document.work(), self._document.path

        def write() -> float:
            started = time.thread_time()
            self._save(work, path)
            return time.thread_time() - started

        def pace(seconds: float) -> None:
            self._warned = False
            self._timer.setInterval(min(_LATEST_MS, max(_SOONEST_MS, round(1000 * _PATIENCE * seconds))))

        self._lab.saver.run(self, write, pace, self._warn)

    def _warn(self, _problem: Problem) -> None:
        if not self._warned:
            self._warned = True
            headline = _("No recovery copy of your work can be kept.")
            cause = _("The folder {path} is full or cannot be written to. Save your work often.")
            self._lab.notices.report(Problem(headline, cause.format(path=self._folder)))

    def _save(self, work: Work, path: Path | None) -> None:
        with replacing(_note(self._copy)) as note:
            note.write(os.fsencode(path.resolve()) if path else b"")
        project_file.save(self._copy, work)

    def close(self, discard: bool) -> None:
        """Call once the threads have ended. Unsaved work is kept for the next launch unless discarded."""
        self._timer.stop()
        with suppress(OSError, Problem):
            if self._document.modified and not discard:
                self._save(self._document.work(), self._document.path)
            else:
                _remove(self._copy)
        for lock in (self._lock, self._offered[1] if self._offered else None):
            if lock:
                lock.unlock()

    # Copies that lost their window

    def _find(self) -> None:
        self._offered = None
        with suppress(OSError):
            for path in sorted(self._folder.glob(f"*{SUFFIX}"), key=lambda each: -each.stat().st_mtime):
                if path != self._copy and (lock := _lock(path)):
                    self._offered = path, lock
                    break
        self.offer_changed.emit()

    @property
    def offer(self) -> Notice | None:
        if not (self._offered and self._offered[0].exists()):
            return None
        moment = QDateTime.fromSecsSinceEpoch(int(self._offered[0].stat().st_mtime))
        origin, when = _origin(self._offered[0]), QLocale().toString(moment, QLocale.FormatType.ShortFormat)
        headline = _("Unsaved work on “{name}” from {time} was kept.")
        # A Windows path splits at either kind of slash, whichever system noted it.
        headline = headline.format(name=PureWindowsPath(origin).stem if origin else _("Untitled"), time=when)
        return Notice(
            "warning", headline, "", ((_("Bring it back"), self._restore), (_("Discard it"), self._confirm))
        )

    def _restore(self) -> None:
        if self._offered is None:
            return
        offered, copy = self._offered, self._offered[0]

        def take_over() -> None:
            """The old copy becomes this window's, so the work is never without one."""
            for old, new in ((copy, self._copy), (_note(copy), _note(self._copy))):
                if old.exists():
                    old.replace(new)

        def show(work: Work) -> None:
            if offered is self._offered:
                self._files.opening.show(work, _reachable(_origin(copy)))
                self._document.touch()
                self._lab.saver.run(self, take_over, lambda _none: self._release(), self._lab.notices.report)

        self._lab.loader.run(
            self,
            partial(project_file.load, copy),
            lambda work: self._files.saving.discarding(partial(show, work)),
            self._lab.notices.report,
        )

    def _confirm(self) -> None:
        if self._files.dialogs.ask(_("Discard the unsaved work for good?"), "", _("Discard it")) == 0:
            self.discard()

    def discard(self) -> None:
        if self._offered:
            with suppress(OSError):
                _remove(self._offered[0])
            self._release()

    def _release(self) -> None:
        if self._offered:
            self._offered[1].unlock()
        self._find()
