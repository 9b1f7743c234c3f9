"""What went wrong, in words that a beginner can act on."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from core.i18n import _
from core.paths import log_file

Remedy = Literal["lower-rate", "use-cpu", "get-pretrained"]


class Problem(Exception):
    """A failure that we can explain. Its text is translated and shown as it is, never as markup."""

    def __init__(self, headline: str, cause: str, remedy: Remedy | None = None) -> None:
        super().__init__(f"{headline} {cause}")
        self.headline = headline
        self.cause = cause
        self.remedy = remedy


def unreadable(path: Path, cause: str) -> Problem:
    return Problem(_("“{name}” could not be opened.").format(name=path.name), cause)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the operating system's refusal to read `path` into a Problem."""
    try:
        yield
    except FileNotFoundError as error:
        raise unreadable(path, _("There is no file at {path}.").format(path=path)) from error
    except OSError as error:
        raise unreadable(path, error.strerror or str(error)) from error


def explained(error: BaseException) -> Problem:
    """Any failure as a Problem. One that we did not foresee leaves its traceback in the log."""
    if isinstance(error, Problem):
        return error
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    if isinstance(error, MemoryError):
        cause = _("Try a smaller network, smaller batches or less data.")
        return Problem(_("The computer ran out of memory."), cause)
    cause = _("Your work is safe. The details are in the log: {path}").format(path=log_file())
    return Problem(_("Something went wrong inside LayerLab."), cause)
