"""The data that is written beside a script: the raw samples, dealt into the app's own three parts."""

import csv
import io
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from core.arrays import Array
from core.data.tables.spreadsheet import harmless
from core.export.columns import Columns, Field, columns_of
from core.export.loading import SPLITS
from core.project.project import Project
from core.samples.dataset import Dataset

_CELLS_AT_ONCE = 2**18


def write_data(file: BinaryIO, project: Project, dataset: Dataset) -> None:
    if len(project.source.shape) == 3:
        _write_arrays(file, dataset)
    else:
        _write_table(file, columns_of(project), dataset)


def _write_arrays(file: BinaryIO, dataset: Dataset) -> None:
    # The same file as np.savez_compressed gives, which has no way to choose the fastest level.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, split in SPLITS.items():
            for letter, array in (("x", dataset.inputs), ("y", dataset.labels)):
                with archive.open(f"{letter}_{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array[dataset.rows(split)])


def _write_table(file: BinaryIO, columns: Columns, dataset: Dataset) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(map(harmless, columns.names))
    step = max(1, _CELLS_AT_ONCE // dataset.inputs.shape[1])
    for split in SPLITS.values():
        for first in range(0, len(dataset.rows(split)), step):
            rows = dataset.rows(split)[first : first + step]
            cells = [*_inputs(columns, dataset.inputs[rows]), _cells(columns.target, dataset.labels[rows])]
            writer.writerows(zip(*cells, [split] * len(rows), strict=True))
    text.detach()


def _inputs(columns: Columns, encoded: Array) -> Iterator[list[str]]:
    start = 0
    for field in columns.inputs:
        own = encoded[:, start : start + (len(field.categories) or 1)]
        start += own.shape[1]
        yield _cells(
            field, np.where(own.any(axis=1), own.argmax(axis=1), -1) if field.categories else own[:, 0]
        )


def _cells(field: Field, values: Array) -> list[str]:
    """Numbers with NaN for a gap, or places among the field's words with −1 for a gap."""
    if field.categories:
        categories = [*map(harmless, field.categories), ""]
        return [categories[place] for place in values]
    cells: list[str] = np.where(np.isnan(values), "", values.astype(str)).tolist()
    return cells
