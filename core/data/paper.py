"""Telling ink from paper: whatever the light, the colours and the lines printed on the page."""

import numpy as np
from PIL import Image, ImageFilter

from core.data.morphology import close, dilate
from core.data.preparation import Array

WORKING_SIDE = 640
# Half the widths of line that are looked for, as shares of the picture.
_REACHES = (1 / 96, 1 / 48, 1 / 24, 1 / 12, 1 / 7)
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
    """Ink is narrow, and differs from most of what is round it. A table's edge or the hole of an 8 is not both."""
    small = Image.fromarray(grey).resize((24, 24), Image.Resampling.NEAREST)
    usual = small.filter(ImageFilter.MedianFilter(17)).resize(grey.shape[::-1], Image.Resampling.BILINEAR)
    reach, weight = round(max(grey.shape) * _REACHES[-1]), centrality(grey.shape)
    dark, light = (
        (
            np.maximum(np.minimum(close(sign * grey, reach), sign * np.asarray(usual)) - sign * grey, 0) ** 3
            * weight
        ).sum()
        for sign in (1, -1)
    )
    return bool(light > dark)


def darkness(grey: Array) -> Array:
    """The share of the paper's light that ink takes away at each pixel, which a shadow does not change."""
    reaches = [max(2, round(max(grey.shape) * share)) for share in _REACHES]
    tries = [_below_paper(grey, reach) for reach in reaches]
    weight = centrality(grey.shape) ** 2
    edges = [(_steepness(ink) ** 4 * weight).sum() for ink in tries]
    # A window just wider than the pen takes in the sharp edges of the ink, and leaves out soft shadows.
    enough = next(index for index, found in enumerate(edges) if found >= 0.6 * max(edges))
    ink = tries[min(enough + 1, len(tries) - 1)]
    return np.maximum(ink - np.median(ink[ink <= np.quantile(ink, 0.5)]), 0)


def _below_paper(grey: Array, reach: int) -> Array:
    paper = close(grey, reach)
    # In the dark, grain would look like ink.
    return (paper - grey) / np.maximum(paper, 0.3)


def _steepness(picture: Array) -> Array:
    wide = np.pad(picture, 1, "edge")
    return np.hypot(wide[2:, 1:-1] - wide[:-2, 1:-1], wide[1:-1, 2:] - wide[1:-1, :-2]) / 2


def without_ruling(ink: Array) -> Array:
    """Rub out the lines of ruled or squared paper, except where something darker crosses them."""
    wide = dilate(ink, 2)
    printed = np.maximum(_ruling(wide), _ruling(wide.T).T)
    return np.where(ink > 1.35 * printed, ink, 0)


def _ruling(ink: Array) -> Array:
    """How dark the printed lines that run across the page are, at each pixel."""
    height, width = ink.shape
    margin = round(width * _SLOPES[-1] / 2) + 1
    padded = np.pad(ink, ((2 * margin, 2 * margin), (0, 0)))
    rows = np.arange(margin, height + 3 * margin)

    def along(slope: float, columns: Array, starts: Array) -> Array:
        return starts[:, None] + np.rint(slope * (columns - width / 2)).astype(int)

    probes = np.linspace(0, width - 1, 40).astype(int)
    # A line's level is a darkness that it keeps over most of the page.
    levels = np.array([np.sort(padded[along(slope, probes, rows), probes])[:, 11] for slope in _SLOPES])
    strongest = levels.max(axis=0)
    is_line = strongest > np.quantile(strongest[margin:-margin], 0.1) + 0.04
    bands = np.flatnonzero(np.diff(is_line, prepend=False, append=False)).reshape(-1, 2)
    found = [strongest[start:end].max() for start, end in bands]
    # The straight strokes of a digit that fills the picture are few and dark.
    if len(found) < 2 or (len(found) < 4 and min(found) > 0.5):
        return np.zeros_like(ink)
    usual = np.quantile(found, 0.5, method="lower")
    printed, columns = np.zeros_like(padded), np.arange(width)
    for slope, level in zip(_SLOPES, levels, strict=True):
        lines = is_line & (level > 0.6 * strongest)
        places = along(slope, columns, rows[lines]), columns
        printed[places] = np.maximum(printed[places], np.minimum(level[lines], 1.2 * usual)[:, None])
    return printed[2 * margin : -2 * margin]
