"""Loading the data that a project names, split and ready to train on. Any thread may call this."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import resources
from core.arrays import Array, Rows
from core.data import points, preparation
from core.data.handwriting.strokes import Drawing
from core.data.images.image_set import ImageSet
from core.data.preparation import Preparation
from core.data.splits import strata, stratified_split, subsample
from core.data.tables.table import Layout
from core.data.tables.usable import require_classes, require_trained, usable_target
from core.i18n import _
from core.problems import Problem
from core.project.project import Data, Project

SPLITS = ("train", "validation", "test")
_OFFICIAL_TEST_START = 60_000
# Mixed with MNIST, this share of the drawings is kept out, and the rest repeat to fill a quarter of an epoch.
_KEPT_OUT = 1 / 3
_MNIST_PER_DRAWING = 3

Loaded = tuple[Array, Array, tuple[Rows, Rows, Rows]]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Raw samples (bytes for pictures, float32 otherwise), and which rows each part holds."""

    inputs: Array
    # Class numbers, or float32 values for regression.
    labels: Array
    train: Rows
    validation: Rows
    test: Rows
    preparation: Preparation
    # The fingerprints of the user's drawings that are in the training part.
    taught: frozenset[str] = frozenset()

    @property
    def is_regression(self) -> bool:
        return self.labels.dtype.kind == "f"

    def rows(self, split: str) -> Rows:
        return {"train": self.train, "validation": self.validation, "test": self.test}[split]


def load(project: Project) -> Dataset:
    return _load(project.data_only)


