"""The user's own pictures that came as numbers, in a table of pixels or in arrays."""

from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.random import Generator

from core.arrays import Rows
from core.data.formats.pixel_set import PixelSet
from core.data.identity import Identity, content_fingerprints
from core.data.shared import Shared
from core.data.sources.named_splits import named_settings, with_named_splits
from core.data.sources.photos import photo_identity
from core.data.sources.picture_sets import DIGITS
from core.data.sources.source import (
    IMPORTED,
    BaseSource,
    Description,
    Drawings,
    InputKindName,
    Meaning,
    Samples,
)
from core.data.splits import SplitSettings, grouped_split
from core.data.tables.usable import require_classes
from core.i18n import N_

# The suggested network for small greys shrinks a picture of this side to one pixel.
_SMALLEST_GREY, _LARGEST_GREY = 16, 48
# Of MNIST's pixels 19% have ink, and of Fashion-MNIST's, whose classes are also 0 to 9, 50%.
_MOST_INK = 0.33


class OwnPixels(BaseSource, frozen=True, kw_only=True):
    name: Literal["imported"] = IMPORTED
    contents: Shared[PixelSet]

    @property
    def kind(self) -> InputKindName:
        return _kind(self.contents.value)

    @property
    def description(self) -> Description:
        scaling = "standard" if self.kind == "photos" else "min-max"
        return Description(N_("My own data"), "", "", {"scaling": scaling, "validation": 0.15, "test": 0.15})

    @property
    def title(self) -> str:
        return self.contents.value.name

    @property
    def meaning(self) -> Meaning:
        return Meaning(shape=self.contents.value.pixels.shape[1:], classes=self.contents.value.classes)

    @property
    def notes(self) -> list[str]:
        return list(self.contents.value.notes)

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return named_settings(self.contents.value.split)

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return settings.training_share_of(len(self.contents.value.labels))

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        images = self.contents.value
        require_classes(images.labels, images.classes)
        identity = _identity(images)

        def split(rows: Rows, shares: SplitSettings) -> Samples:
            order = shuffler.permutation(rows)
            splits = grouped_split(images.labels, identity.groups, order, shares.validation, shares.test)
            method = N_("Rows are shuffled, and copies stay in one part.")
            return Samples(images.pixels, images.labels, identity, splits, method, is_shuffled=True)

        if images.split.any():
            return with_named_splits(images.split, identity.groups, settings, split)
        return split(np.arange(len(images.labels)), settings)


@lru_cache(maxsize=2)
def _kind(images: PixelSet) -> InputKindName:
    sample = images.pixels[:: 1 + len(images.pixels) // 500]
    *sides, channels = sample.shape[1:]
    is_on_black = np.median(sample[:, [0, -1]]) < 32
    if channels > 1 or not is_on_black or not all(_SMALLEST_GREY <= side <= _LARGEST_GREY for side in sides):
        return "photos"
    is_like_mnist = Meaning(shape=sample.shape[1:], classes=images.classes) == DIGITS
    return "digits" if is_like_mnist and (sample > 0).mean() < _MOST_INK else "greys"


@lru_cache(maxsize=2)
def _identity(images: PixelSet) -> Identity:
    """As in MNIST, two small greys that look alike are still two samples."""
    if _kind(images) == "photos" and min(images.pixels.shape[1:3]) >= _SMALLEST_GREY:
        return photo_identity(images)
    return Identity(content_fingerprints(images.pixels), images.original)
