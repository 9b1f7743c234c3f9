"""Labelled pictures and drawings, as a project's network reads them."""

from pathlib import Path
from typing import IO

import numpy as np

from core.arrays import Array
from core.data.formats.reading import holds_numbers, read_numbers
from core.data.handwriting.strokes import read_strokes
from core.data.identity import Identity, content_fingerprints, groups_by_key, merged_groups
from core.data.images.folder_reader import read_samples
from core.data.images.image_set import ImageSet
from core.data.images.near_copies import near_copy_groups, signatures
from core.data.images.pictures import decode_picture
from core.data.sources.drawings import drawing_fingerprints, named_writer_keys
from core.i18n import _
from core.problems import unreadable
from core.project.project import Project
from core.samples.input_kinds import picture_kind
from core.samples.labelled import Labelled, class_numbers, of_known_classes
from core.samples.suffixes import is_strokes_file


def labelled_pictures(project: Project, path: Path) -> Labelled:
    if is_strokes_file(path):
        found = _drawings(project, path)
    elif holds_numbers(path):
        found = _pixels(project, path)
    else:
        found = _folder(project, path)
    return of_known_classes(project, found)


def _identity(project: Project, pictures: Array) -> Identity:
    fingerprints = content_fingerprints(pictures)
    if project.source.kind == "photos":
        return Identity(fingerprints, near_copy_groups(pictures), signatures(pictures))
    return Identity(fingerprints, merged_groups(fingerprints[:, 0]))


def _drawings(project: Project, path: Path) -> Labelled:
    pictures = picture_kind(project).read(project, path)[0]
    drawings = read_strokes(path)
    kept = [row for row, each in enumerate(drawings) if each.label is not None and pictures[row] is not None]
    if not kept:
        raise unreadable(path, _("None of its drawings has a label."))
    inputs = np.array([pictures[row] for row in kept])
    labels = class_numbers(project, [str(drawings[row].label) for row in kept])
    answered = tuple(drawings[row] for row in kept)
    own, writers = drawing_fingerprints(answered), named_writer_keys(answered)
    fingerprints = np.column_stack([own, content_fingerprints(inputs), writers])
    identity = Identity(fingerprints, merged_groups(own, groups_by_key(writers)))
    note = _("Left out, because they have no answer: {count}.").format(count=len(drawings) - len(kept))
    return Labelled(
        inputs, labels, identity, (note,) if len(kept) < len(drawings) else (), grouped_by="writer"
    )


def _pixels(project: Project, path: Path) -> Labelled:
    images, shape = read_numbers(path), project.source.shape
    if not isinstance(images, ImageSet) or images.pixels.shape[1:] != shape:
        cause = _("This network reads pictures of {width}×{height} pixels, and these numbers are not such.")
        raise unreadable(path, cause.format(width=shape[1], height=shape[0]))
    labels = class_numbers(project, images.classes)[images.labels]
    return Labelled(images.pixels, labels, _identity(project, images.pixels))


def _folder(project: Project, path: Path) -> Labelled:
    kind, shape = picture_kind(project), project.source.shape

    def prepare(file: IO[bytes]) -> Array:
        """A page with nothing to read counts as a blank picture, and so most likely as a mistake."""
        sample = kind.sample_of(project, decode_picture(file, kind.detail(project), project.source.white))
        return np.zeros(shape, np.uint8) if sample is None else sample

    pictures, files, skipped = read_samples(path, shape, prepare)
    labels = class_numbers(project, [file.label for file in files])
    note = _("Files that could not be used: {count}.").format(count=len(skipped))
    return Labelled(pictures, labels, _identity(project, pictures), (note,) if skipped else ())
