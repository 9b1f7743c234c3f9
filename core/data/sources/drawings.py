"""The user's collected digits, alone or mixed into MNIST."""

from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from core.arrays import Array, Rows
from core.data.handwriting.digits import pictures_of
from core.data.handwriting.strokes import tidy_name
from core.data.handwriting.writers import held_out_writers
from core.data.identity import Identity, content_fingerprints, merged_groups
from core.data.sources.handwriting import ExtendedMnist, with_scribbles
from core.data.sources.picture_sets import DIGITS, PICTURE_SETS, PictureSet
from core.data.sources.source import BaseSource, Description, Drawings, InputKindName, Meaning, Samples
from core.data.splits import Splits, SplitSettings, grouped_split, stratified_split
from core.i18n import N_, _
from core.problems import Problem

_MNIST = PictureSet(name="mnist")
# Mixed with MNIST, this share of the drawings is kept out.
_KEPT_OUT = 1 / 3


class DrawnDigits(BaseSource, frozen=True, kw_only=True):
    uses_drawings = True
    split_choices = ("auto", "random")

    name: Literal["drawings"] = "drawings"

    @property
    def kind(self) -> InputKindName:
        return "digits"

    @property
    def description(self) -> Description:
        return Description(
            N_("My drawings"), N_("The digits that you collected in “Try it”."), N_("Your own handwriting.")
        )

    @property
    def meaning(self) -> Meaning:
        return DIGITS

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("split_seed",)

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return settings.training_share_of(len(drawings))

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        pictures, labels, identity = _drawn(drawings)
        writers = set(writer_keys(drawings).tolist())
        if settings.split == "random" or len(writers) == 1:
            splits = _in_turn(labels, settings.validation, settings.test, settings.split)
            method = N_("The drawings take turns, in the order collected.")
            return Samples(pictures, labels, identity, splits, method, is_shuffled=True)
        identity = by_writer(drawings)
        if len(writers) == 2:
            method = N_("One writer’s drawings train, and the other’s validate and test.")
            splits = _one_against_other(labels, identity.groups, validates=settings.validation > 0)
            return Samples(pictures, labels, identity, splits, method)
        # A writer is of no one class, so they are all one stratum.
        strata, order = np.zeros_like(labels), np.arange(len(labels))
        splits = grouped_split(strata, identity.groups, order, settings.validation, settings.test)
        method = N_("Each writer’s drawings stay in one part.")
        return Samples(pictures, labels, identity, splits, method, is_shuffled=True)


class MnistAndDrawings(ExtendedMnist, frozen=True, kw_only=True):
    uses_drawings = True

    name: Literal["mnist-and-drawings"] = "mnist-and-drawings"
    # So that a network which says “not sure” of scribbles goes on doing so.
    rehearses_scribbles: bool = False

    @property
    def has_scribbles(self) -> bool:
        return self.rehearses_scribbles

    @property
    def description(self) -> Description:
        return replace(
            PICTURE_SETS["mnist"],
            title=N_("MNIST + drawings"),
            about=N_("MNIST, with about two in three of your drawings mixed into the training part."),
        )

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        pictures, labels, identity = _drawn(drawings)
        mnist = _MNIST.load(settings, drawings, shuffler)
        if self.rehearses_scribbles:
            mnist = with_scribbles(mnist)
        if settings.split == "random" or not has_several_writers(drawings):
            taught = _in_turn(labels, 0, _KEPT_OUT, settings.split).train
        else:
            identity = by_writer(drawings)
            # Those with no name are the user's own, which is the hand that it is to learn.
            is_named = np.array([bool(drawing.writer) for drawing in drawings])
            everyone = np.ones(len(labels), bool)
            taught = np.flatnonzero(~held_out_writers(labels, identity.groups, everyone, is_named, _KEPT_OUT))
        no_writers = (0, 0), (0, identity.fingerprints.shape[1] - 1)
        fingerprints = np.concatenate(
            [np.pad(mnist.identity.fingerprints, no_writers), identity.fingerprints]
        )
        return replace(
            mnist,
            inputs=np.concatenate([mnist.inputs, pictures]),
            labels=np.concatenate([mnist.labels, labels]),
            identity=Identity(
                fingerprints,
                np.append(mnist.identity.groups, len(mnist.labels) + identity.groups),
                writers=np.pad(named_writer_keys(drawings), (len(mnist.labels), 0)),
            ),
            mixed_in=len(mnist.labels) + taught,
        )


def has_several_writers(drawings: Drawings) -> bool:
    return len(set(writer_keys(drawings).tolist())) > 1


def by_writer(drawings: Drawings) -> Identity:
    keys = writer_keys(drawings)
    return Identity(np.column_stack([drawing_fingerprints(drawings), keys]), merged_groups(keys))


def drawing_fingerprints(drawings: Drawings) -> Array:
    return np.array([int(drawing.fingerprint, 16) for drawing in drawings], np.uint64)


def writer_keys(drawings: Drawings) -> Array:
    """One number for a writer, however the name was typed."""
    writers = {drawing.writer for drawing in drawings}
    keys = {writer: _writer_key(tidy_name(writer).casefold()) for writer in writers}
    return np.array([keys[drawing.writer] for drawing in drawings])


def named_writer_keys(drawings: Drawings) -> Array:
    """0 for a drawing that names no writer, since it could be anyone's."""
    keys = writer_keys(drawings)
    return np.where(keys == _writer_key(""), np.uint64(0), keys)


def _writer_key(writer: str) -> np.uint64:
    key: np.uint64 = content_fingerprints(np.frombuffer(f"writer {writer}".encode(), np.uint8)[None])[0, 0]
    return key


def _drawn(drawings: Drawings) -> tuple[Array, Rows, Identity]:
    if not drawings:
        raise Problem(
            _("You have not collected any drawings yet."),
            _("Draw digits in “Try it” and say which they were, under “Teach it”."),
        )
    identity = Identity(
        drawing_fingerprints(drawings)[:, None], np.arange(len(drawings)), writers=named_writer_keys(drawings)
    )
    return pictures_of(drawings), np.array([drawing.label for drawing in drawings]), identity


def _one_against_other(labels: Rows, writers: Rows, validates: bool) -> Splits:
    is_training = writers == np.bincount(writers).argmax()
    others = np.flatnonzero(~is_training)
    if not validates:
        return Splits(np.flatnonzero(is_training), others[:0], others)
    by_digit = others[np.argsort(labels[others], kind="stable")]
    return Splits(np.flatnonzero(is_training), by_digit[0::2], by_digit[1::2])


def _in_turn(labels: Rows, validation: float, test: float, split: str) -> Splits:
    """In the order collected, so that a drawing keeps its split as the collection grows."""
    kinds = None if split == "random" else len(DIGITS.classes)
    return stratified_split(labels, np.arange(len(labels)), validation, test, kinds)
