"""Opening a picture file, and the one resize that serves both training and prediction."""

from functools import cache
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from core.data.images.bit_depth import load_eight_bit
from core.i18n import _, number
from core.problems import reading, unreadable

# Told apart by their contents, whatever the file is called. Pillow opens more, but for EPS it runs a program.
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "PPM", "AVIF", "HEIF")
# As decoded. A larger JPEG still opens, because it can be decoded at an eighth of its size.
MOST_PIXELS = 80_000_000
# For each EXIF orientation, what makes the picture upright.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class NotAPicture(Exception):
    """Its text says why, in the user's language."""


@cache
def _register_formats() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener()
    Image.init()
    # Pillow's own limit looks at the stored size, and would refuse a 200-megapixel phone photo.
    Image.MAX_IMAGE_PIXELS = 4 * MOST_PIXELS


def has_picture_suffix(name: str) -> bool:
    _register_formats()
    return Image.registered_extensions().get(Path(name).suffix.lower()) in FORMATS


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
        opened = Image.open(file, formats=FORMATS)
        opened.draft(None, (at_least, at_least))
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        picture = load_eight_bit(opened, file)
    except UnidentifiedImageError as error:
        raise NotAPicture(_("It is not a picture, or not of a kind that LayerLab reads.")) from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        cause = _("It has more than {count} million pixels. Save a smaller copy.")
        raise NotAPicture(cause.format(count=number(MOST_PIXELS // 10**6))) from error
    except Exception as error:  # Each decoder has its own ways to fail on a damaged file.
        raise NotAPicture(_("The picture is damaged or cut short.")) from error
    if (turn := _upright_turn(opened)) is not None:
        picture = picture.transpose(turn)
    factor = min(picture.size) // at_least
    return picture.reduce(factor) if factor > 1 else picture


def _upright_turn(picture: Image.Image) -> Image.Transpose | None:
    """Reads the one tag. Pillow's `exif_transpose` writes all the others back, and fails on an odd one."""
    try:
        return _TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # The picture itself is whole, whatever is wrong with the notes about it.
        return None


def fit_picture(image: Image.Image, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Lay it on white, and squeeze all of it into height × width × 1 (grey) or 3 (colour)."""
    height, width, channels = shape
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    fitted = image.convert("RGB" if channels == 3 else "L").resize((width, height), Image.Resampling.BILINEAR)
    return np.asarray(fitted).reshape(shape)
