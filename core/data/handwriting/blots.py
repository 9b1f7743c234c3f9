"""The connected pieces of ink on a page, and which of them are writing."""

import numpy as np

from core.arrays import Array
from core.data.handwriting.marks import Mark
from core.data.handwriting.morphology import dilate, pieces
from core.data.handwriting.paper import THUMBNAIL, centrality

# A share of the picture's longer side.
_SMALLEST_DIGIT = 0.03


class Blots:
    """Its arrays have one entry for each piece."""

    def __init__(self, ink: Array, mask: Array) -> None:
        self._mask, self._side = mask, max(ink.shape)
        # Widened, so that the gaps left by a skipping pen do not part a stroke.
        self._numbers = pieces(dilate(mask, round(min(ink.shape) / 300))) * mask
        self._owners, self._places = self._numbers[mask] - 1, np.argwhere(mask)
        self._masses, self._areas = self._total(ink), self._total(mask)
        self._lows = np.full((len(self._masses), 2), self._side)
        self._highs = np.zeros_like(self._lows)
        np.minimum.at(self._lows, self._owners, self._places)
        np.maximum.at(self._highs, self._owners, self._places + 1)
        self._spans = self._highs - self._lows
        self._sizes = self._spans.max(axis=1)
        self._at_edge = ((self._lows == 0) | (self._highs == ink.shape)).any(axis=1) & (
            self._side > THUMBNAIL
        )
        self._is_outer = self._keeps_to_the_rim()
        self._is_likely = self._could_be_digit()
        self._is_box_side = self._could_be_box_side()
        self._is_likely &= ~self._is_box_side
        # The weightiest near the middle. Length counts for little in a dash or an underline.
        scores = self._total(ink * centrality(ink.shape)) ** 0.5 * np.minimum(
            self._sizes, 2 * self._spans[:, 0]
        )
        scores *= np.where(self._at_edge, 0.25, 1) * self._is_likely
        self.main = int(scores.argmax()) if scores.any() else None

    def _total(self, picture: Array) -> Array:
        return np.bincount(self._owners, picture[self._mask]).astype(float)

    def _keeps_to_the_rim(self) -> Array:
        shape = self._mask.shape
        # In a strip, the writing goes from end to end.
        reach = 0.35, 0.35 if shape[1] < 1.5 * shape[0] else 0.5
        is_inner = (np.abs((self._places + 0.5) / shape - 0.5) < reach).all(axis=1)
        is_outer: Array = np.bincount(self._owners, is_inner) < 0.03 * self._areas
        return is_outer

    def _could_be_digit(self) -> Array:
        shape, sizes = self._mask.shape, self._sizes
        is_speck = sizes < max(4, _SMALLEST_DIGIT * min(self._side, 2 * min(shape)))
        # A small bold 0 is nearly as full as a blot, but not in its middle.
        is_solid = self._mask[tuple(((self._lows + self._highs) // 2).T)]
        is_blot = (self._areas > 0.55 * sizes**2) & (sizes < min(shape) / 3) & is_solid
        is_line = (self._spans.min(axis=1) < sizes / 5) & (sizes > self._side / 5)
        # The table round a page keeps out of the middle. So does a huge 0, but it leaves the corners free.
        is_ring = (self._spans == shape).all(axis=1) & ~self._mask[[0, 0, -1, -1], [0, -1, 0, -1]].any()
        likely: Array = ~(is_speck | is_blot | (self._is_outer & (self._at_edge | is_line) & ~is_ring))
        return likely

    def _could_be_box_side(self) -> Array:
        """Upright lines at the side that run out of the picture, or past the digits, as a 1 does not."""
        (height, width), heights = self._mask.shape, self._spans[:, 0]
        aside = np.minimum(self._highs[:, 1], width - self._lows[:, 1])
        is_line = (self._spans[:, 1] < 0.15 * heights) & (aside < 0.22 * min(height, width))
        runs_out = ((self._lows == 0) | (self._highs == (height, width))).any(axis=1)
        others = self._is_likely & ~is_line & (self._areas > 0.2 * self._areas.max(initial=0))
        if not others.any():
            nothing: Array = np.zeros_like(is_line)
            return nothing
        is_cropped_tight = runs_out[others].any()
        sides: Array = is_line & ((runs_out & ~is_cropped_tight) | (heights > 1.4 * heights[others].max()))
        return sides

    def _like_main(self) -> Array:
        """Those that may be digits by the same pen as the main one, and about as high."""
        heights, darkness = self._spans[:, 0], self._masses / self._areas
        height = heights[self.main]
        is_close_up = self._at_edge[self.main] or height > 0.4 * len(self._mask)
        is_whole = ~self._at_edge | (is_close_up & (heights > 0.5 * height))
        # A 1 at the end of a number is a thin line far from the middle, but is no longer than its neighbours.
        is_one = (np.abs(heights / height - 1) < 0.3) & (~self._at_edge | self._at_edge[self.main])
        is_level = np.abs(self._lows[:, 0] - self._lows[self.main, 0]) < 0.4 * height
        is_likely = self._is_likely | (is_one & is_level)
        # What lies along the rim is more often the table's edge than another line, unless it is as dark.
        is_inked = darkness > np.where(self._is_outer & ~is_level, 0.8, 0.3) * darkness[self.main]
        alike: Array = is_likely & is_whole & is_inked & (heights > 0.35 * height) & (heights < 3 * height)
        alike &= ~self._is_box_side
        return alike

    def writing(self) -> Array:
        """The main one, the digits that follow on from it, and the smaller marks among them."""
        kept: Array = np.arange(len(self._sizes)) == self.main
        alike = self._like_main()
        height = max(self._spans[self.main, 0], self._sizes[self.main] / 8)
        while True:
            down, across = self._gaps(kept)
            more = (
                alike
                & ~kept
                & (((down < 0) & (across < 3 * height)) | (np.maximum(down, across) < 1.5 * height))
            )
            if not more.any():
                break
            kept |= more
        is_close_up = self._sizes[self.main] > 0.55 * min(self._mask.shape)
        may_join = ~self._at_edge | self._at_edge[self.main] | (is_close_up & self._is_likely)
        may_join &= self._sizes > 0.07 * height
        may_join &= self._masses > 0.01 * self._masses[self.main] * height / self._sizes[self.main]
        may_join &= ~self._is_box_side
        for _round in range(2):
            down, across = self._gaps(kept)
            is_near = np.maximum(down, across) < np.minimum(0.3 * height, 0.6 * self._sizes)
            low, high = self._lows[kept, 1].min(), self._highs[kept, 1].max()
            is_between = (down < 0) & (self._lows[:, 1] > low) & (self._highs[:, 1] < high)
            is_dash = (down < 0) & (across < 0.7 * height) & (self._sizes > 0.25 * height) & ~self._at_edge
            kept |= may_join & (is_near | is_between | (is_dash & (self._spans[:, 0] < 0.35 * height)))
        return kept

    def _gaps(self, kept: Array) -> Array:
        """From each to the box round those that are `kept`: down and across."""
        low, high = self._lows[kept].min(axis=0), self._highs[kept].max(axis=0)
        gaps: Array = np.maximum(self._lows - high, low - self._highs).T
        return gaps

    def strays(self, writing: Array) -> Array:
        darkness = self._masses / self._areas
        is_inked = darkness > np.where(self._is_outer, 0.8, 0.3) * darkness[self.main]
        is_large = self._sizes > 0.3 * self._spans[self.main, 0]
        is_whole = self._is_likely & ~self._at_edge & is_inked
        # An edge can leave as little of a digit as the two bulges of an 8.
        is_cut = self._cut_off(writing) & (self._sizes > 0.15 * self._spans[self.main, 0])
        missed: Array = ~writing & ((is_large & is_whole) | is_cut)
        return missed

    def _cut_off(self, writing: Array) -> Array:
        """Marks by the same pen that leave the picture. A table or a printed line runs along its edge."""
        darkness, height = self._masses / self._areas, self._spans[self.main, 0]
        is_inked = darkness > 0.6 * darkness[self.main]
        is_near = self._gaps(writing)[0] < 1.5 * height
        has_the_size = (self._spans < (1.5 * height, 4 * height)).all(axis=1)
        touches = (self._lows == 0) | (self._highs == self._mask.shape)
        runs_along = (touches & (4 * self._spans < self._spans[:, ::-1])).any(axis=1)
        # So does the last sliver of a digit, but it is no longer than one.
        is_print = (runs_along | self._is_box_side) & (self._sizes > 1.2 * height)
        cut: Array = self._at_edge & is_inked & is_near & has_the_size & ~is_print
        return cut

    def has_any_as_long_as(self, length: float) -> bool:
        return bool((self._sizes >= length).any())

    def pixels(self, chosen: Array) -> Array:
        pixels: Array = np.append(False, chosen)[self._numbers]
        return pixels

    def marks(self, cover: Array, chosen: Array) -> list[Mark]:
        """Each with the pale pixels along its edge."""
        numbers = np.where(self._mask, self._numbers, dilate(self._numbers, 1)) * (cover > 0)
        places = np.argwhere(np.append(False, chosen)[numbers])
        places = places[np.argsort(numbers[tuple(places.T)], kind="stable")]
        starts = np.flatnonzero(np.diff(numbers[tuple(places.T)])) + 1
        return [Mark(own[:, ::-1], cover[tuple(own.T)]) for own in np.split(places, starts) if len(own)]
