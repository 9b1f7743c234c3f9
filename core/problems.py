"""What went wrong, in words that a beginner can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from core.i18n import _

Remedy = Literal["lower-rate", "use-cpu"]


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
