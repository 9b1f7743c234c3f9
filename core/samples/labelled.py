"""Samples with their right answers, from a file that a project did not train on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from core.arrays import Array
from core.data.identity import Identity
from core.data.sequences.steps import SeriesSteps
from core.data.tables.row_inputs import CategoryInput
from core.i18n import _
from core.problems import Problem
from core.project.project import Project

# With more samples than this of classes that the network lacks, the two do not belong together.
_MOST_UNKNOWN = 0.05


@dataclass(frozen=True, eq=False)
class Labelled:
    inputs: Array
    labels: Array
    identity: Identity
    notes: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    steps: SeriesSteps | None = None
    # The column or field that names a sample's subject or writer, if its last fingerprint is of that.
    grouped_by: str = ""

    def only(self, kept: Array, *notes: str) -> "Labelled":
        whole = self.identity
        signatures = whole.signatures[kept] if whole.signatures.size else whole.signatures
        groups = np.unique(whole.groups[kept], return_inverse=True)[1]
        identity = Identity(whole.fingerprints[kept], groups, signatures)
        texts, steps = tuple(compress(self.texts, kept)), self.steps and self.steps.only(kept)
        notes = (*self.notes, *notes)
        return Labelled(self.inputs[kept], self.labels[kept], identity, notes, texts, steps, self.grouped_by)


def class_numbers(project: Project, names: Sequence[str]) -> Array:
    """The network's number for each name, or −1. A built-in class also goes by its translated name."""
    source = project.source
    spellings = [CategoryInput("", classes) for classes in (source.classes, source.class_names)]
    places = np.array([[each.place_of(name) for name in names] for each in spellings])
    alike = np.nan_to_num(np.fmin(*places), nan=-1)
    # The very same name goes first, since “a” and “A” may be two classes.
    exact = {name: place for place, name in enumerate(source.classes)}
    return np.array([exact.get(name, place) for name, place in zip(names, alike, strict=True)], np.int64)


def of_known_classes(project: Project, found: Labelled) -> Labelled:
    """Without the samples whose label is −1, which must be few."""
    is_known = found.labels >= 0
    if is_known.all():
        return found
    count = np.count_nonzero(~is_known)
    if count > _MOST_UNKNOWN * len(is_known):
        cause = _("{count} of its {all} samples are of none of the network’s classes: {classes}.")
        classes = ", ".join(project.source.class_names[:20])
        raise Problem(
            _("The data has other classes than the network."),
            cause.format(count=count, all=len(is_known), classes=classes),
        )
    note = _("Left out, because the network lacks their class: {count}.")
    return found.only(is_known, note.format(count=count))
