"""MNIST with the generated forms and scribbles that tools/make_handwriting.py writes."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.random import Generator

import resources
from core.arrays import Array, Rows
from core.data.identity import Identity, content_fingerprints
from core.data.sources.picture_sets import DIGITS, PICTURE_SETS, PictureSet
from core.data.sources.source import BaseSource, Description, Drawings, InputKindName, Meaning, Samples
from core.data.splits import SplitSettings
from core.i18n import N_

_MNIST = PictureSet(name="mnist")
_GENERATED = 37_000


class ExtendedMnist(BaseSource, frozen=True, kw_only=True):
    """MNIST, with more pictures in its training part."""

    validates_on_published_training_set = True

    @property
    def kind(self) -> InputKindName:
        return "digits"

    @property
    def meaning(self) -> Meaning:
        return DIGITS

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return _MNIST.unused_settings

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return _MNIST.training_size(settings, drawings)


class Handwriting(ExtendedMnist, frozen=True, kw_only=True):
    name: Literal["handwriting"] = "handwriting"

    @property
    def description(self) -> Description:
        return replace(
            PICTURE_SETS["mnist"],
            title=N_("Handwriting"),
            about=N_("MNIST, with generated digits in other styles, and scribbles that are no digit."),
        )

    @property
    def has_scribbles(self) -> bool:
        return True

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return super().training_size(settings, drawings) + _GENERATED

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        return _with_generated(_MNIST.load(settings, drawings, shuffler), *_generated())


def with_scribbles(mnist: Samples) -> Samples:
    pictures, labels, fingerprints = _generated()
    is_scribble = labels < 0
    return _with_generated(mnist, pictures[is_scribble], labels[is_scribble], fingerprints[is_scribble])


def _with_generated(mnist: Samples, pictures: Array, labels: Rows, fingerprints: Array) -> Samples:
    rows = len(mnist.labels) + np.arange(len(labels))
    # They all come from a few hundred templates, so they are one group.
    groups = np.append(mnist.identity.groups, np.full(len(rows), rows[0]))
    # Mixed, so that a preview shows every sort.
    train = np.random.default_rng(0).permutation(np.append(mnist.splits.train, rows))
    return Samples(
        np.concatenate([mnist.inputs, pictures]),
        np.append(mnist.labels, labels),
        Identity(np.concatenate([mnist.identity.fingerprints, fingerprints]), groups),
        mnist.splits._replace(train=train),
        N_("Generated pictures only train. The validation and test parts are MNIST’s."),
        train_only=rows,
    )


@lru_cache(maxsize=1)
def _generated() -> tuple[Array, Rows, Array]:
    with np.load(resources.path("datasets", "handwriting.npz")) as arrays:
        pictures, labels = arrays["x_train"][..., None], arrays["y_train"].astype(np.int64)
    return pictures, labels, content_fingerprints(pictures)
