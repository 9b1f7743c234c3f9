"""A labelled table, as a project's network reads it."""

import dataclasses
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.identity import Identity, groups_by_key, merged_groups
from core.data.tables.copies import copy_groups
from core.data.tables.hashing import text_hashes
from core.data.tables.identity import fingerprints, subject_column, subject_keys
from core.data.tables.spelling import name_key
from core.data.tables.table import Column, Layout, Table
from core.data.tables.values import category_of
from core.i18n import _
from core.project.project import Project
from core.samples.labelled import Labelled, of_known_classes
from core.samples.new_rows import read_columns


def labelled_rows(project: Project, path: Path) -> Labelled:
    used = project.layout
    assert used is not None and used.target is not None
    wanted = [column for column in used.columns if column.role != "ignored"]
    table, values, notes = read_columns(project, path, wanted)
    by_name = {column.name: cells for column, cells in zip(wanted, values, strict=True)}
    labels = by_name[used.target.name]
    if used.target.categories:
        by_name[used.target.name] = np.where(labels < 0, np.nan, labels)
    new = Layout(tuple(_with_values(column, by_name[column.name]) for column in wanted))
    inputs = used.encode([column.values for column in new.inputs])
    found = Labelled(inputs, labels, _identity(used, new), tuple(notes))
    if subject := subject_column(used):
        found = _with_subjects(found, subject, _column_like(subject, used, table))
    if unanswered := np.count_nonzero(np.isnan(labels)):
        note = _("Left out, because they have no answer: {count}.").format(count=unanswered)
        found = found.only(~np.isnan(labels), note)
    if not used.target.categories:
        return found
    found = dataclasses.replace(found, labels=found.labels.astype(np.int64))
    return of_known_classes(project, found)


def _column_like(subject: Column, used: Layout, table: Table) -> Column | None:
    """By name if the file has the project's names, and otherwise by its place."""
    by_name = {name_key(column.name): column for column in table.columns}
    if table.has_header and any(name_key(column.name) in by_name for column in used.inputs):
        return by_name.get(name_key(subject.name))
    for present in (used.columns, [column for column in used.columns if column.role != "ignored"]):
        if len(present) == len(table.columns) and subject in present:
            return table.columns[present.index(subject)]
    return None


def _with_subjects(found: Labelled, own: Column, given: Column | None) -> Labelled:
    if given is None:
        note = _("The file has no column “{name}”, so new rows of one that trained cannot be left out.")
        return dataclasses.replace(found, notes=(*found.notes, note.format(name=own.name)))
    keys = subject_keys(given) if own.keys is None else _keys_as_text(given)
    identity = Identity(
        np.column_stack([found.identity.fingerprints, keys]),
        merged_groups(found.identity.groups, groups_by_key(keys)),
    )
    return dataclasses.replace(found, identity=identity, grouped_by=own.name)


def _keys_as_text(column: Column) -> Array:
    """As in a column with too many subjects to list, where even a number is hashed as text."""
    cells = column.cells(slice(None))
    return text_hashes(
        [cell if isinstance(cell, str) else "" if np.isnan(cell) else category_of(cell) for cell in cells]
    )


def _with_values(column: Column, values: Array) -> Column:
    return replace(column, values=values, keys=None, moments=None)


def _identity(own: Layout, new: Layout) -> Identity:
    """A copy of a row in the project's table, by the rule of its split, takes that row's fingerprints."""
    columns = [column for column in own.columns if column.role != "ignored"]
    pairs = zip(columns, new.columns, strict=True)
    both = Layout(tuple(_with_values(a, np.concatenate([a.values, b.values])) for a, b in pairs))
    own_hashes, hashes = fingerprints(own), fingerprints(new)
    own_groups, groups = np.split(copy_groups(both), [len(own_hashes)])
    # Equal rows need not be copies: a survey has only so many combinations of answers.
    hashes[np.isin(hashes, own_hashes)] = 0
    twins = np.zeros((len(own_groups) + len(groups), hashes.shape[1]), np.uint64)
    twins[own_groups] = own_hashes
    return Identity(np.column_stack([hashes, twins[groups]]), groups)
