"""Opening a picture file, and the one resize that serves both training and prediction."""

from functools import cache
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from core.i18n import _, number
from core.problems import reading, unreadable

# Told apart by their contents, whatever the file is called. Pillow opens more, but for EPS it runs a program.
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "PPM", "AVIF", "HEIF")
# As decoded. A larger JPEG still opens, because it can be decoded at an eighth of its size.
MOST_PIXELS = 80_000_000


class NotAPicture(Exception):
    """Its text says why, in the user's language."""


@cache
def _register_formats() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener()
    Image.init()
    # Pillow's own limit looks at the stored size, and would refuse a 200-megapixel phone photo.
    Image.MAX_IMAGE_PIXELS = 4 * MOST_PIXELS


def open_picture(path: Path, at_least: int) -> Image.Image:
    """An upright 8-bit RGB or RGBA picture, shrunk while its shorter side stays `at_least` pixels long."""
    with reading(path), path.open("rb") as file:
        try:
            return decode_picture(file, at_least)
        except NotAPicture as error:
            raise unreadable(path, str(error)) from error


def decode_picture(file: IO[bytes], at_least: int) -> Image.Image:
    _register_formats()
    try:
        picture: Image.Image = Image.open(file, formats=FORMATS)
        picture.draft(None, (at_least, at_least))
        if picture.width * picture.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        ImageOps.exif_transpose(picture, in_place=True)
        picture = _eight_bit(picture)
    except UnidentifiedImageError as error:
        raise NotAPicture(_("It is not a picture, or not of a kind that LayerLab reads.")) from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        cause = _("It has more than {count} million pixels. Save a smaller copy.")
        raise NotAPicture(cause.format(count=number(MOST_PIXELS // 10**6))) from error
    except Exception as error:  # Each decoder has its own ways to fail on a damaged file.
        raise NotAPicture(_("The picture is damaged or cut short.")) from error
    factor = min(picture.size) // at_least
    return picture.reduce(factor) if factor > 1 else picture


def _eight_bit(picture: Image.Image) -> Image.Image:
    if picture.mode[0] in "IF":
        # Pillow's own conversion clips deep greys at 255, which leaves the picture white.
        values = np.nan_to_num(np.asarray(picture, np.float32))
        usual = 1 if picture.mode == "F" else 65535
        shades = values.clip(0) * (255 / max(usual, float(values.max())))
        picture = Image.fromarray(shades.round().astype(np.uint8))
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)


def fit_picture(image: Image.Image, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Lay it on white, and squeeze all of it into height × width × 1 (grey) or 3 (colour)."""
    height, width, channels = shape
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    fitted = image.convert("RGB" if channels == 3 else "L").resize((width, height), Image.Resampling.BILINEAR)
    return np.asarray(fitted).reshape(shape)
