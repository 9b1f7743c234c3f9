"""Why did it say that? For one photo, quickly enough for a camera. Call on the thread that owns Keras."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Array, Floats, Rows
from core.jobs.familiar_drawings import unfamiliar_drawings
from core.jobs.saliency import log_odds
from core.jobs.training import dataset_of
from core.jobs.weights import Model
from core.project.project import Project
from core.project.tasks.classification import is_unsure
from core.samples.dataset import Dataset
from core.samples.input_kinds.photos import can_use_pretrained

NEAREST = 4
# A stranger is well below (by this factor) the likeness that all but this share of the training photos reach.
_MARGIN, _ODD_ONES = 0.6, 0.05
# So that photos that are all nearly the same do not make every other view of their class a stranger.
_HIGHEST_THRESHOLD = 0.5
_MOST_COMPARED = 1000
# Without an encoder, this many patches across and down are covered in turn.
_PATCHES = 5


@dataclass(frozen=True, eq=False)
class Explanation:
    # One for each class.
    probabilities: Array
    # A coarse grid over the whole photo: from 0 to 1, how much each place speaks for the likeliest class.
    heat: Floats
    # The training photos that are most like it, the nearest first, and their labels.
    # Both are empty without the pretrained network, whose features measure likeness.
    nearest: Array
    nearest_labels: Array
    # Whether it is less like any training photo than new photos of the classes are.
    is_unfamiliar: bool

    @property
    def is_unsure(self) -> bool:
        return self.is_unfamiliar or is_unsure(self.probabilities)


def explain(model: Model, photo: Array, dataset: Dataset | None = None) -> Explanation:
    """`photo` has the shape of a sample. `dataset` is `dataset_of` these weights, if that is at hand."""
    if not model.project.has_encoder:
        return _by_covering(model, photo)
    from core.engine.encoder.features import last_maps
    from core.engine.encoder.mobilenet import features_from

    maps = last_maps(photo)
    features = features_from(means_without_each(maps))
    answers = model.answers(features)
    heat = heat_of_places(answers, maps.shape)
    if not can_use_pretrained(model.project):
        # An imported model comes without its photos.
        return Explanation(answers[0], heat, photo[None][:0], np.zeros(0, int), is_unfamiliar=False)
    dataset = dataset or dataset_of(model.project, model.checkpoint())
    known = known_photos(model.project, dataset)
    likeness = known.likeness(features[:1])[0]
    rows = known.rows[np.argsort(-likeness, kind="stable")[:NEAREST]]
    return Explanation(
        probabilities=answers[0],
        heat=heat,
        nearest=dataset.inputs[rows],
        nearest_labels=dataset.labels[rows],
        is_unfamiliar=bool(likeness.max() < known.threshold),
    )


def unfamiliar(model: Model, samples: Array) -> Array:
    """Whether each is unlike every class. It takes the user's own photos or drawings to tell."""
    if not (model.project.has_encoder and can_use_pretrained(model.project) and len(samples)):
        return unfamiliar_drawings(model, samples)
    from core.engine.encoder.features import features_of

    known = known_photos(model.project, dataset_of(model.project, model.checkpoint()))
    return np.asarray(known.likeness(features_of(samples)).max(axis=1) < known.threshold)


def means_without_each(maps: Floats) -> Floats:
    """The mean over all places, and then with each one left out, which takes no second pass."""
    places = maps.reshape(-1, maps.shape[-1])
    without_each = (places.sum(axis=0) - places) / (len(places) - 1)
    return np.vstack([places.mean(axis=0), without_each])


def heat_of_places(answers: Array, shape: tuple[int, ...]) -> Floats:
    """From the answers to `means_without_each`. The rim that it does not see is half a place wide."""
    return np.pad(_heat(answers).reshape(shape[:2]).repeat(2, 0).repeat(2, 1), 1)


def _heat(answers: Array) -> Floats:
    """How far the first row's best guess falls in each of the other rows."""
    odds = log_odds(answers, int(answers[0].argmax()))
    harm = np.maximum(odds[0] - odds[1:], 0)
    return np.asarray(harm / (harm.max() or 1), np.float32)


def _by_covering(model: Model, photo: Array) -> Explanation:
    """Any network can be asked again, with one patch after another painted in the photo's mean colour."""
    down, across = (np.arange(side) * _PATCHES // side for side in photo.shape[:2])
    patch_of = (down[:, None] * _PATCHES + across)[..., None]
    colour = photo.mean(axis=(0, 1)).round().astype(np.uint8)
    covered = [np.where(patch_of == patch, colour, photo) for patch in range(_PATCHES**2)]
    answers = model.answers(np.array([photo, *covered]))
    heat = _heat(answers).reshape(_PATCHES, _PATCHES)
    return Explanation(answers[0], heat, photo[None][:0], np.zeros(0, int), is_unfamiliar=False)


class KnownPhotos:
    """The training photos among the features, and how like one of them a photo of their classes is."""

    def __init__(self, features: Floats, rows: Rows, groups: Array) -> None:
        self.rows = rows
        self._directions = _unit(features[rows])
        # Each is compared with the other scenes only, as a new photo would be.
        asked = np.arange(0, len(rows), 1 + len(rows) // _MOST_COMPARED)
        is_other_scene = groups[rows[asked], None] != groups[rows]
        best = np.where(is_other_scene, self.likeness(features[rows[asked]]), -1).max(axis=1)
        self.threshold = min(_MARGIN * float(np.quantile(best, _ODD_ONES)), _HIGHEST_THRESHOLD)

    def likeness(self, features: Floats) -> Floats:
        """The cosine between each row of features and each training photo's."""
        return np.asarray(np.einsum("if,jf->ij", _unit(features), self._directions))


def _unit(features: Floats) -> Floats:
    return np.asarray(features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-12))


@lru_cache(maxsize=1)
def known_photos(project: Project, dataset: Dataset) -> KnownPhotos:
    from core.engine.encoder.features import encoded

    return KnownPhotos(encoded(project, dataset).inputs, np.unique(dataset.train), dataset.identity.groups)
