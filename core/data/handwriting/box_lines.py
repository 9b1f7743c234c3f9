"""Rubbing out the boxes and writing lines of a form, which may be as dark as the pen."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.data.handwriting.morphology import dilate, pieces

_SLOPES = sorted(np.linspace(-0.08, 0.08, 17), key=abs)
# Shares of the picture: how long a printed line is at least, and how thick at most.
_SHORTEST, _THICKEST = 0.55, 0.15
# A picture this many times as wide as high is too wide for any stroke of a digit to cross it.
_STRIP = 1.8


@dataclass(frozen=True, eq=False)
class _Rule:
    """A straight line that runs across a picture, or down it if `is_upright`."""

    is_upright: bool
    # Its pixels: one row of `rows` for each pixel of its thickness. Swapped if it is upright.
    rows: Array
    columns: Array

    def view(self, picture: Array) -> Array:
        return picture.T if self.is_upright else picture

    def near(self, picture: Array, offset: int = 0) -> tuple[Array, Array]:
        return np.clip(self.rows + offset, 0, len(self.view(picture)) - 1), self.columns


def without_box_lines(ink: Array, threshold: float) -> Array:
    """A stroke that crosses a line or stands on it is kept whole."""
    mask = ink > threshold
    rules = [*_rules(mask, False), *_rules(mask.T, True)]
    rules = [rule for rule in rules if _ends_like_print(rule, rules, mask)]
    if not rules:
        return ink
    writing = mask & ~dilate(_pixels(rules, mask), 1)
    numbers = pieces(writing)
    areas = np.bincount(numbers.ravel(), writing.ravel())
    writing &= (areas > 0.15 * areas.max())[numbers]
    cleaned = ink.copy()
    for rule in rules:
        if _is_apart_from(writing, rule):
            _rub_out(rule, cleaned, writing)
    return cleaned


def _rules(mask: Array, is_upright: bool) -> list[_Rule]:
    height, width = mask.shape
    down, across = np.nonzero(mask[:, :: 1 + width // 160])
    across = across * (1 + width // 160)
    probes, margin = len(range(0, width, 1 + width // 160)), round(0.04 * width) + 2

    def rise(slope: float, columns: Array) -> Array:
        rises: Array = np.rint(slope * (columns - width / 2)).astype(int)
        return rises

    counts = [np.bincount(down - rise(s, across) + margin, minlength=height + 2 * margin) for s in _SLOPES]
    shares, rules, columns = np.array(counts) / probes, [], np.arange(width)
    while shares.max() > 0.8 * _SHORTEST:
        which, row = np.unravel_index(shares.argmax(), shares.shape)
        ends = np.flatnonzero(shares[which] < 0.7 * shares[which, row])
        first, last = ends[ends < row].max(initial=-1) + 1, ends[ends > row].min(initial=len(shares[0]))
        shares[:, max(first - margin, 0) : last + margin] = 0
        rows = np.arange(first - 1, last + 1)[:, None] - margin + rise(_SLOPES[which], columns)
        is_inked = mask[np.clip(rows, 0, height - 1), columns].any(axis=0)
        runs = np.flatnonzero(np.diff(is_inked, prepend=False, append=False)).reshape(-1, 2)
        start, end = runs[np.diff(runs).argmax()] if is_inked.mean() < 0.93 else (0, width)
        if end - start > _SHORTEST * width and last - first <= max(2, _THICKEST * min(mask.shape)):
            rules.append(_Rule(is_upright, rows[:, start:end], columns[start:end]))
    return rules


def _pixels(rules: list[_Rule], like: Array) -> Array:
    pixels = np.zeros(like.shape, bool)
    for rule in rules:
        rule.view(pixels)[rule.near(like)] = True
    return pixels


def _ends_like_print(rule: _Rule, rules: list[_Rule], mask: Array) -> bool:
    """It runs out of the picture or into another line, at both ends; or it is far longer than any stroke."""
    if not rule.is_upright and len(rule.columns) > _STRIP * np.ptp(np.flatnonzero(mask.any(axis=1))):
        return True
    crossing = [other for other in rules if other.is_upright != rule.is_upright]
    stops = rule.view(dilate(_pixels(crossing, mask), 2)).copy()
    stops[:, [0, -1]] = True
    rows, columns = rule.near(mask)
    return bool(stops[rows[:, 0], columns[0]].any() and stops[rows[:, -1], columns[-1]].any())


def _is_apart_from(writing: Array, rule: _Rule) -> bool:
    """The strokes of a digit that is cropped tight also cross the picture, but the rest then fills it."""
    height, width = writing.shape
    if not rule.is_upright and len(rule.columns) > _STRIP * height:
        return True
    down, across = np.nonzero(writing)
    is_central = (np.abs(down / height - 0.5) < 0.3) & (np.abs(across / width - 0.5) < 0.3)
    if not is_central.any() or np.ptp(down) < 0.15 * height:
        return False
    along, away = (down, across) if rule.is_upright else (across, down)
    if np.ptp(along) > 0.92 * len(rule.columns):
        return False
    if rule.is_upright and width > _STRIP * height:
        return True
    side = len(rule.view(writing))
    far = away.max() if rule.rows.mean() < side / 2 else side - 1 - away.min()
    return bool(far < side - 2)


def _rub_out(rule: _Rule, ink: Array, writing: Array) -> None:
    above, below = (
        dilate(rule.view(writing)[rule.near(ink, offset)][[edge]], 1)[0]
        for offset, edge in ((-2, 0), (2, -1))
    )
    line = rule.view(ink)[rule.near(ink)]
    is_darker = line > 1.4 * np.median(line.max(axis=0))
    rule.view(ink)[rule.near(ink)] = line * (above | below | is_darker)
