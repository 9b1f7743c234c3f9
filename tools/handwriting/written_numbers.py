"""Whole numbers put together from single digits: on the pad, and on cheques and forms."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from core.arrays import Array
from core.data.handwriting.morphology import dilate, grow
from core.data.handwriting.scans import Patch
from tools.handwriting.curves import Rng, trace

# A digit as strokes, or as one of MNIST's pictures.
Glyph = list[Array] | Array
Hand = Callable[[int], Glyph]

# Digits are put together at this height in pixels, and the page is then shrunk.
_HIGH = 64
_PAGE_ROWS = 2 * _HIGH
# What people write before and after an amount.
GUARDS = (
    "30,0 16,100 | 62,0 48,100 | 0,34 80,30 | -4,68 76,64",
    "62,20 34,10 10,28 34,48 60,68 36,90 4,80 | 38,-8 30,108",
    "62,20 34,10 10,28 34,48 60,68 36,90 4,80 | 28,-8 22,108 | 46,-8 40,108",
    "0,0 70,100 | 70,0 0,100",
    "0,100 0,0! 44,2 58,26 40,48 4,52! 64,100",
)


def _fitted(strokes: list[Array], height: float, stretch: float, lean: float) -> list[Array]:
    points = np.concatenate(strokes)
    low, (wide, high) = points.min(axis=0), np.ptp(points, axis=0)
    matrix = np.array([[stretch, 0], [-lean, 1]]) * height / max(high, 0.7 * wide)
    return [(stroke - low) @ matrix for stroke in strokes]


def on_the_pad(digits: Sequence[list[Array]], rng: Rng) -> list[Array]:
    """Side by side, about 100 high. One gap in six is closed, so that the digits touch or overlap."""
    strokes: list[Array] = []
    right, slope = 0.0, rng.normal(0, 0.05)
    for digit in digits:
        height = 100 * rng.uniform(0.8, 1.15)
        own = _fitted(digit, height, 1, 0)
        gap = rng.uniform(-10, 2) if rng.random() < 1 / 6 else rng.uniform(5, 45)
        shift = right + gap - np.concatenate(own)[:, 0].min(), slope * right - height / 2 + rng.normal(0, 6)
        strokes += [stroke + shift for stroke in own]
        right = np.concatenate(strokes)[:, 0].max()
    return strokes


def inked(glyph: Glyph, height: float, pen: float, stretch: float = 1, lean: float = 0) -> Array:
    """Where a pen this many pixels wide leaves ink, cropped."""
    if isinstance(glyph, list):
        strokes = _fitted(glyph, height - pen, stretch, lean)
        points = np.concatenate(strokes)
        image = Image.new("L", tuple((np.ptp(points, axis=0) + 2 * pen + 2).astype(int).tolist()))
        draw = ImageDraw.Draw(image)
        for stroke in strokes:
            line = stroke - points.min(axis=0) + pen
            draw.line(line.ravel().tolist(), 255, max(2, round(pen)))
            for x, y in line[:: 1 if pen > 5 else max(1, len(line) - 1)].tolist():
                draw.circle((x, y), max(pen / 2 - 0.5, 0.5), 255)
    else:
        zoom = height / 20
        side = round(34 * zoom)
        undo = np.linalg.inv(np.array([[stretch, -lean], [0, 1]]) * zoom)
        matrix = np.column_stack([undo, 14 - undo.sum(axis=1) * side / 2]).ravel().tolist()
        source = Image.fromarray(glyph[..., 0])
        large = source.transform((side, side), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
        ink = (np.asarray(large) > 0.45 * glyph.max()).astype(np.float32)
        own = Patch(ink).pen
        # Thinning a line by more than half would break it.
        ink = grow(ink, round(max(pen - own, -0.45 * own) / 2))
        image = Image.fromarray((ink * 255).astype(np.uint8))
    return np.asarray(image.crop(image.getbbox())) > 0


@dataclass(frozen=True, eq=False)
class Paper:
    image: Image.Image
    # The ink of each digit, and then of any guard, at the picture's size.
    owners: Array


def amount(rng: Rng) -> list[int]:
    """Two to six digits. Sums of money often end in zeros."""
    digits = [int(rng.integers(1, 10)), *rng.integers(0, 10, rng.integers(1, 6)).tolist()]
    zeros = min(int(rng.choice([0, 0, 0, 1, 2, 3])), len(digits) - 1)
    return digits[: len(digits) - zeros] + [0] * zeros


def on_paper(digits: Sequence[int], hand: Hand, rng: Rng, boxed: bool = False) -> Paper:
    """Cut from a cheque or, if `boxed`, from a form with some of the box's lines."""
    layers, extra, pen = _written(digits, hand, rng, boxed)
    ink = np.max([layer * rng.uniform(0.75, 1) for layer in (*layers, extra)], axis=0).astype(np.float32)
    ink *= np.clip(1 + rng.uniform(0, 0.3) * _clouds(ink.shape, 14, rng), 0.15, 1.15)
    rows, columns = (np.flatnonzero(ink.any(axis=axis)) for axis in (1, 0))
    margins = rng.integers(6 if boxed else 1, 26, 4)
    window = (
        slice(max(rows[0] - margins[0], 0), rows[-1] + margins[1]),
        slice(max(columns[0] - margins[2], 0), columns[-1] + margins[3]),
    )
    ink = ink[window]
    light = (1 - rng.uniform(0.45, 0.95) * np.minimum(ink, 1)) * (1 - _printed(ink.shape, boxed, pen, rng))
    zoom = rng.uniform(0.6, 1.3) if boxed else rng.uniform(0.36, 0.85)
    size = round(ink.shape[1] * zoom), round(ink.shape[0] * zoom)
    owners = [Image.fromarray(dilate(own[window], 1)).resize(size) for own in layers]
    return Paper(_scanned(light, size, rng), np.array(owners))


