"""The CSV file beside a script: the raw rows, each with the name of its split."""

import csv
import io
from typing import BinaryIO

import numpy as np

from core.arrays import Array
from core.data.tables.spreadsheet import harmless
from core.export.inputs.fields import Field, columns_of
from core.project.project import Project
from core.samples.dataset import SPLITS, Dataset

_CELLS_AT_ONCE = 2**18


def write_table(file: BinaryIO, project: Project, dataset: Dataset) -> None:
    columns = columns_of(project)
    fields = [*columns.inputs, columns.target]
    values = [*_input_values(project, dataset), dataset.labels]
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(map(harmless, columns.names))
    step = max(1, _CELLS_AT_ONCE // len(fields))
    for split in SPLITS:
        for first in range(0, len(dataset.rows(split)), step):
            rows = dataset.rows(split)[first : first + step]
            cells = [_cells(field, column[rows]) for field, column in zip(fields, values, strict=True)]
            writer.writerows(zip(*cells, [split] * len(rows), strict=True))
    text.detach()


def _input_values(project: Project, dataset: Dataset) -> list[Array]:
    """A table's come from the table itself, since the dataset has rounded them to float32."""
    used = project.layout
    if not (used and used.target):
        return list(dataset.inputs.T)
    has_target = ~np.isnan(used.target.values)
    return [column.values[has_target] for column in used.inputs]


def _cells(field: Field, values: Array) -> list[str]:
    """From numbers, or from places among the field's categories. NaN is a gap."""
    if field.categories:
        categories = [*map(harmless, field.categories), ""]
        return [categories[place] for place in np.where(np.isnan(values), -1, values).astype(int)]
    cells: list[str] = np.where(np.isnan(values), "", values.astype(str)).tolist()
    return cells
