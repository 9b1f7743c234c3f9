"""The features of photos, each computed once. For the thread that owns Keras."""

import dataclasses
import hashlib
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from core.arrays import Array, Floats
from core.data.pretrained import weights_file
from core.data.pretrained.weights_file import SIDE
from core.data.sources.source import Samples
from core.engine.encoder import mobilenet
from core.engine.encoder.graph import last_maps_program
from core.engine.startup import cores
from core.project.layers.pretrained import FEATURES
from core.project.project import Project
from core.samples.dataset import Dataset

Between = Callable[[], object] | None
_BATCH = 8
# About 100 MB.
_MOST_CACHED = 20_000
_by_content: OrderedDict[tuple[object, ...], Floats] = OrderedDict()
_by_samples: WeakKeyDictionary[Samples, Floats] = WeakKeyDictionary()


def last_maps(photo: Array) -> Floats:
    """7 × 7 × 960. Nothing is cached, so it suits a camera's frames."""
    (maps,) = last_maps_program(photo.shape)(np.ascontiguousarray(photo[None], np.uint8))
    return np.asarray(maps[0])


def features_of(photos: Array, between: Between = None) -> Floats:
    """`between` runs after each few photos that were not cached, and may raise to stop."""
    weights_file.require_present()
    photos = np.ascontiguousarray(photos, np.uint8)
    keys = [(photo.shape, hashlib.sha256(photo).digest()) for photo in photos]
    features, new = np.empty((len(photos), FEATURES), np.float32), []
    for row, key in enumerate(keys):
        if key in _by_content:
            features[row] = _by_content[key]
        else:
            new.append(row)
    at_once = _BATCH * cores()
    for first in range(0, len(new), at_once):
        rows = new[first : first + at_once]
        features[rows] = computed_features(photos[rows])
        _by_content.update((keys[row], features[row].copy()) for row in rows)
        while len(_by_content) > _MOST_CACHED:
            _by_content.popitem(last=False)
        if between:
            between()
    return features


def computed_features(photos: Array) -> Floats:
    """Whole batches, and then the rest one by one: every other batch size would compile anew."""
    program, whole = last_maps_program(photos.shape[1:]), len(photos) - len(photos) % _BATCH
    batches = [photos[first : first + _BATCH] for first in range(0, whole, _BATCH)]
    batches += [photo[None] for photo in photos[whole:]]
    with ThreadPoolExecutor(cores()) as pool:
        means = list(pool.map(lambda batch: program(batch)[0].mean(axis=(1, 2)), batches))
    return mobilenet.features_from(np.concatenate(means))


def warm_up() -> None:
    """Trace the network and make its kernels, so that the first photos need not wait for that."""
    computed_features(np.zeros((_BATCH * cores() + 1, SIDE, SIDE, 3), np.uint8))


def encoded(project: Project, dataset: Dataset, between: Between = None) -> Dataset:
    """What the layers after the encoder learn from: features in the place of photos."""
    if not project.has_encoder:
        return dataset
    if dataset.samples not in _by_samples:
        _by_samples[dataset.samples] = features_of(dataset.inputs, between)
    samples = dataclasses.replace(dataset.samples, inputs=_by_samples[dataset.samples])
    unscaled = replace(dataset.preparation, offset=(0.0,), factor=(1.0,))
    return dataclasses.replace(dataset, samples=samples, preparation=unscaled)


def as_features(inputs: Array, between: Between = None) -> Floats:
    """Photos, or rows that are features already."""
    return features_of(inputs, between) if inputs.ndim == 4 else inputs
