"""The built-in sets of small grey pictures, each with its publishers' own test set."""

import math
import zipfile
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from numpy.random import Generator

import resources
from core.arrays import Array, Rows
from core.data.identity import Identity, each_alone
from core.data.sources.source import BaseSource, Description, Drawings, InputKindName, Meaning, Samples
from core.data.splits import Splits, SplitSettings
from core.i18n import N_, _

DIGITS = Meaning(shape=(28, 28, 1), classes=tuple("0123456789"))
_CLOTHES = Meaning(
    shape=DIGITS.shape,
    classes=(
        N_("T-shirt"),
        N_("Trousers"),
        N_("Pullover"),
        N_("Dress"),
        N_("Coat"),
        N_("Sandal"),
        N_("Shirt"),
        N_("Sneaker"),
        N_("Bag"),
        N_("Ankle boot"),
    ),
)
_PICTURES, _TEST_START = 70_000, 60_000
# 55,000 pictures to train on, 5,000 to validate and the official 10,000 to test.
_OFFICIAL = {"validation": 5 / 70, "test": 10 / 70}

PICTURE_SETS = {
    "mnist": Description(
        N_("MNIST digits"),
        N_("70,000 handwritten digits, 28×28 pixels each."),
        N_("MNIST: LeCun, Cortes and Burges, from NIST. CC BY-SA 3.0."),
        _OFFICIAL,
    ),
    "fashion-mnist": Description(
        N_("Fashion-MNIST"),
        N_("70,000 small photos of clothes, 28×28 pixels each."),
        N_("Fashion-MNIST: Zalando SE, 2017. MIT licence."),
        _OFFICIAL,
    ),
}


class PictureSet(BaseSource, frozen=True, kw_only=True):
    validates_on_published_training_set = True

    name: Literal["mnist", "fashion-mnist"]

    @property
    def kind(self) -> InputKindName:
        return "digits" if self.meaning == DIGITS else "clothes"

    @property
    def description(self) -> Description:
        return PICTURE_SETS[self.name]

    @property
    def meaning(self) -> Meaning:
        return DIGITS if self.name == "mnist" else _CLOTHES

    @property
    def class_names(self) -> list[str]:
        return [_(name) for name in self.classes]

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("test", "split_seed")

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return settings.training_share_of(_PICTURES)

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        inputs, labels, identity = _unpacked(self.name)
        cuts = [_TEST_START - round(settings.validation * _PICTURES), _TEST_START]
        splits = Splits(*np.split(np.arange(_PICTURES), cuts))
        return Samples(inputs, labels, identity, splits, N_("The test part is the publishers’ own."))


def _file(name: str) -> str:
    return str(resources.path("datasets", f"{name.replace('-', '_')}.npz"))


@lru_cache(maxsize=1)
def _unpacked(name: str) -> tuple[Array, Rows, Identity]:
    with np.load(_file(name)) as arrays:
        inputs = np.concatenate([arrays["x_train"], arrays["x_test"]])[..., None]
        labels = np.concatenate([arrays["y_train"], arrays["y_test"]]).astype(np.int64)
    return inputs, labels, each_alone(inputs)


@cache
def first_pictures(name: str, count: int) -> Array:
    """A preview, without unpacking the rest."""
    with zipfile.ZipFile(_file(name)) as archive, archive.open("x_train.npy") as member:
        np.lib.format.read_magic(member)
        shape = np.lib.format.read_array_header_1_0(member)[0][1:]
        return np.frombuffer(member.read(count * math.prod(shape)), np.uint8).reshape(count, *shape)
