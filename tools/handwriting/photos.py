"""Imitations of phone photos and scans of a written digit, for checking `core.data.scans`."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from core.arrays import Array
from core.data.handwriting.pen import Strokes, size_of
from tools.handwriting.curves import Rng, turn

# What makes a photo hard. Any of them can be combined.
TROUBLES = ("biro", "marker", "pencil", "shadow", "ruled", "squared", "specks", "table", "small", "chalk")
_INKS = ((0.1, 0.1, 0.12), (0.12, 0.2, 0.6), (0.8, 0.15, 0.15), (0.1, 0.5, 0.25))


def coverage(strokes: Strokes, size: tuple[int, int], middle: Array, height: float, pen: float) -> Array:
    """How much of each pixel is inked by a digit of this `height`, with a pen this many pixels wide."""
    if not strokes:
        return _lines([], size, pen)
    points = np.concatenate(strokes)
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    return _lines([(np.array(s) - centre) * height / size_of(points) + middle for s in strokes], size, pen)


def _lines(lines: list[Array], size: tuple[int, int], pen: float) -> Array:
    image = Image.new("L", (2 * size[0], 2 * size[1]))
    draw = ImageDraw.Draw(image)
    for line in lines:
        draw.line((2 * line).ravel().tolist(), 255, round(2 * pen))
        for x, y in (2 * line).tolist():
            draw.circle((x, y), pen, 255)
    return np.asarray(image.reduce(2), np.float32) / 255


def photo(strokes: Strokes, troubles: set[str], rng: Rng, size: tuple[int, int] = (480, 640)) -> Image.Image:
    side = min(size)
    height = side * (rng.uniform(0.12, 0.2) if "small" in troubles else rng.uniform(0.3, 0.65))
    pen = 1.6 if "biro" in troubles else height * (0.12 if "marker" in troubles else rng.uniform(0.02, 0.06))
    ink = coverage(strokes, size, np.array(size) * rng.uniform(0.42, 0.58, 2), height, max(pen, 1.6))
    # Coordinates on the sheet, which lies a little askew, in shares of the picture's shorter side.
    places = (np.indices(size).T - np.array(size) / 2) @ turn(rng.normal(0, 0.07)) / side
    colour = np.array(_INKS[rng.integers(len(_INKS))])
    if "pencil" in troubles:
        colour, ink = np.full(3, 0.4), ink * rng.uniform(0.6, 1, ink.shape)
    if "specks" in troubles:
        ink = np.maximum(ink, _lines(list(rng.random((25, 1, 2)) * size), size, rng.uniform(2, 5)))
    page = (1 - ink[..., None] * (1 - colour)) * rng.uniform(0.9, 1, 3)
    gap = rng.uniform(0.07, 0.25)
    for axis in (0, 1) if "squared" in troubles else (1,) if "ruled" in troubles else ():
        away = np.abs((places[..., axis] + rng.random()) % gap - gap / 2) * side
        page *= 1 - np.clip(1.4 - away, 0, 1)[..., None] * [0.4, 0.3, 0.15]
    if "chalk" in troubles:
        page = 1.1 - page
    if "table" in troubles:
        outside = (np.abs(places + rng.normal(0, 0.02, 2)) > np.array(size) / side * 0.44).any(axis=2)
        page[outside] = np.outer(1 + 0.2 * np.sin(places[outside][:, 0] * 90), rng.uniform(0.1, 0.5, 3))
    light = rng.uniform(0.6, 0.9) + places @ rng.normal(0, 0.12, 2)
    if "shadow" in troubles:
        across = places @ turn(rng.uniform(0, 6))[0] + rng.normal(0, 0.15)
        depth = np.clip((rng.uniform(0.08, 0.5) - np.abs(across)) / rng.uniform(0.02, 0.1), 0, 1)
        light *= 1 - rng.uniform(0.3, 0.55) * depth
    return _photographed(page * light[..., None], rng)


def _photographed(scene: Array, rng: Rng) -> Image.Image:
    grainy = np.clip(scene + rng.normal(0, 0.02, scene.shape[:2])[..., None], 0, 1)
    file = io.BytesIO()
    Image.fromarray((grainy * 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.6)).save(file, "JPEG")
    return Image.open(file).convert("RGB")
