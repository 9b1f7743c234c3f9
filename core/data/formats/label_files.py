"""Tables whose answers are in files of their own, as with X_train.csv and y_train.csv."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace as replace_fields

import numpy as np
from msgspec.structs import replace

from core.data.formats.names import family_of, names_labels, split_of
from core.data.splits import TEST, TRAIN
from core.data.tables.data_file import DataFile
from core.data.tables.grid import Grid
from core.data.tables.guesses import Draft
from core.data.tables.pairs import Unrelated, unlabelled_note
from core.data.tables.table import Table
from core.data.tables.table_reader import draft_of, valid_text
from core.i18n import _

Files = dict[int, DataFile]


def input_and_label_files(file: DataFile, neighbours: Iterable[DataFile]) -> tuple[Files, Files] | None:
    """Each by its split, if `file` is one of such a set."""
    inputs: Files = {}
    labels: Files = {}
    family = family_of(file.name)
    for each in (file, *neighbours):
        # A table called “output” is more often what a program predicted.
        if family_of(each.name) == family and not re.search("output|sa[ií]da", each.name, re.I):
            files = labels if names_labels(each.name) else inputs
            files.setdefault(split_of(each.name)[0] or TRAIN, each)
    return (inputs, labels) if TRAIN in inputs and TRAIN in labels else None


def labelled_draft(inputs: Files, labels: Files, grid_of: Callable[[DataFile], Grid]) -> Draft:
    """The labels' last column becomes the target. Raises Unrelated unless the files agree row by row."""
    others = (inputs.keys() & labels.keys()) - {TRAIN}
    draft, answers = (
        draft_of(grid_of(files[TRAIN]), {split: grid_of(files[split]) for split in others})
        for files in (inputs, labels)
    )
    table, own = draft.table, {column.name: column for column in draft.table.columns}
    *keys, label = answers.table.columns
    shared = [key for key in keys if key.name in own and answers.table.has_header]
    if (
        len(keys) > 1
        or _sizes(table) != _sizes(answers.table)
        or not all(np.array_equal(key.values, own[key.name].values, equal_nan=True) for key in shared)
    ):
        raise Unrelated
    name = label.name if answers.named[-1] else "y"
    if name in own:
        raise Unrelated
    notes = [_("The answers come from “{name}”.").format(name=answers.table.name)]
    unlabelled = valid_text(inputs[TEST].name) if TEST in inputs and TEST not in labels else ""
    notes += [unlabelled_note(unlabelled)] if unlabelled else []
    columns = (*table.columns, replace(label, name=name))
    table = replace(table, columns=columns, notes=(*table.notes, *notes), unlabelled=unlabelled)
    return replace_fields(draft, table=table, named=[*draft.named, table.has_header], declared=[name])


def _sizes(table: Table) -> list[int]:
    """Of its splits."""
    return [table.rows] if table.split is None else np.bincount(table.split).tolist()
