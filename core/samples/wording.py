"""How columns and samples are put into words."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from core.arrays import Array
from core.data.tables.table import Column
from core.data.tables.values import category_of
from core.i18n import N_, _, number, value_text
from core.project.project import Project
from core.samples.dataset import Dataset

TYPES = {"number": N_("number"), "category": N_("category"), "date": N_("date"), "text": N_("text")}
ROLES = {"input": N_("input"), "target": N_("target"), "ignored": N_("ignored")}
LEFT_OUT = {
    "id": N_("Left out: it looks like an id."),
    "date": N_("Left out: it is a date."),
    "text": N_("Left out: it is free text."),
    "copy": N_("Left out: it gives the answer away."),
    "declared": N_("Left out: the file says so."),
    "absent": N_("Left out: the test file does not have it."),
    "empty": N_("Left out: it is empty."),
}


def cell_text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return "" if math.isnan(cell) else number(float(category_of(cell)), ".15g")


def input_text(value: float) -> str:
    """Of a float32 input: −0.008, and not −0.00800000037997961."""
    return cell_text(float(str(np.float32(value))))


def values_text(column: Column, shown: Callable[[str], str] = str) -> str:
    """Its first categories, or its least and greatest number."""
    if column.categories:
        return ", ".join(map(shown, column.categories[:8]))
    ends = (float(end.reduce(column.values)) for end in (np.fmin, np.fmax))
    return " … ".join(cell_text(end) for end in ends if not math.isnan(end))


def input_names(project: Project) -> list[str]:
    """One for each input column, however many numbers it becomes."""
    source, layout = project.source, project.layout
    return [source.shown(column.name) for column in layout.inputs] if layout else source.feature_names


def input_cells(project: Project, sample: Array) -> list[str]:
    """A raw sample as its table is shown, with each one-hot group turned back into its category."""
    return [text(sample) for text in input_cell_texts(project)]


def input_cell_texts(project: Project) -> list[Callable[[Array], str]]:
    """For each input column, what writes its cell of a raw sample, so that a view can write just a few."""
    layout = project.layout
    if not layout:
        return [partial(_value_at, place) for place in range(project.source.shape[0])]
    texts: list[Callable[[Array], str]] = []
    start = 0
    for column in layout.inputs:
        categories = [project.source.shown(category) for category in column.categories]
        texts.append(partial(_cell_at, start, categories))
        start += len(column.categories) or 1
    return texts


def _value_at(place: int, sample: Array) -> str:
    return value_text(float(sample[place]))


def _cell_at(start: int, categories: Sequence[str], sample: Array) -> str:
    if not categories:
        return input_text(sample[start])
    own = sample[start : start + len(categories)]
    return categories[int(own.argmax())] if own.max() == 1 else ""


def split_text(dataset: Dataset) -> str:
    train, validation, test = (
        number(len(rows)) for rows in (dataset.train, dataset.validation, dataset.test)
    )
    return _("{train} training · {validation} validation · {test} test").format(
        train=train, validation=validation, test=test
    )


def split_method_text(dataset: Dataset) -> str:
    details = dataset.samples.details.items()
    fields = {name: value if isinstance(value, str) else number(value) for name, value in details}
    return _(dataset.samples.method).format(**fields)
