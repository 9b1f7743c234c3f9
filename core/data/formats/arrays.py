"""Telling, among named arrays, which are the inputs and the labels of each split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.arrays import Array
from core.data.formats.names import names_inputs, names_labels, split_of
from core.data.splits import TRAIN
from core.data.tables.grid import ColumnHeading, Grid, Lines, listed_grid
from core.i18n import _, number
from core.problems import unreadable


@dataclass(frozen=True, eq=False)
class NamedArray:
    file: str
    # Inside a .npz file; otherwise empty.
    key: str
    values: Array

    @property
    def name(self) -> str:
        return self.key or self.file

    @property
    def split(self) -> int:
        splits = (split_of(name)[0] for name in (self.key, self.file))
        return next((split for split in splits if split is not None), TRAIN)


@dataclass(frozen=True, eq=False)
class SplitArrays:
    """The samples of one split."""

    file: str
    inputs: Array
    labels: Array | None
    target: str = ""

    def grid(self) -> Grid:
        """As a table, with one column for each number of a sample."""
        inputs, labels = self.inputs.reshape(len(self.inputs), -1), self.labels
        headings = [
            ColumnHeading("" if labels is None else f"x{place + 1}") for place in range(inputs.shape[1])
        ]
        arrays = [inputs]
        if labels is not None:
            headings.append(ColumnHeading(self.target, role="target"))
            arrays.append(labels[:, None])

        def rows(which: slice) -> Lines:
            lines: Lines = np.hstack([array[which].astype(str) for array in arrays]).tolist()
            return lines

        return listed_grid(self.file, headings, rows, len(inputs))


def parts_of(arrays: Sequence[NamedArray]) -> Mapping[int, SplitArrays | None]:
    """By split. None where there are labels but no inputs."""
    filled = [array for array in arrays if array.values.ndim and array.values.size]
    splits = sorted({array.split for array in filled})
    return {split: _part([array for array in filled if array.split == split]) for split in splits}


def _part(arrays: Sequence[NamedArray]) -> SplitArrays | None:
    possible = [each for each in arrays if not names_labels(each.name) and each.values.dtype.kind != "U"]
    if not possible or (len(arrays) == 1 and arrays[0].values.ndim == 1 and not names_inputs(arrays[0].name)):
        return None
    inputs = max(possible, key=lambda each: (names_inputs(each.name), each.values.size))
    others = [each for each in arrays if each is not inputs]
    named = [each for each in others if names_labels(each.name)]
    fitting = [each for each in named or others if len(each.values) == len(inputs.values)]
    if named and not fitting:
        cause = _("“{inputs}” has {count} samples, but “{labels}” has {other}.")
        sizes = {"count": number(len(inputs.values)), "other": number(len(named[0].values))}
        raise unreadable(Path(inputs.file), cause.format(inputs=inputs.name, labels=named[0].name, **sizes))
    if not fitting:
        return SplitArrays(inputs.file, inputs.values, None)
    labels = min(fitting, key=lambda each: each.values.size)
    target = split_of(labels.key)[1] if names_labels(labels.key) else "y"
    return SplitArrays(inputs.file, inputs.values, _one_for_each(labels), target)


def _one_for_each(labels: NamedArray) -> Array:
    values = labels.values.reshape(len(labels.values), -1)
    if values.shape[1] == 1:
        return values[:, 0]
    if values.dtype.kind != "U" and np.isin(values, (0, 1)).all() and (values.sum(axis=1) == 1).all():
        return np.asarray(values.argmax(axis=1))
    cause = _("“{name}” has {count} targets for each sample, and LayerLab predicts one.")
    raise unreadable(Path(labels.file), cause.format(name=labels.name, count=number(values.shape[1])))