@lru_cache(maxsize=2)
def _load(project: Project) -> Dataset:
    data, source, drawings = project.data, project.source, project.drawings
    rng = np.random.default_rng(data.split_seed)
    if project.layout:
        inputs, labels, splits = _tabled(project.layout, data, rng)
    elif project.image_set:
        inputs, labels, splits = _photographed(project.image_set, data, rng)
    elif source.has_official_test:
        inputs, labels, splits = _official(source.file, data.validation)
    elif source.uses_drawings:
        inputs, labels, splits = _drawn(drawings, data.validation, data.test)
    else:
        inputs, labels, splits = _with_painted(_generated(data), data)
    train, validation, test = splits
    if data.source == "painted" and not (len(validation) and len(test)):
        raise Problem(_("Paint some points first."), _("Choose a class in “Try it”, and drag on the plane."))
    if not len(validation) or not len(test):
        raise Problem(
            _("There are too few samples to split."),
            _("The validation or test part would be empty. Add samples, or raise its share."),
        )
    if 0 < data.limit < len(train):
        train = subsample(train, strata(labels), data.limit, rng)
    taught = train if source.uses_drawings else train[:0]
    if source.uses_drawings and source.file:
        own_inputs, own_labels, (taught, _none, _kept_out) = _drawn(drawings, 0, _KEPT_OUT)
        repeated = np.resize(taught, max(len(taught), len(train) // _MNIST_PER_DRAWING))
        train = np.concatenate([train, len(inputs) + repeated])
        inputs, labels = np.concatenate([inputs, own_inputs]), np.concatenate([labels, own_labels])
    fitted = preparation.fit(inputs, labels, train, data.scaling)
    fingerprints = frozenset(drawings[row].fingerprint for row in taught)
    return Dataset(inputs, labels, train, validation, test, fitted, fingerprints)


def _tabled(used: Layout, data: Data, rng: np.random.Generator) -> Loaded:
    target = usable_target(used)
    known = ~np.isnan(target.values)
    # A slice copies nothing, which counts in a table of a million rows.
    rows = slice(None) if known.all() else known
    labels = target.values[rows].astype(np.int64 if target.categories else np.float32)
    require_classes(labels, target.categories)
    inputs = used.encode([column.values[rows] for column in used.inputs])
    return (
        inputs,
        labels,
        stratified_split(strata(labels), rng.permutation(len(labels)), data.validation, data.test),
    )


def _photographed(image_set: ImageSet, data: Data, rng: np.random.Generator) -> Loaded:
    """Identical pictures are dealt as one. A part that the folder names is kept as it is."""
    require_classes(image_set.labels, image_set.classes)
    named = np.zeros(len(image_set.labels), int)
    np.maximum.at(named, image_set.original, image_set.split)
    free = np.flatnonzero((image_set.original == np.arange(len(named))) & (named == 0))
    validation, test = (
        0 if (named == split).any() else share for split, share in ((1, data.validation), (2, data.test))
    )
    for split, rows in enumerate(stratified_split(image_set.labels, rng.permutation(free), validation, test)):
        named[rows] = split
    order = rng.permutation(len(named))
    train, checked, tested = (order[named[image_set.original[order]] == split] for split in range(3))
    require_trained(image_set.labels[train], image_set.classes)
    return image_set.pixels, image_set.labels, (train, checked, tested)


def _generated(data: Data) -> Loaded:
    """`count` points train; the other parts are drawn afresh on top of them."""
    rngs = [np.random.default_rng([data.split_seed, split]) for split in range(3)]
    if data.source == "painted":
        drawn = [(np.zeros((0, 2)), np.zeros(0, np.int64))] * 3
    elif data.source == "fourteen":
        places, classes = points.FOURTEEN[:, :2], points.FOURTEEN[:, 2].astype(np.int64)
        drawn = [(places, classes), *((rng.normal(places, 0.3), classes) for rng in rngs[1:])]
    else:
        whole = data.count / (1 - data.validation - data.test)
        counts = [data.count, max(2, round(whole * data.validation)), max(2, round(whole * data.test))]
        drawn = [
            points.generate(data.source, n, data.noise, rng) for n, rng in zip(counts, rngs, strict=True)
        ]
    inputs, labels = (np.concatenate(arrays) for arrays in zip(*drawn, strict=True))
    train, validation, test = np.split(np.arange(len(labels)), np.cumsum([len(y) for _x, y in drawn[:2]]))
    return inputs.astype(np.float32), labels, (train, validation, test)


def _with_painted(generated: Loaded, data: Data) -> Loaded:
    """Painted points are dealt in order, so that each keeps its part as more are added."""
    inputs, labels, splits = generated
    if not data.painted or inputs.shape[1] != 2:
        return generated
    painted = np.array(data.painted, np.float32)
    classes = painted[:, 2].astype(np.int64)
    chosen = stratified_split(classes, np.arange(len(classes)), data.validation, data.test)
    train, validation, test = (
        np.concatenate([a, len(labels) + b]) for a, b in zip(splits, chosen, strict=True)
    )
    return (
        np.concatenate([inputs, painted[:, :2]]),
        np.concatenate([labels, classes]),
        (train, validation, test),
    )


def _official(file: str, validation_share: float) -> Loaded:
    inputs, labels = _pictures(file)
    cuts = [_OFFICIAL_TEST_START - round(validation_share * len(labels)), _OFFICIAL_TEST_START]
    train, validation, test = np.split(np.arange(len(labels)), cuts)
    return inputs, labels, (train, validation, test)


@lru_cache(maxsize=1)
def _pictures(file: str) -> tuple[Array, Rows]:
    with np.load(resources.path("datasets", file)) as arrays:
        inputs = np.concatenate([arrays["x_train"], arrays["x_test"]])[..., None]
        return inputs, np.concatenate([arrays["y_train"], arrays["y_test"]]).astype(np.int64)


def _drawn(drawings: tuple[Drawing, ...], validation: float, test: float) -> Loaded:
    """Dealt in the order they were collected, so that a drawing keeps its part as the collection grows."""
    from core.data.handwriting.digits import pictures_of

    if not drawings:
        raise Problem(
            _("You have not collected any drawings yet."),
            _("Draw digits in “Try it” and say which they were, under “Teach it”."),
        )
    labels = np.array([drawing.label for drawing in drawings])
    return pictures_of(drawings), labels, stratified_split(labels, np.arange(len(labels)), validation, test)
