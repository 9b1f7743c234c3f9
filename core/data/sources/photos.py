"""Folders of pictures: the user's own, and the generated shapes that stand in for one in lessons."""

import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace
from numpy.random import Generator

from core.arrays import Rows
from core.data.identity import Identity, content_fingerprints
from core.data.images.collection import PhotoCollection, collection_of
from core.data.images.image_set import LARGEST_SIZE, SMALLEST_SIZE, ImageSet, Skipped
from core.data.shared import Shared
from core.data.sources.generated import GENERATED
from core.data.sources.named_splits import named_settings
from core.data.sources.source import (
    IMPORTED,
    BaseSource,
    Description,
    Drawings,
    InputKindName,
    Meaning,
    Samples,
    some_names,
)
from core.data.splits import TEST, TRAIN, VALIDATION, SplitSettings, grouped_split, in_order, stratified_split
from core.data.tables.table import FEWEST_IN_CLASS
from core.data.tables.usable import require_classes, require_trained
from core.i18n import N_, _

SHAPES = ("circle", "square", "star", "triangle")
_PICTURES_OF_EACH_SHAPE = 100
# The classes that near copies leave short of scenes, and how many each has.
FewScenes = tuple[tuple[str, int], ...]
OWN_PHOTOS = Description(N_("My own data"), "", "", {"scaling": "standard", "validation": 0.15, "test": 0.15})


class PhotoSource(BaseSource, frozen=True, kw_only=True):
    split_choices = ("auto", "random")

    name: Literal["imported"] = IMPORTED

    @property
    def image_set(self) -> ImageSet:
        raise NotImplementedError

    @property
    def kind(self) -> InputKindName:
        return "photos"

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        images = self.image_set
        require_classes(images.labels, images.classes)
        return split_photos(images, photo_identity(images), self.possible(settings), shuffler)


def split_photos(
    images: ImageSet, identity: Identity, settings: SplitSettings, shuffler: Generator
) -> Samples:
    """A split that the folder names is kept, and takes the copies of its pictures with it."""
    at_random = settings.split == "random"
    if at_random:
        identity = Identity(identity.fingerprints, images.original, identity.signatures)
    groups = identity.groups
    chosen = np.full(len(groups), TRAIN)
    np.maximum.at(chosen, groups, images.split)
    is_named = bool(chosen.any())
    validation = 0 if (chosen == VALIDATION).any() else settings.validation
    test = 0 if (chosen == TEST).any() else settings.test

    if at_random:
        free: Rows = np.flatnonzero((groups == np.arange(len(groups))) & (chosen == TRAIN))
        splits = stratified_split(images.labels, shuffler.permutation(free), validation, test)
    else:
        free = np.flatnonzero(chosen[groups] == TRAIN)
        splits = grouped_split(images.labels, groups, shuffler.permutation(free), validation, test)
    for split, rows in enumerate(splits):
        chosen[groups[rows]] = split
    order = shuffler.permutation(len(groups))
    splits = in_order(order, chosen[groups[order]])
    require_trained(images.labels[splits.train], images.classes)

    samples = partial(Samples, images.pixels, images.labels, identity, splits, is_shuffled=not is_named)
    if at_random:
        return samples(N_("Pictures are split at random, so near copies can be in different parts."))
    if is_named:
        return samples(N_("The folders name their parts. Near copies stay in one part."))
    method = N_("Near copies and bursts stay in one part. Different scenes: {count}.")
    return samples(method, {"count": len(np.unique(groups))})


def too_alike_among(scenes: Mapping[str, int]) -> tuple[str, ...]:
    """The classes with too few scenes to be in every part, unless that leaves two to tell apart."""
    few = tuple(name for name, count in scenes.items() if count < FEWEST_IN_CLASS)
    return few if len(scenes) - len(few) < 2 else ()


def scenes_of_each(images: ImageSet, identity: Identity) -> dict[str, int]:
    groups, labels = identity.groups, images.labels
    return {name: len(np.unique(groups[labels == label])) for label, name in enumerate(images.classes)}


def ask_for_other_places(names: Sequence[str]) -> str:
    return _(
        "For a score, add photos of {names} from other places. "
        "They show only one or two scenes, and near copies cannot test each other."
    ).format(names=some_names(names))


