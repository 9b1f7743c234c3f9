"""Keeps a copy of unsaved work, and offers it back after a crash or a kill.

Each window has its own copy, and holds a lock on it. A copy whose lock is free has lost its window.
"""

import dataclasses
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PureWindowsPath

from PySide6.QtCore import QDateTime, QLocale, QLockFile, QObject, QTimer, Signal

from core.atomic_write import replacing
from core.files import project_file
from core.files.project_file import SUFFIX
from core.files.stamps import NO_FILE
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
    """Holds the path of the project that `copy` is of, a zero byte, and the stamp that this file had."""
    return copy.with_suffix(".path")


def _origin(copy: Path) -> tuple[Path | None, str]:
    noted = _note(copy).read_bytes() if _note(copy).exists() else b""
    path, _zero, stamp = os.fsdecode(noted).partition("\0")
    return Path(path) if path else None, stamp


def _save(copy: Path, work: Work, origin: Path | None, stamp: str) -> None:
    # In this order, a kill between the two cannot leave older work under a newer stamp.
    project_file.save(copy, work)
    with replacing(_note(copy)) as note:
        note.write(os.fsencode(f"{origin or ''}\0{stamp}"))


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
        self._is_failing = False
        self._timer = QTimer(self, singleShot=True, interval=_SOONEST_MS)
        self._timer.timeout.connect(self._write)
        lab.document.saved_changed.connect(self._follow)
        self._find()

    # This window's copy

    def _follow(self) -> None:
        if not self._document.modified:
            self._timer.stop()
            self._set_failing(False)
            self._lab.copier.run(
                self, partial(_remove, self._copy), lambda _none: None, lambda _problem: None
            )
        elif not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        if not self._lab.copier.idle:
            self._timer.start()
            return
        save = self._prepared_save()

        def write() -> float:
            started = time.thread_time()
            save()
            return time.thread_time() - started

        def pace(seconds: float) -> None:
            self._set_failing(False)
            self._timer.setInterval(min(_LATEST_MS, max(_SOONEST_MS, round(1000 * _PATIENCE * seconds))))

        self._lab.copier.run(self, write, pace, lambda _problem: self._set_failing(self._document.modified))

    def _prepared_save(self) -> Callable[[], None]:
        """It saves the work as it is now, and any thread may call it."""
        document = self._document
        origin = document.path.resolve() if document.path else None
        stamp = document.stamps.get(origin, NO_FILE) if origin else NO_FILE
        return partial(_save, self._copy, document.work(), origin, stamp)

    def _set_failing(self, is_failing: bool) -> None:
        if is_failing != self._is_failing:
            self._is_failing = is_failing
            self.offer_changed.emit()

    def close(self, discard: bool) -> None:
        """Call once the threads have ended. Unsaved work is kept for the next launch unless discarded."""
        self._timer.stop()
        with suppress(OSError, Problem):
            if self._document.modified and not discard:
                self._prepared_save()()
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
        """The work that can be brought back or, for as long as it lasts, that no copy can be kept."""
        if self._is_failing:
            headline = _("No recovery copy of your work can be kept.")
            cause = _("The folder {path} is full or cannot be written to. Save your work often.")
            actions = ((_("Save"), self._files.saving.save),)
            return Notice("bad", headline, cause.format(path=self._folder), actions)
        if not (self._offered and self._offered[0].exists()):
            return None
        moment = QDateTime.fromSecsSinceEpoch(int(self._offered[0].stat().st_mtime))
        origin, _stamp = _origin(self._offered[0])
        when = QLocale().toString(moment, QLocale.FormatType.ShortFormat)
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
                origin, stamp = _origin(copy)
                self._files.opening.show(dataclasses.replace(work, stamp=stamp), _reachable(origin))
                self._document.touch()
                self._lab.copier.run(self, take_over, lambda _none: self._release(), self._lab.notices.report)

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
