"""Classes that the user names and draws: a cat and a house, letters, + and −."""

from collections import Counter
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from msgspec.structs import replace
from numpy.random import Generator

from core.arrays import Array, Rows
from core.data.handwriting.digits import SIDE, picture_of
from core.data.handwriting.distortions import distorted_pictures
from core.data.handwriting.strokes import MOST_DRAWINGS, Drawing, label_of, merge
from core.data.handwriting.writers import held_out_writers
from core.data.identity import Identity, merged_groups
from core.data.sources.drawings import drawing_fingerprints, named_writer_keys, writer_keys
from core.data.sources.source import BaseSource, Description, Drawings, InputKindName, Meaning, Samples
from core.data.splits import Splits, SplitSettings, stratified_split
from core.i18n import N_, _, ngettext, number
from core.problems import Problem

MOST_CLASSES = 200
# With fewer, a class could not spare one for the test.
FEWEST_DRAWINGS = 3
# A network chooses between two classes at least, so these stand in until the user names others.
_FIRST_NAMES = ("A", "B")
# Distorted copies bring the training split up to this size, in all and for each class.
_PICTURES, _PICTURES_OF_A_CLASS = 10_000, 500


class DrawnClasses(BaseSource, frozen=True, kw_only=True):
    is_generated = True
    trains_on_copies = True
    split_choices = ("auto", "random")

    name: Literal["drawn-classes"] = "drawn-classes"
    names: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MOST_CLASSES)] = _FIRST_NAMES
    drawings: Drawings = ()

    def __post_init__(self) -> None:
        if len(set(self.names)) < len(self.names):
            raise ValueError("names")
        if not {drawing.class_name for drawing in self.drawings} <= set(self.names):
            raise ValueError("drawings[].label")

    @property
    def kind(self) -> InputKindName:
        return "symbols"

    @property
    def description(self) -> Description:
        about = N_("Name any classes, such as a cat and a house, and draw five of each.")
        # With so few drawings, a validation part would cost a quarter of what there is to learn from.
        return Description(N_("My drawn classes"), about, "", {"validation": 0.0})

    @property
    def meaning(self) -> Meaning:
        return Meaning(shape=(SIDE, SIDE, 1), classes=self.names)

    @property
    def is_private(self) -> bool:
        return bool(self.drawings)

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("split_seed",)

    def has_work_missing_from(self, other: BaseSource) -> bool:
        theirs = other.drawings if isinstance(other, DrawnClasses) else ()
        return not {each.fingerprint for each in self.drawings} <= {each.fingerprint for each in theirs}

    # Editing

    def adding(self, more: Drawings) -> "DrawnClasses":
        """A new label becomes a class, and takes the place of a stand-in that has no drawings."""
        drawings = merge(self.drawings, more)
        if len(drawings) > MOST_DRAWINGS:
            most = _("A collection can hold up to {count} drawings.").format(count=number(MOST_DRAWINGS))
            raise Problem(_("There are too many drawings."), most)
        drawn = list(dict.fromkeys(drawing.class_name for drawing in drawings))
        new = sorted(set(drawn) - set(self.names))
        kept = [name for name in self.names if not new or name in drawn or name not in _FIRST_NAMES]
        return self._with([*kept, *new], drawings)

    def with_class(self, name: str) -> "DrawnClasses":
        return self._with([*self.names, name], self.drawings)

    def without_class(self, name: str) -> "DrawnClasses":
        drawings = tuple(drawing for drawing in self.drawings if drawing.class_name != name)
        return self._with([other for other in self.names if other != name], drawings)

    def without_drawing(self, drawing: Drawing) -> "DrawnClasses":
        return replace(self, drawings=tuple(other for other in self.drawings if other != drawing))

    def renamed(self, old: str, new: str) -> "DrawnClasses":
        """If there is a class called `new` already, the two become one."""
        drawings = tuple(
            replace(drawing, label=label_of(new)) if drawing.class_name == old else drawing
            for drawing in self.drawings
        )
        return self._with([new if name == old else name for name in self.names], drawings)

    def _with(self, names: list[str], drawings: Drawings) -> "DrawnClasses":
        names = list(dict.fromkeys(names))
        if len(names) > MOST_CLASSES:
            most = _("A collection can have up to {count} classes.").format(count=MOST_CLASSES)
            raise Problem(_("There are too many classes."), most)
        stand_ins = [name for name in _FIRST_NAMES if name not in names]
        return replace(self, names=(*names, *stand_ins[: max(0, 2 - len(names))]), drawings=drawings)

    # Loading

    @property
    def shortfall(self) -> str:
        """What must still be drawn before a network can learn. Empty if nothing."""
        counts = Counter(drawing.class_name for drawing in self.drawings)
        for name in self.names:
            if (count := FEWEST_DRAWINGS - counts[name]) > 0:
                text = ngettext(
                    "“{name}” needs {count} more drawing.", "“{name}” needs {count} more drawings.", count
                )
                return text.format(name=name, count=count)
        return ""

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        if not self.drawings:
            return 0
        return max(
            self._pictures_of_a_class * len(self.names), settings.training_share_of(len(self.drawings))
        )

    @property
    def _pictures_of_a_class(self) -> int:
        return max(_PICTURES // len(self.names), _PICTURES_OF_A_CLASS)

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        if self.shortfall:
            raise Problem(_("There are too few drawings to learn from."), self.shortfall)
        numbers = {name: place for place, name in enumerate(self.names)}
        labels = np.array([numbers[drawing.class_name] for drawing in self.drawings])
        pictures = np.array([symbol_picture(drawing) for drawing in self.drawings])
        splits, identity, method = self._split(labels, settings)
        copies, originals = self._copies(labels, splits.train[pictures[splits.train].any(axis=(1, 2, 3))])
        # A copy has the label, the fingerprints and the group of its original.
        drawn_from = np.append(np.arange(len(labels)), originals)
        added = np.arange(len(labels), len(drawn_from))
        return Samples(
            np.concatenate([pictures, *copies]),
            labels[drawn_from],
            Identity(
                identity.fingerprints[drawn_from],
                identity.groups[drawn_from],
                writers=named_writer_keys(self.drawings)[drawn_from],
            ),
            splits._replace(train=np.append(splits.train, added)),
            method,
            {"drawings": len(splits.train), "copies": len(added)},
            is_shuffled=True,
            train_only=added,
        )

    def _split(self, labels: Rows, settings: SplitSettings) -> tuple[Splits, Identity, str]:
        fingerprints, rows = drawing_fingerprints(self.drawings), np.arange(len(labels))
        if settings.split != "random" and (splits := self._split_by_writer(labels, settings)):
            keys = writer_keys(self.drawings)
            method = N_(
                "Other writers give the score. {drawings} drawings train, with {copies} distorted copies."
            )
            return splits, Identity(np.column_stack([fingerprints, keys]), merged_groups(keys)), method
        method = N_(
            "The drawings take turns, so the score says nothing of other writers. "
            "{drawings} drawings train, with {copies} distorted copies."
        )
        splits = stratified_split(labels, rows, settings.validation, settings.test)
        return splits, Identity(fingerprints[:, None], rows), method

    def _split_by_writer(self, labels: Rows, settings: SplitSettings) -> Splits | None:
        """None if some class would be left with nothing to train on."""
        writers = np.unique(writer_keys(self.drawings), return_inverse=True)[1]
        # The user's own drawings name no writer, and those should train.
        is_free = np.array([bool(drawing.writer) for drawing in self.drawings])
        is_test = held_out_writers(labels, writers, np.ones_like(is_free), is_free, settings.test)
        if not is_test.any():
            return None
        is_validation = held_out_writers(labels, writers, ~is_test, is_free, settings.validation)
        train, validation, test = map(np.flatnonzero, (~is_test & ~is_validation, is_validation, is_test))
        if settings.validation and not len(validation):
            by_class = test[np.argsort(labels[test], kind="stable")]
            validation, test = by_class[1::2], by_class[0::2]
        return Splits(train, validation, test)

    def _copies(self, labels: Rows, rows: Rows) -> tuple[list[Array], Rows]:
        """Distorted pictures of the drawings in `rows`, and the row that each picture is of."""
        counts = self._pictures_of_a_class // np.bincount(labels[rows])[labels[rows]] - 1
        rows, counts = rows[counts > 0], counts[counts > 0]
        copies = []
        for row, count in zip(rows, counts, strict=True):
            drawing = self.drawings[row]
            rng = np.random.default_rng(int(drawing.fingerprint, 16))
            copies.append(distorted_pictures(drawing.strokes, count, rng))
        return copies, np.repeat(rows, counts)


@lru_cache(maxsize=30_000)
def symbol_picture(drawing: Drawing) -> Array:
    """Remembered, because the whole collection is loaded again each time a drawing is added."""
    return picture_of(drawing.strokes, keeps_dots=True)