def classes_too_alike(images: ImageSet) -> tuple[str, ...]:
    return () if images.split.any() else too_alike_among(scenes_of_each(images, photo_identity(images)))


class OwnPhotos(PhotoSource, frozen=True, kw_only=True):
    no_score_label = N_("no score until the photos differ more")

    contents: Shared[ImageSet]
    # From `classes_too_alike`. Comparing the pictures is too slow to do whenever the window asks.
    too_alike: tuple[str, ...] = ()
    # Whether the project's split scores them all the same. `Data` keeps it up to date.
    is_leaky: bool = False

    def for_split(self, settings: SplitSettings) -> Self:
        is_leaky = bool(self.too_alike) and settings.split == "random"
        return self if is_leaky == self.is_leaky else replace(self, is_leaky=is_leaky)

    @property
    def missing_splits(self) -> tuple[str, ...]:
        return ("validation", "test") if self.too_alike and not self.is_leaky else ()

    @property
    def why_no_score(self) -> str:
        return ask_for_other_places(self.too_alike) if self.missing_splits else ""

    @property
    def few_scenes(self) -> FewScenes:
        return tuple((name, 1) for name in self.too_alike)

    @property
    def image_set(self) -> ImageSet:
        return self.contents.value

    @property
    def collection(self) -> PhotoCollection:
        return collection_of(self.image_set)

    @property
    def white(self) -> float:
        return self.image_set.white

    @property
    def description(self) -> Description:
        return OWN_PHOTOS

    @property
    def title(self) -> str:
        return self.image_set.name

    @property
    def meaning(self) -> Meaning:
        return Meaning(shape=self.image_set.pixels.shape[1:], classes=self.image_set.classes)

    @property
    def notes(self) -> list[str]:
        return list(self.image_set.notes)

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return self.image_set.skipped

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return (*named_settings(self.image_set.split), *self.missing_splits)

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return self.possible(settings).training_share_of(len(self.image_set.labels))


class GeneratedShapes(PhotoSource, frozen=True, kw_only=True):
    side: Annotated[int, Meta(ge=SMALLEST_SIZE, le=LARGEST_SIZE)] = 28
    colour: bool = False
    # The English name of a shape to leave out.
    without: Literal["", "circle", "square", "star", "triangle"] = ""
    # Other pictures of the same shapes, for a network whose weights are to be transferred.
    second_set: bool = False

    @property
    def image_set(self) -> ImageSet:
        return _drawn(self)

    @property
    def description(self) -> Description:
        return Description(N_("shapes"), "", GENERATED)

    @property
    def meaning(self) -> Meaning:
        classes = tuple(shape for shape in SHAPES if shape != self.without)
        return Meaning(shape=(self.side, self.side, 3 if self.colour else 1), classes=classes)

    @property
    def class_names(self) -> list[str]:
        return [_(name) for name in self.classes]

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return settings.training_share_of(_PICTURES_OF_EACH_SHAPE * len(self.classes))


@lru_cache(maxsize=2)
def photo_identity(images: ImageSet) -> Identity:
    from core.data.images.near_copies import near_copy_groups, signatures

    pixels = images.pixels
    with ThreadPoolExecutor(1) as pool:
        groups = pool.submit(near_copy_groups, pixels)
        fingerprints, signed = content_fingerprints(pixels), signatures(pixels)
    return Identity(fingerprints, groups.result(), signed)


@lru_cache(maxsize=4)
def _drawn(shapes: GeneratedShapes) -> ImageSet:
    from core.data.images.folder_reader import read_image_set
    from core.data.images.shapes import write_shapes

    each = _PICTURES_OF_EACH_SHAPE
    with tempfile.TemporaryDirectory() as folder:
        written, chosen = write_shapes(Path(folder, "all"), 2 * each), Path(folder, "chosen")
        # Under their English names, so that classes and split are the same in every language.
        for shape in shapes.classes:
            (chosen / shape).mkdir(parents=True)
            files = sorted((written / _(shape)).iterdir())
            for file in files[each:] if shapes.second_set else files[:each]:
                file.rename(chosen / shape / file.name)
        return read_image_set(chosen, shapes.side, shapes.colour)
