"""Bringing pictures with more than 8 bits a channel down to 8."""

import re
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image, ImageFile

from core.arrays import Array

# Cameras, scanners and microscopes store these depths in 16-bit files without scaling them.
_DEPTHS = (8, 10, 12, 14, 16)
_TOP = 2**16 - 1
_DEEP_COLOUR = re.compile(r"((?:RGB[AX]?|[RGBA]);16)([BLN])")


def load_eight_bit(picture: ImageFile.ImageFile, file: IO[bytes], white: float | None) -> Image.Image:
    """Decode `picture`, just opened from `file`, as RGB or RGBA.

    `white` is the value that becomes 255 in a deep picture, and 0 is the top of the file's own range.
    With None it is guessed from this picture alone, and the guess is left in `info["white"]`.
    """
    tags: Any = getattr(picture, "tag_v2", {})
    if tags.get(ExifTags.Base.BitsPerSample, (8,))[0] == 16:
        picture.tile = [_deep_plane(tile, "B" if tags.prefix == b"MM" else "L") for tile in picture.tile]
    low_byte_tiles = _low_byte_tiles(picture)
    picture.load()
    picture.info.pop("white", None)
    loaded: Image.Image = picture
    if picture.mode[0] in "IF":
        # Pillow's own conversion clips deep greys at 255, which leaves the picture white.
        values = np.asarray(picture)
        if tags and picture.mode == "I" and tags.get(ExifTags.Base.SampleFormat, (1,))[0] == 1:
            values = values.view(np.uint32)  # Pillow takes all 32-bit whole numbers as signed.
        values = np.nan_to_num(values.astype(np.float32), posinf=0).clip(0)
        if white is None and picture.mode != "F":
            white = _white(values)
        white = white or max(1 if picture.mode == "F" else _TOP, float(values.max()))
        shades = _shades(values, white)
        # In some TIFFs 0 is white. Pillow heeds that only up to 8 bits.
        is_negative = tags.get(ExifTags.Base.PhotometricInterpretation) == 0
        loaded = Image.fromarray(255 - shades if is_negative else shades)
        loaded.info["white"] = white
    elif low_byte_tiles:
        channels = np.array(picture)
        high = channels[..., :3] * np.uint16(256)
        if 0 < (_white(high + 255) if white is None else white) < _TOP:
            again = Image.open(file, formats=[str(picture.format)])
            again.tile = low_byte_tiles
            values = high + np.asarray(again)[..., :3]
            white = white or _white(values)
            channels[..., :3] = _shades(values, white)
            loaded = Image.fromarray(channels)
        loaded.info["white"] = white or _TOP
    mode = "RGBA" if loaded.has_transparency_data else "RGB"
    return loaded if loaded.mode == mode else loaded.convert(mode)


def _deep_plane(tile: ImageFile._Tile, byte_order: str) -> ImageFile._Tile:
    """Where a 16-bit TIFF stores each colour apart, Pillow would read every byte as a pixel."""
    if isinstance(tile.args, tuple) and tile.args[0] in ("R", "G", "B", "A"):
        return tile._replace(args=(f"{tile.args[0]};16{byte_order}", *tile.args[1:]))
    return tile


def _low_byte_tiles(picture: ImageFile.ImageFile) -> list[ImageFile._Tile]:
    """Pillow keeps the high byte of 16-bit colour. Told the opposite byte order, it keeps the low one."""
    tiles = []
    for tile in picture.tile:
        layout, *rest = tile.args if isinstance(tile.args, tuple) and tile.args else (tile.args,)
        if not (match := _DEEP_COLOUR.fullmatch(str(layout))):
            return []
        swapped = match[1] + ("L" if match[2] == "B" else "B")
        tiles.append(tile._replace(args=(swapped, *rest) if rest else swapped))
    return tiles


def _white(values: Array) -> float:
    """The top of the smallest depth that holds the picture, apart from a few stuck pixels."""
    lit = values[values > 0]
    brightest = float(np.quantile(lit, 0.999, method="lower")) if lit.size else 0
    return next((2**depth - 1 for depth in _DEPTHS if brightest < 2**depth), brightest)


def _shades(values: Array, white: float) -> Array:
    shades: Array = (values * np.float32(255 / white)).clip(max=255).round().astype(np.uint8)
    return shades
