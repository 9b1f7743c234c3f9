"""From a picture file to pixels, with the one resize that serves both training and prediction."""

from contextlib import suppress
from functools import cache
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from core.data.images.bit_depth import load_eight_bit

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


@cache
def registered_formats() -> list[str]:
    # An exported model has this file too, and does without HEIF photos where the library is missing.
    with suppress(ModuleNotFoundError):
        import pillow_heif

        pillow_heif.register_heif_opener()
    Image.init()
    # Pillow's own limit looks at the stored size, and would refuse a 200-megapixel phone photo.
    Image.MAX_IMAGE_PIXELS = 4 * MOST_PIXELS
    return [name for name in FORMATS if name in Image.OPEN]


def upright_picture(file: IO[bytes], at_least: int, white: float | None = None) -> Image.Image:
    """An upright 8-bit RGB or RGBA picture, shrunk while its shorter side stays `at_least` pixels long.

    `white` is as in `load_eight_bit`.
    """
    opened = Image.open(file, formats=registered_formats())
    opened.draft(None, (at_least, at_least))
    if opened.width * opened.height > MOST_PIXELS:
        raise Image.DecompressionBombError(f"The picture has more than {MOST_PIXELS:,} pixels.")
    picture = load_eight_bit(opened, file, white)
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


def light_on_black(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A picture whose rim is light is inverted."""
    rim = np.concatenate([pixels[[0, -1]].ravel(), pixels[:, [0, -1]].ravel()])
    return 255 - pixels if np.median(rim) > 127 else pixels
