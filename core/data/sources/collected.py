"""The photos that the user records, adds and deletes. A take always stays in one part."""

from dataclasses import replace
from functools import lru_cache
from typing import Self

import numpy as np
from msgspec import structs
from numpy.random import Generator

from core.data.identity import Identity, merged_groups
from core.data.images.collection import FEWEST_CLASSES, PhotoCollection, image_set_of
from core.data.images.image_set import ImageSet
from core.data.shared import Shared
from core.data.sources.named_splits import HELD_OUT
from core.data.sources.photos import (
    OWN_PHOTOS,
    FewScenes,
    PhotoSource,
    ask_for_other_places,
    photo_identity,
    scenes_of_each,
    split_photos,
    too_alike_among,
)
from core.data.sources.source import Description, Drawings, Meaning, Samples, some_names
from core.data.splits import SplitSettings
from core.i18n import N_, _, number
from core.problems import Problem

# The scenes that every class needs for each part. With three, a test part would leave only one to learn from.
_FEWEST_SCENES = {"validation": 2, "test": 4}


class CollectedPhotos(PhotoSource, frozen=True, kw_only=True):
    no_score_label = N_("no score until a second take in another place")

    contents: Shared[PhotoCollection]
    # From `compared`. Comparing the pictures is too slow to do whenever the window asks.
    few_scenes: FewScenes = ()
    # Whether the project's split scores them all the same. `Data` keeps it up to date.
    is_leaky: bool = False

    def __post_init__(self) -> None:
        if len(self.collection.classes) < FEWEST_CLASSES:
            raise ValueError("classes")

    def for_split(self, settings: SplitSettings) -> Self:
        is_leaky = bool(self.few_scenes) and settings.split == "random" and not self._has_takes
        return self if is_leaky == self.is_leaky else structs.replace(self, is_leaky=is_leaky)

    def compared(self) -> FewScenes:
        """Finds the bursts among the photos from files. Any thread may call this."""
        collection = self.collection
        if self._named_splits or all(batch.is_take for batch in collection.batches):
            return ()
        images = self.image_set
        identity = _identity_with_takes(collection) if self._has_takes else photo_identity(images)
        found, enough = scenes_of_each(images, identity), max(_FEWEST_SCENES.values())
        short = (each for each in collection.classes if found[each.name] < min(each.scenes, enough))
        return tuple((each.name, found[each.name]) for each in short)

    @property
    def _scenes(self) -> dict[str, int]:
        """Of each class. Where there are no takes, a burst counts as in a folder: see `_too_alike`."""
        few = dict(self.few_scenes if self._has_takes else ())
        return {each.name: few.get(each.name, each.scenes) for each in self.collection.classes}

    @property
    def _too_alike(self) -> tuple[str, ...]:
        if self._has_takes or self.is_leaky or not self.few_scenes:
            return ()
        return too_alike_among(self._scenes | dict(self.few_scenes))

    @property
    def collection(self) -> PhotoCollection:
        return self.contents.value

    @property
    def image_set(self) -> ImageSet:
        return image_set_of(self.collection)

    @property
    def white(self) -> float:
        return self.collection.white

    @property
    def is_only_copy(self) -> bool:
        return self.collection.size > 0

    @property
    def description(self) -> Description:
        return OWN_PHOTOS

    @property
    def title(self) -> str:
        """The count tells apart the states that runs trained on."""
        return f"{self.collection.name or _('My photos')} ({number(self.collection.size)})"

    @property
    def meaning(self) -> Meaning:
        names = tuple(each.name for each in self.collection.classes)
        return Meaning(shape=self.collection.shape, classes=names)

    @property
    def _has_takes(self) -> bool:
        return any(batch.is_take for batch in self.collection.batches)

    @property
    def _named_splits(self) -> list[str]:
        named = {batch.split for batch in self.collection.batches}
        return [name for name, split in HELD_OUT.items() if split in named]

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return (*self._named_splits, *self.missing_splits, *(["split"] if self._has_takes else []))

    @property
    def missing_splits(self) -> tuple[str, ...]:
        fewest = 1 if self._too_alike else min(self._scenes.values())
        named = self._named_splits
        return tuple(name for name in HELD_OUT if name not in named and fewest < _FEWEST_SCENES[name])

    @property
    def why_no_score(self) -> str:
        if len(self.missing_splits) < len(HELD_OUT):
            return ""
        if self._too_alike:
            return ask_for_other_places(self._too_alike)
        names = [name for name, count in self._scenes.items() if count < 2]
        return _(
            "For a score, record a second take of {names} in another place. "
            "The frames of one take are too alike to test each other."
        ).format(names=some_names(names))

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return self.possible(settings).training_share_of(self.collection.size)

    def possible(self, settings: SplitSettings) -> SplitSettings:
        return structs.replace(
            super().possible(settings), split="auto" if self._has_takes else settings.split
        )

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        if empty := next((each for each in self.collection.classes if not each.size), None):
            headline = _("“{name}” has no photos yet.").format(name=empty.name)
            raise Problem(headline, _("Record or add some in the Data tab, or delete the class."))
        images = self.image_set
        if not self._has_takes:
            return split_photos(images, photo_identity(images), self.possible(settings), shuffler)
        identity = _identity_with_takes(self.collection)
        samples = split_photos(images, identity, self.possible(settings), shuffler)
        method = N_("Takes and near copies stay in one part. Different scenes: {count}.")
        return replace(samples, method=method, details={"count": len(np.unique(identity.groups))})


@lru_cache(maxsize=2)
def _identity_with_takes(collection: PhotoCollection) -> Identity:
    images, batches = image_set_of(collection), collection.batches
    identity, classes = photo_identity(images), len(images.classes)
    scenes = np.concatenate([np.full(len(batch.pixels), batch.scene) for batch in batches])
    takes = np.where(scenes > 0, -(scenes * classes + images.labels), np.arange(len(scenes)))
    # All classes are filmed before the same wall. A frame that looks like one of another class gives no
    # answer away, and joining the two would soon leave nothing to split.
    near_copies = identity.groups * classes + images.labels
    return replace(identity, groups=merged_groups(takes, near_copies, images.original))