def _written(digits: Sequence[int], hand: Hand, rng: Rng, boxed: bool) -> tuple[list[Array], Array, float]:
    """A layer for each digit and guard, one for separators and joining strokes, and the pen's width."""
    pen, stretch, lean = rng.uniform(2.5, 7.5), rng.uniform(0.75, 1.3), rng.normal(0.1, 0.15)
    spacing, slope, small_zeros = rng.uniform(1, 20), rng.normal(0, 0.02), rng.random() < 0.25
    glyphs = [hand(digit) for digit in digits]
    if not boxed and rng.random() < 0.08:
        glyphs.append(trace(GUARDS[rng.integers(len(GUARDS))], rng, 4))
    shape = _PAGE_ROWS, (len(glyphs) + 1) * 2 * _HIGH
    extra, layers = Image.new("1", shape[::-1]), []
    draw, edge, foot = ImageDraw.Draw(extra), np.full(_PAGE_ROWS, -1000), 1.5 * _HIGH
    has_separator, right, last_top = rng.random() < 0.35, 28, 0
    for place, glyph in enumerate(glyphs):
        is_zero = place < len(digits) and digits[place] == 0
        height = _HIGH * rng.uniform(0.85, 1.12) * (rng.uniform(0.55, 0.8) if is_zero and small_zeros else 1)
        ink = inked(glyph, height, pen, stretch, lean)[:_PAGE_ROWS, : round(1.5 * _HIGH)]
        top = int(np.clip(foot + slope * right - len(ink) + rng.normal(0, 3.5), 0, _PAGE_ROWS - len(ink)))
        # As far left as it can go before its ink meets the ink so far, and then the gap.
        reach = edge[top : top + len(ink)] - np.where(ink.any(axis=1), ink.argmax(axis=1), 1000)
        left = max(reach.max() + round(max(rng.normal(spacing, 6), -pen)), right - ink.shape[1] // 3, 28)
        if place and has_separator and place == len(digits) - 3:
            x, y = right + 7, foot + slope * right - 2
            draw.line([x, y - 2, x - 2, y + rng.choice([3, 4, 16])], 1, round(pen + 1))
            left = max(left, right + 14)
        elif place and is_zero and digits[place - 1] in (0, 5) and rng.random() < 0.2:
            draw.line([right - 14, last_top + 3, left + ink.shape[1] // 2, top + 2], 1, round(0.8 * pen))
        layer = np.zeros(shape, bool)
        layer[top : top + len(ink), left : left + ink.shape[1]] = ink
        layers.append(layer)
        edge = np.maximum(edge, np.where(layer.any(axis=1), shape[1] - layer[:, ::-1].argmax(axis=1), -1000))
        right, last_top = int(edge.max()), top
    if not boxed and rng.random() < 0.2:
        y = foot + slope * right - rng.uniform(5, 30)
        draw.line([right + 10, y, right + rng.uniform(25, 70), y + rng.normal(0, 3)], 1, round(pen))
    return [layer[:, : right + 100] for layer in layers], np.asarray(extra)[:, : right + 100], pen


def _clouds(shape: tuple[int, ...], cell: int, rng: Rng) -> Array:
    coarse = rng.standard_normal((shape[0] // cell + 2, shape[1] // cell + 2), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def _printed(shape: tuple[int, ...], boxed: bool, pen: float, rng: Rng) -> Array:
    """How much light the print takes away: lines, specks and a security pattern."""
    height, width = shape
    image = Image.new("L", (width, height))
    draw, shade, thick = ImageDraw.Draw(image), int(rng.uniform(70, 230)), int(rng.integers(2, 5))
    tilt = rng.normal(0, 0.012)
    for side, chance in enumerate((0.35, 0.35, 0.35, 0.35) if boxed else (0.1, 0.35, 0.05, 0.05)):
        if rng.random() < chance:
            inset = rng.uniform(1, 16 if side == 1 else 8)
            if side < 2:
                y = height - inset if side else inset
                draw.line([0, y - tilt * width / 2, width, y + tilt * width / 2], shade, thick)
            else:
                x = width - inset if side == 3 else inset
                draw.line([x + tilt * height / 2, 0, x - tilt * height / 2, height], shade, thick)
    for x, y in (rng.random((rng.choice([0, 0, 2, 8]), 2)) * (width, height)).tolist():
        draw.circle((x, y), rng.uniform(0.5, 0.4 * pen), int(rng.uniform(60, 200)))
    taken = np.asarray(image, np.float32) / 255
    if not boxed and rng.random() < 0.5:
        down, across = np.ogrid[:height, :width]
        waves = down * rng.uniform(0.3, 0.9) + across * rng.normal(0, 0.4) + 2 * np.sin(across / 15)
        taken = np.maximum(taken, rng.uniform(0.03, 0.22) * np.maximum(np.sin(waves), 0))
    return taken


def _scanned(light: Array, size: tuple[int, int], rng: Rng) -> Image.Image:
    paper = rng.uniform(0.6, 0.97) * (1 + 0.03 * _clouds(light.shape, 40, rng))
    image = Image.fromarray((np.clip(light * paper, 0, 1) * 255).astype(np.uint8))
    small = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 1.3))).resize(size, Image.Resampling.BOX)
    grainy = np.clip(rng.normal(np.asarray(small), rng.uniform(1, 8)), 0, 255).astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(grainy).save(file, "JPEG", quality=int(rng.integers(50, 95)))
    return Image.open(file).convert("RGB")


def bold_scan(glyph: Glyph, rng: Rng) -> Image.Image:
    """Black and white, with a fat pen, and stretched to fill most of a small square."""
    ink = inked(glyph, _HIGH, rng.uniform(8, 16), 1, rng.normal(0, 0.1))
    is_thin = ink.shape[1] < 0.45 * len(ink)
    width = int(rng.integers(9, 18) if is_thin else rng.integers(18, 31))
    small = Image.fromarray(ink * np.uint8(255)).resize((width, 32), Image.Resampling.BILINEAR)
    square = Image.new("L", (32, 32))
    square.paste(small, ((32 - width) // 2, 0))
    return Image.fromarray(np.where(np.asarray(square) > 110, 0, 255).astype(np.uint8))
