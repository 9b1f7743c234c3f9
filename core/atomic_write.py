"""Writing a file so that a failure half-way leaves the earlier one whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from core.i18n import _
from core.problems import Problem


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is completely on disk."""
    target = path.resolve()
    draft = target.parent / f".layerlab-{secrets.token_hex(4)}.tmp"
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        cause = _("{reason}. Nothing was overwritten; try another folder.")
        headline = _("“{name}” could not be saved.").format(name=path.name)
        raise Problem(headline, cause.format(reason=error.strerror or error)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def require_writable(path: Path) -> None:
    """Refuse now a place that a long job could not save to at its end."""
    folder = path.resolve().parent
    if path.is_dir() or not os.access(folder, os.W_OK) or not folder.is_dir():
        headline = _("“{name}” could not be saved.").format(name=path.name)
        raise Problem(headline, _("It must be a file in a folder that exists and can be written to."))
