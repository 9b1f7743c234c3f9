"""Built-in pictures with themselves as the target, clean or under noise."""

from dataclasses import replace
from functools import cache, lru_cache
from statistics import NormalDist
from typing import Annotated, Literal

import numpy as np
from numpy.random import Generator

from core.arrays import Array
from core.data.sources.picture_sets import PictureSet
from core.data.sources.source import (
    BaseSource,
    Description,
    Drawings,
    InputKindName,
    Meaning,
    Samples,
    TaskName,
)
from core.data.splits import SplitSettings
from core.i18n import N_
from core.settings import setting

_PICTURES_AT_ONCE = 256
# The title, what it is, and the noise that it starts with.
_OFFERED = {
    "mnist-redrawn": (
        N_("MNIST, redrawn"),
        N_("Each digit is its own answer, to be drawn again."),
        0.0,
    ),
    "mnist-noisy": (
        N_("MNIST with noise"),
        N_("A noisy digit goes in, and the clean one is the answer."),
        0.4,
    ),
    "fashion-redrawn": (
        N_("Fashion, redrawn"),
        N_("Each photo is its own answer, to be drawn again."),
        0.0,
    ),
}


class RedrawnPictures(BaseSource, frozen=True, kw_only=True):
    validates_on_published_training_set = True

    name: Literal["mnist-redrawn", "mnist-noisy", "fashion-redrawn"]
    noise: Annotated[
        float,
        setting(
            N_("Noise"),
            N_("The spread of the random number added to each pixel, where black is 0 and white is 1."),
            high=1,
            step=0.1,
            zero=N_("off"),
        ),
    ] = 0.0

    @property
    def originals(self) -> PictureSet:
        return PictureSet(name="fashion-mnist" if self.name == "fashion-redrawn" else "mnist")

    @property
    def shows_digits(self) -> bool:
        return self.originals.name == "mnist"

    @property
    def kind(self) -> InputKindName:
        return "redrawn"

    @property
    def task_name(self) -> TaskName:
        return "reconstruction"

    @property
    def description(self) -> Description:
        (title, about, noise), theirs = _OFFERED[self.name], self.originals.description
        return Description(title, about, theirs.credit, {**theirs.defaults, "noise": noise})

    @property
    def meaning(self) -> Meaning:
        # Codes of digits mean nothing for clothes, so the target says which it is.
        return Meaning(shape=self.originals.shape, target=self.originals.description.title)

    @property
    def hidden_class_names(self) -> list[str]:
        return self.originals.class_names

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return self.originals.unused_settings

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return self.originals.training_size(settings, drawings)

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        """A sample keeps the identity of its clean picture, so weights that saw that one have seen it."""
        clean = self.originals.load(settings, drawings, shuffler)
        inputs = _noisy(self) if self.noise else clean.inputs
        return replace(clean, inputs=inputs, labels=clean.inputs, hidden_classes=clean.labels)


@lru_cache(maxsize=1)
def _noisy(source: RedrawnPictures) -> Array:
    """The noise is part of the data: the same in every split, epoch and run."""
    rng = np.random.default_rng(0)
    return with_noise(source.originals.load(SplitSettings(), (), rng).inputs, source.noise, rng)


def with_noise(pictures: Array, spread: float, rng: Generator) -> Array:
    """Gaussian noise, cut off at black and at white."""
    steps = np.round(_normal_quantiles() * spread * 255).astype(np.int16)
    noisy = np.empty_like(pictures)
    for first in range(0, len(pictures), _PICTURES_AT_ONCE):
        piece = pictures[first : first + _PICTURES_AT_ONCE]
        drawn = steps.take(rng.integers(0, len(steps), piece.shape, np.uint8))
        noisy[first : first + len(piece)] = (piece + drawn).clip(0, 255)
    return noisy


@cache
def _normal_quantiles() -> Array:
    """Picking from these by a random byte is many times faster than drawing normal numbers."""
    return np.array([NormalDist().inv_cdf((place + 0.5) / 256) for place in range(256)])
