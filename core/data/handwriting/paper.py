"""Telling ink from paper: whatever the light, the colours and the lines printed on the page."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from core.arrays import Array
from core.data.handwriting.morphology import close, dilate

WORKING_SIDE = 640
# Up to this side a picture is a digit already cut out, with no room for shadows or printed lines.
THUMBNAIL = 64
# Half the widths of line that are looked for, as shares of the picture.
_REACHES = (1 / 96, 1 / 48, 1 / 24, 1 / 12, 1 / 7)
_MANY_LINES = 4
# A picture with a shorter side is cut from a page, and its digits would pass for ruling.
_SMALLEST_PAGE = 128
_SLOPES = np.linspace(-0.36, 0.36, 73)


def brightness(image: Image.Image) -> Array:
    """The picture from 0 to 1, no larger than the working size, with the ink darker than the paper."""
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA")
    shrink = min(1, WORKING_SIDE / max(image.size))
    size = max(1, round(image.width * shrink)), max(1, round(image.height * shrink))
    pixels = np.asarray(image.resize(size, Image.Resampling.BOX), np.float32) / 255
    grey: Array = (pixels[..., 0] + pixels[..., 1] + pixels[..., 2]) / 3
    if image.mode == "RGBA" and pixels[..., 3].any():
        alpha = pixels[..., 3]
        backdrop = float(np.average(grey, weights=alpha) < 0.5)
        grey = alpha * grey + (1 - alpha) * backdrop
    elif image.mode == "RGBA":
        grey = np.ones_like(grey)
    return 1 - grey if _is_light_on_dark(grey) else grey


def centrality(shape: tuple[int, ...]) -> Array:
    """1 in the middle of a picture, where people put what they mean, and little at its edges."""
    down, across = (np.exp(-2 * np.linspace(-1, 1, side, dtype=np.float32) ** 2) for side in shape)
    return np.outer(down, across)


def _is_light_on_dark(grey: Array) -> bool:
    """Ink is narrow, has sharp edges and differs from most of what is round it. Gaps and shadows do not."""
    picture = Image.fromarray(grey)
    picture = picture.reduce(math.ceil(max(picture.size) / 240))
    coarse = np.pad(np.asarray(picture.resize((24, 24), Image.Resampling.NEAREST)), 8, "reflect")
    medians = np.median(sliding_window_view(coarse, (17, 17)), axis=(2, 3))
    usual = np.asarray(Image.fromarray(medians).resize(picture.size, Image.Resampling.BILINEAR))

    def evidence(page: Array, around: Array) -> float:
        papers = (np.minimum(close(page, reach), around) for reach in _reaches(page))
        return sum(_sharpness(np.maximum(paper - page, 0)) for paper in papers)

    small = np.asarray(picture)
    light, dark = evidence(-small, -usual), evidence(small, usual)
    if max(grey.shape) > THUMBNAIL and max(light, dark) > 5 * min(light, dark):
        return light > dark
    # A bold digit that fills the picture has gaps as narrow as its lines, but the rim is mostly paper.
    rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    return bool(rim.mean() < 0.4 * small.max() + 0.6 * small.min())


def darkness(grey: Array) -> Array:
    """The share of the paper's light that ink takes away at each pixel, which a shadow does not change."""
    tries = [_below_paper(grey, reach) for reach in _reaches(grey)]
    edges = [_sharpness(ink) for ink in tries]
    # A window just wider than the pen takes in the sharp edges of the ink, and leaves out soft shadows.
    enough = next(index for index, found in enumerate(edges) if found >= 0.7 * max(edges))
    ink = tries[min(enough + 1, len(tries) - 1)]
    above_grain: Array = np.maximum(ink - np.quantile(ink, 0.25), 0)
    return above_grain


def _below_paper(grey: Array, reach: int) -> Array:
    paper = close(grey, reach)
    # In the dark, grain would look like ink.
    taken: Array = (paper - grey) / np.maximum(paper, 0.3)
    return taken


def _reaches(picture: Array) -> list[int]:
    return sorted({max(2, round(max(picture.shape) * share)) for share in _REACHES})


def _sharpness(ink: Array) -> float:
    """How much steep edge there is near the middle."""
    wide = np.pad(ink, 1, "edge")
    slopes = np.square(wide[2:, 1:-1] - wide[:-2, 1:-1]) + np.square(wide[1:-1, 2:] - wide[1:-1, :-2])
    return float(np.square(slopes * centrality(ink.shape) ** 2).sum())


def without_ruling(ink: Array) -> Array:
    """Rub out the lines of ruled or squared paper, except where something darker crosses them."""
    if min(ink.shape) < _SMALLEST_PAGE:
        return ink
    thin = ink + close(-ink, max(2, max(ink.shape) // 64))
    wide = dilate(thin, 2)
    printed = np.maximum(_ruling(wide, ink.max()), _ruling(wide.T, ink.max()).T)
    return np.where(ink > 1.35 * printed, ink, 0)


def _ruling(ink: Array, darkest: float) -> Array:
    """How dark the printed lines that run across the page are, at each pixel."""
    height, width = ink.shape
    margin = round(width * _SLOPES[-1] / 2) + 1
    padded = np.pad(ink, ((2 * margin, 2 * margin), (0, 0)))
    rows = np.arange(margin, height + 3 * margin)

    def along(slope: float, columns: Array, starts: Array) -> Array:
        heights: Array = starts[:, None] + np.rint(slope * (columns - width / 2)).astype(int)
        return heights

    probes = np.linspace(0, width - 1, 40).astype(int)
    seen = np.array([padded[along(slope, probes, rows), probes] for slope in _SLOPES])
    # A line's level is a darkness that it keeps over most of the page, and also has near a side.
    levels = np.minimum(np.sort(seen)[..., 11], seen[..., [1, 2, 3, -4, -3, -2]].max(axis=2))
    strongest = levels.max(axis=0)
    is_line = strongest > np.quantile(strongest[margin:-margin], 0.1) + 0.04
    bands = np.flatnonzero(np.diff(is_line, prepend=False, append=False)).reshape(-1, 2)
    found = [strongest[start:end].max() for start, end in bands]
    usual = np.quantile(found, 0.5, method="lower") if found else 0
    # The straight strokes of a digit that fills the picture are few, and as dark as the rest of it.
    # So are the upright strokes of a number that fills a narrow strip.
    is_ruled = len(found) >= _MANY_LINES and width > 0.5 * height
    if not is_ruled and not 0 < usual < 0.6 * darkest:
        return np.zeros_like(ink)
    printed, columns = np.zeros_like(padded), np.arange(width)
    for slope, level in zip(_SLOPES, levels, strict=True):
        lines = is_line & (level > 0.6 * strongest)
        places = along(slope, columns, rows[lines]), columns
        printed[places] = np.maximum(printed[places], np.minimum(level[lines], 1.2 * usual)[:, None])
    printed = printed[2 * margin : -2 * margin]
    if is_ruled:
        # Sloping lines that leave by the top or the bottom are too short to be found.
        rim = np.abs(np.linspace(-1, 1, height)) > 0.75
        printed[rim] = np.maximum(printed[rim], usual)
    return printed
