"""Writing files so that a failure half-way leaves the earlier ones whole.

Each is written as a hidden draft beside its target, which it then replaces in one step.
"""

import os
import secrets
import shutil
import socket
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import psutil

from core.i18n import _
from core.problems import Problem

Contents = dict[Path, Callable[[BinaryIO], object]]

# A draft's name says which computer and which process is writing it.
_THIS_COMPUTER = f".layerlab-{zlib.crc32(socket.gethostname().encode()):08x}-"
_ABANDONED_SECONDS = 24 * 60 * 60
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is completely on disk."""
    with _draft(path) as draft:
        with _writing(draft) as file:
            yield file
        draft.replace(path.resolve())


def replace_all(contents: Contents) -> None:
    """Write files that belong together. If any of them fails, every one stays as it was."""
    with ExitStack() as cleanup, ExitStack() as undo:
        drafts: dict[Path, Path] = {}
        for path, write in contents.items():
            drafts[path] = cleanup.enter_context(_draft(path))
            with _writing(drafts[path]) as file:
                write(file)
        for path, draft in drafts.items():
            target = path.resolve()
            restore: Callable[[], object] = target.unlink
            with _saving(path):
                if target.exists():
                    # A copy, so that the target is still in its place if the process is killed here.
                    earlier = cleanup.enter_context(_draft(path))
                    shutil.copyfile(target, earlier)
                    restore = partial(earlier.replace, target)
                draft.replace(target)
            undo.callback(restore)
        undo.pop_all()


def require_writable(path: Path) -> None:
    """Refuse now a place that a long job could not save to at its end. Only trying it tells."""
    with _draft(path):
        pass


def _unsaved(path: Path, cause: str) -> Problem:
    return Problem(_("“{name}” could not be saved.").format(name=path.name), cause)


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _("{reason}. Nothing was overwritten; try another folder.")
        raise _unsaved(path, cause.format(reason=error.strerror or error)) from error


@contextmanager
def _writing(draft: Path) -> Iterator[BinaryIO]:
    with draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """An empty file beside `path`, with its permissions. It is deleted unless it is moved."""
    with _saving(path):
        _require_replaceable(path)
        target = path.resolve()
        _remove_abandoned_drafts(target.parent)
        draft = target.with_name(f"{_THIS_COMPUTER}{os.getpid()}-{secrets.token_hex(4)}.tmp")
        draft.touch(exist_ok=False)
        try:
            _copy_permissions(target, draft)
            yield draft
        finally:
            with suppress(OSError):
                draft.unlink()


def _require_replaceable(path: Path) -> None:
    if not path.resolve().parent.is_dir() or (path.exists() and not path.is_file()):
        raise _unsaved(path, _("It must be a file in a folder that exists and can be written to."))
    if not path.exists():
        return
    # Replacing a file asks only for the folder's permission, so the file's own must be looked at.
    if not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITABLE):
        raise _unsaved(path, _("The file is read-only, and was left as it is. Choose another name."))
    if sys.platform == "win32":
        try:
            # Windows refuses even this while another program has the file open.
            path.rename(path)
        except PermissionError as error:
            cause = _("It may be open in another program. Close it there, or choose another name.")
            raise _unsaved(path, cause) from error


def _copy_permissions(target: Path, draft: Path) -> None:
    # A new file has none to copy, and most USB sticks keep none.
    with suppress(OSError):
        earlier = target.stat()
        # The draft is ours to write, even where the target was writable only through its group.
        draft.chmod(stat.S_IMODE(earlier.st_mode) | stat.S_IWUSR)
        if sys.platform != "win32":
            os.chown(draft, -1, earlier.st_gid)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A process that was killed while saving could not delete its own."""
    for draft in folder.glob(".layerlab-*.tmp"):
        with suppress(OSError, ValueError, OverflowError):
            if _is_abandoned(draft):
                draft.unlink()


def _is_abandoned(draft: Path) -> bool:
    if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
        return True
    if not draft.name.startswith(_THIS_COMPUTER):
        return False
    process = int(draft.name.split("-")[2])
    return not psutil.pid_exists(process)
