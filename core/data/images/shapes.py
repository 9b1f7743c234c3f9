"""An example folder of generated colour shapes, for a class that has no photos at hand."""

import colorsys
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from core.i18n import N_, _
from core.problems import Problem

# The distance of each corner from the centre, going round at even steps.
_OUTLINES = {
    N_("circle"): [0.85] * 48,
    N_("square"): [1.0] * 4,
    N_("star"): [1.15, 0.45] * 5,
    N_("triangle"): [1.1] * 3,
}
_SIDE = 96
# Drawn this many times larger and then shrunk, which smooths the edges.
_FINER = 3


def write_shapes(folder: Path, each: int = 150) -> Path:
    """Write a sub-folder for each shape, and return where: “folder 2” if `folder` already holds something."""
    names = (folder if copy == 1 else folder.with_name(f"{folder.name} {copy}") for copy in count(1))
    rng = np.random.default_rng(0)
    try:
        folder = next(
            name for name in names if not name.exists() or (name.is_dir() and not any(name.iterdir()))
        )
        for shape, outline in _OUTLINES.items():
            (folder / _(shape)).mkdir(parents=True)
            for index in range(each):
                _draw(outline, rng).save(folder / _(shape) / f"{index + 1:03}.png")
    except OSError as error:
        cause = _("{reason}. Nothing was overwritten; try another folder.")
        headline = _("“{name}” could not be saved.").format(name=folder.name)
        raise Problem(headline, cause.format(reason=error.strerror or error)) from error
    return folder


def _colour(rng: np.random.Generator, saturation: float, value: float) -> tuple[int, ...]:
    return tuple(round(255 * share) for share in colorsys.hsv_to_rgb(rng.random(), saturation, value))


def _draw(outline: list[float], rng: np.random.Generator) -> Image.Image:
    """Colour, size, place and angle are all random, so that only the shape tells the class."""
    side = _SIDE * _FINER
    picture = Image.new("RGB", (side, side), _colour(rng, rng.uniform(0, 0.2), rng.uniform(0.9, 1)))
    radius = side * rng.uniform(0.24, 0.38)
    centre = complex(*rng.uniform(1.15 * radius, side - 1.15 * radius, 2))
    turns = rng.random() + np.arange(len(outline)) / len(outline)
    corners = centre + radius * np.array(outline) * np.exp(2j * np.pi * turns)
    fill = _colour(rng, rng.uniform(0.7, 1), rng.uniform(0.45, 0.85))
    ImageDraw.Draw(picture).polygon([(corner.real, corner.imag) for corner in corners], fill=fill)
    return picture.reduce(_FINER)
