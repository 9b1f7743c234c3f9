"""Telling the writers of a collection apart, and choosing whole writers to hold out."""

import numpy as np
from msgspec.structs import replace

from core.arrays import Array, Rows
from core.data.handwriting.strokes import Drawing


def signed(more: tuple[Drawing, ...], file_name: str, existing: tuple[Drawing, ...]) -> tuple[Drawing, ...]:
    """The drawings of one file. Those that name no writer are all by one, who is named after the file.

    If the collection has one of them already, the file is a later copy from that same writer.
    """
    unsigned = [drawing for drawing in more if not drawing.writer]
    if not unsigned:
        return more
    known = {drawing.fingerprint: drawing.writer for drawing in existing}
    earlier = (known[drawing.fingerprint] for drawing in unsigned if drawing.fingerprint in known)
    # A whole class may hand in files of the same name.
    writer = next(earlier, f"{file_name} {unsigned[0].fingerprint[:6]}")
    return tuple(drawing if drawing.writer else replace(drawing, writer=writer) for drawing in more)


def held_out_writers(labels: Rows, writers: Rows, is_left: Array, is_free: Array, share: float) -> Array:
    """Which of the drawings that are left to hold out: whole writers, up to `share` of each class.

    The free writers are tried in order. If each has too many, it is the one with the fewest.
    Every class keeps a drawing to train on, so it may be that none is held out.
    """
    is_held = np.zeros(len(labels), bool)
    if not share:
        return is_held
    classes = labels.max() + 1
    spare = np.maximum(np.bincount(labels[is_left], minlength=classes) - 1, 0)
    room = np.minimum(np.maximum(np.rint(share * np.bincount(labels)), 1), spare)
    too_large = []
    for writer in np.unique(writers[is_left & is_free]):
        is_theirs = writers == writer
        counts = np.bincount(labels[is_theirs], minlength=classes)
        if (counts <= room).all():
            is_held |= is_theirs
            room -= counts
        elif (counts <= spare).all():
            too_large.append((counts.sum(), writer))
    return is_held if is_held.any() or not too_large else np.asarray(writers == min(too_large)[1])
