"""Photos that the user gathers class by class, from the camera, videos and folders.

Every edit gives a new collection that shares its untouched batches with the old one, so neither Undo nor the
runs in a project file hold a photo twice.
"""

import hashlib
import math
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import count
from typing import Literal

import msgspec
import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.images.image_set import MOST_BYTES, ImageSet, White
from core.data.splits import TRAIN
from core.data.tables.spelling import category_key, tidy
from core.data.tables.table import MOST_CATEGORIES
from core.i18n import _, number
from core.problems import Problem

FEWEST_CLASSES = 2
# Deleting a photo copies its batch, so batches are small.
_BATCH_SIZE = 50
_KEY_FRAMES = 7


class PhotoBatch(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """The frames of one take, or some photos from files."""

    # uint8: photos × height × width × 1 or 3.
    pixels: np.ndarray
    # Takes of a class that show the same scene have the same number. 0 for photos from files.
    scene: int = 0
    # The part that their folder named, as in `ImageSet`.
    split: int = TRAIN

    def __post_init__(self) -> None:
        if self.pixels.dtype != np.uint8 or self.pixels.ndim != 4 or not self.pixels.size:
            raise ValueError("pixels")
        if self.split not in range(3) or not 0 <= self.scene < 2**31:
            raise ValueError("batches")

    @property
    def is_take(self) -> bool:
        return self.scene > 0


def _key_frames(frames: Array) -> Array:
    """Few enough that a frame's nearest neighbours are not all from its own take."""
    return np.take(frames, np.linspace(0, len(frames) - 1, _KEY_FRAMES).astype(int), axis=0)


class PhotoClass(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    name: str
    batches: tuple[PhotoBatch, ...] = ()

    @property
    def size(self) -> int:
        return sum(len(batch.pixels) for batch in self.batches)

    @property
    def takes(self) -> list[PhotoBatch]:
        return [batch for batch in self.batches if batch.is_take]

    @property
    def scenes(self) -> int:
        """How many pieces it has to share out among the parts. A photo from a file counts as one."""
        photos = [batch for batch in self.batches if not batch.is_take and batch.split == TRAIN]
        return len({take.scene for take in self.takes}) + sum(len(batch.pixels) for batch in photos)

    @property
    def places(self) -> list[tuple[PhotoBatch, int]]:
        """For each of its photos, the batch and the row in it."""
        return [(batch, row) for batch in self.batches for row in range(len(batch.pixels))]

    def shares_photos_with(self, other: "PhotoClass") -> bool:
        """By the first photo of each batch, since a project that is opened again has new arrays."""
        theirs = [batch.pixels[0] for batch in other.batches]
        return any(np.array_equal(batch.pixels[0], first) for batch in self.batches for first in theirs)

    def scenes_like(self, frames: Array) -> set[int]:
        """The scenes that these frames are near copies of."""
        from core.data.images.near_copies import near_copy_groups

        takes = self.takes
        if not takes:
            return set()
        compared = [*(take.pixels for take in takes), frames]
        groups = near_copy_groups(np.concatenate([_key_frames(each) for each in compared]))
        *earlier, own = map(set, groups.reshape(len(compared), -1))
        return {take.scene for take, theirs in zip(takes, earlier, strict=True) if theirs & own}

    def with_take(self, frames: Array, alike: Collection[int]) -> "PhotoClass":
        """The take makes one scene with those that are `alike`."""
        new = PhotoBatch(pixels=frames, scene=1 + max((take.scene for take in self.takes), default=0))
        batches = [replace(each, scene=new.scene) if each.scene in alike else each for each in self.batches]
        return replace(self, batches=(*batches, new))

    def with_photos(self, pixels: Array, split: int = TRAIN) -> "PhotoClass":
        pieces = (pixels[first : first + _BATCH_SIZE] for first in range(0, len(pixels), _BATCH_SIZE))
        added = (PhotoBatch(pixels=piece, split=split) for piece in pieces)
        return replace(self, batches=(*self.batches, *added))

    def without(self, photos: Collection[int]) -> "PhotoClass":
        """`photos` are counted through all of its batches."""
        is_kept = ~np.isin(np.arange(self.size), list(photos))
        batches, first = [], 0
        for batch in self.batches:
            kept = is_kept[first : first + len(batch.pixels)]
            first += len(kept)
            if kept.any():
                batches.append(batch if kept.all() else replace(batch, pixels=batch.pixels[kept]))
        return replace(self, batches=tuple(batches))


class PhotoCollection(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    # Of the folder that it began as, if any.
    name: str = ""
    shape: tuple[int, int, Literal[1, 3]]
    classes: tuple[PhotoClass, ...] = ()
    white: White = 0

    def __post_init__(self) -> None:
        if any(batch.pixels.shape[1:] != self.shape for batch in self.batches) or min(self.shape) < 1:
            raise ValueError("shape")

    @property
    def batches(self) -> list[PhotoBatch]:
        return [batch for each in self.classes for batch in each.batches]

    @property
    def size(self) -> int:
        return sum(each.size for each in self.classes)

    @property
    def labels(self) -> Array:
        """Of every photo, class after class."""
        return np.repeat(np.arange(len(self.classes)), [each.size for each in self.classes])

    def place_of(self, name: str) -> int | None:
        """Of the class with this name, however it is spelled."""
        keys = [category_key(each.name) for each in self.classes]
        return keys.index(category_key(name)) if category_key(name) in keys else None

    def with_class(self, label: int, changed: PhotoClass) -> "PhotoCollection":
        edited = replace(self, classes=(*self.classes[:label], changed, *self.classes[label + 1 :]))
        most = MOST_BYTES // math.prod(self.shape)
        if edited.size > most:
            cause = _("A project holds at most {most} photos of this size. Delete some first.")
            raise Problem(_("There is no room for more photos."), cause.format(most=number(most)))
        return edited

    def with_new_class(self, name: str = "") -> "PhotoCollection":
        if len(self.classes) + 1 >= MOST_CATEGORIES:
            cause = _("It has {count} classes, and fewer than {most} would fit.")
            cause = cause.format(count=number(len(self.classes) + 1), most=number(MOST_CATEGORIES))
            raise Problem(_("There is no room for more classes."), cause)
        numbered = (_("Class {number}").format(number=each) for each in count(len(self.classes) + 1))
        name = name or next(each for each in numbered if self.place_of(each) is None)
        return replace(self, classes=(*self.classes, PhotoClass(name=name)))

    def renamed(self, label: int, name: str) -> "PhotoCollection":
        name = tidy(name)
        if not name:
            raise Problem(_("A class needs a name."), "")
        if self.place_of(name) not in (None, label):
            raise Problem(_("There is already a class called “{name}”.").format(name=name), "")
        return self.with_class(label, replace(self.classes[label], name=name))

    def has_classes_of(self, earlier: "PhotoCollection") -> bool:
        """Whether each class is the one that stood in its place, by its name or else by its photos."""
        if (self.shape, len(self.classes)) != (earlier.shape, len(earlier.classes)):
            return False
        return all(
            now.name == then.name or now.shares_photos_with(then)
            for now, then in zip(self.classes, earlier.classes, strict=True)
        )

    def without_class(self, label: int) -> "PhotoCollection":
        """An empty class takes the place of one that the network cannot do without."""
        return replace(self, classes=self.classes[:label] + self.classes[label + 1 :]).filled_up()

    def filled_up(self) -> "PhotoCollection":
        return self if len(self.classes) >= FEWEST_CLASSES else self.with_new_class().filled_up()

    def with_images(self, images: ImageSet) -> "PhotoCollection":
        """Each of their classes joins the class of the same name, or becomes a new one."""
        merged = self
        for name, split, pixels in _by_class(images):
            if merged.place_of(name) is None:
                merged = merged.with_new_class(name)
            label = merged.place_of(name)
            assert label is not None
            merged = merged.with_class(label, merged.classes[label].with_photos(pixels, split))
        return merged


def _by_class(images: ImageSet) -> Iterator[tuple[str, int, Array]]:
    for label, name in enumerate(images.classes):
        for split in np.unique(images.split[images.labels == label]).tolist():
            rows = np.flatnonzero((images.labels == label) & (images.split == split))
            # A slice takes no memory of its own, and a folder's photos come one after another.
            is_stretch = rows[-1] - rows[0] + 1 == len(rows)
            yield name, split, images.pixels[rows[0] : rows[-1] + 1] if is_stretch else images.pixels[rows]


@lru_cache(maxsize=1)
def collection_of(images: ImageSet) -> PhotoCollection:
    batches: dict[str, PhotoClass] = {name: PhotoClass(name=name) for name in images.classes}
    for name, split, pixels in _by_class(images):
        batches[name] = batches[name].with_photos(pixels, split)
    return PhotoCollection(
        name=images.name, shape=images.pixels.shape[1:], classes=tuple(batches.values()), white=images.white
    )


@lru_cache(maxsize=2)
def image_set_of(collection: PhotoCollection) -> ImageSet:
    """All of its photos in one array, class after class. It must have at least one."""
    batches, classes = collection.batches, collection.classes
    pixels = np.concatenate([batch.pixels for batch in batches])
    first: dict[bytes, int] = {}
    return ImageSet(
        name=collection.name,
        classes=tuple(each.name for each in classes),
        pixels=pixels,
        labels=collection.labels,
        original=np.array(
            [first.setdefault(hashlib.sha256(p).digest(), row) for row, p in enumerate(pixels)]
        ),
        split=np.concatenate([np.full(len(batch.pixels), batch.split) for batch in batches]),
        white=collection.white,
    )
