"""Opening a picture file, or saying why it cannot be opened."""

from pathlib import Path
from typing import IO

from PIL import Image, UnidentifiedImageError

from core.data.images.pixels import MOST_PIXELS, registered_formats, upright_picture
from core.i18n import _, number
from core.problems import reading, unreadable


class NotAPicture(Exception):
    """Its text says why, in the user's language."""


def has_picture_suffix(name: str) -> bool:
    formats = registered_formats()
    return Image.registered_extensions().get(Path(name).suffix.lower()) in formats


def open_picture(path: Path, at_least: int, white: float | None = None) -> Image.Image:
    """As `upright_picture` gives it."""
    with reading(path), path.open("rb") as file:
        try:
            return decode_picture(file, at_least, white)
        except NotAPicture as error:
            raise unreadable(path, str(error)) from error


def decode_picture(file: IO[bytes], at_least: int, white: float | None = None) -> Image.Image:
    try:
        return upright_picture(file, at_least, white)
    except UnidentifiedImageError as error:
        raise NotAPicture(_("It is not a picture, or not of a kind that LayerLab reads.")) from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        cause = _("It has more than {count} million pixels. Save a smaller copy.")
        raise NotAPicture(cause.format(count=number(MOST_PIXELS // 10**6))) from error
    except Exception as error:  # Each decoder has its own ways to fail on a damaged file.
        raise NotAPicture(_("The picture is damaged or cut short.")) from error
