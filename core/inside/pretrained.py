"""What the pretrained network makes of one photo, before any layer of the user's."""

from dataclasses import dataclass
from functools import cache

import numpy as np

import resources
from core.arrays import Array
from core.i18n import language
from core.jobs.explaining import heat_of_places, means_without_each

MAPS_SHOWN = 8
GUESSES = 5
# Among `mobilenet.feature_maps`: the first convolution, the second stage, and the last convolution.
_EARLY_MIDDLE_LATE = (0, 2, -1)


@dataclass(frozen=True, eq=False)
class MapRow:
    """Some of the maps at one depth."""

    # Of all its maps together.
    shape: tuple[int, ...]
    # Maps × height × width, each from 0 at its own lowest value to 1 at its highest.
    maps: Array


@dataclass(frozen=True, eq=False)
class Sight:
    rows: list[MapRow]
    # The likeliest of its own 1,000 classes, by their numbers.
    guesses: Array
    probabilities: Array


def sight_of(photo: Array) -> Sight:
    """For the thread that owns Keras."""
    from core.engine.encoder.graph import maps_of
    from core.engine.pairing import paired

    maps = [np.asarray(each)[0] for each in maps_of(paired(photo[None]))]
    rows = [_most_varied(maps[depth]) for depth in _EARLY_MIDDLE_LATE]
    return Sight(rows, *_likeliest(_probabilities(maps[-1].mean(axis=(0, 1)))))


@dataclass(frozen=True, eq=False)
class OwnGuesses:
    # As in `Sight`.
    guesses: Array
    probabilities: Array
    heat: Array | None


def own_guesses(photo: Array, with_heat: bool) -> OwnGuesses:
    """Quickly enough for a camera. For the thread that owns Keras."""
    from core.engine.encoder.features import last_maps

    maps = last_maps(photo)
    means = means_without_each(maps)
    answers = _probabilities(means if with_heat else means[:1])
    return OwnGuesses(*_likeliest(answers[0]), heat_of_places(answers, maps.shape) if with_heat else None)


def _probabilities(means: Array) -> Array:
    from core.engine.encoder.mobilenet import imagenet_logits

    logits = imagenet_logits(means).astype(float)
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def _likeliest(probabilities: Array) -> tuple[Array, Array]:
    guesses = np.argsort(-probabilities)[:GUESSES]
    return guesses, probabilities[guesses]


def _most_varied(maps: Array) -> MapRow:
    chosen = np.moveaxis(maps[..., np.argsort(-maps.std(axis=(0, 1)))[:MAPS_SHOWN]], 2, 0)
    above_lowest = chosen - chosen.min(axis=(1, 2), keepdims=True)
    return MapRow(maps.shape, above_lowest / np.maximum(above_lowest.max(axis=(1, 2), keepdims=True), 1e-12))


def class_names(numbers: Array) -> list[str]:
    return [_names(language())[number] for number in numbers.tolist()]


@cache
def _names(code: str) -> list[str]:
    """The file has a column for each language. They would double the catalogue that translators keep."""
    text = resources.path("datasets", "imagenet_classes.tsv").read_text(encoding="utf-8")
    header, *rows = (line.split("\t") for line in text.splitlines())
    column = header.index(code if code in header else "en")
    return [row[column] for row in rows]
