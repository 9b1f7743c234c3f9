"""A labelled table, as a project's network reads it."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.identity import Identity
from core.data.tables.copies import copy_groups
from core.data.tables.identity import fingerprints
from core.data.tables.table import Column, Layout
from core.i18n import _
from core.project.project import Project
from core.samples.labelled import Labelled, of_known_classes
from core.samples.new_rows import read_columns


def labelled_rows(project: Project, path: Path) -> Labelled:
    used = project.layout
    assert used is not None and used.target is not None
    wanted = [column for column in used.columns if column.role != "ignored"]
    _table, values, notes = read_columns(project, path, wanted)
    by_name = {column.name: cells for column, cells in zip(wanted, values, strict=True)}
    labels = by_name[used.target.name]
    if used.target.categories:
        by_name[used.target.name] = np.where(labels < 0, np.nan, labels)
    new = Layout(tuple(_with_values(column, by_name[column.name]) for column in wanted))
    inputs = used.encode([column.values for column in new.inputs])
    found = Labelled(inputs, labels, _identity(used, new), tuple(notes))
    if unanswered := np.count_nonzero(np.isnan(labels)):
        note = _("Left out, because they have no answer: {count}.").format(count=unanswered)
        found = found.only(~np.isnan(labels), note)
    if not used.target.categories:
        return found
    found = Labelled(found.inputs, found.labels.astype(np.int64), found.identity, found.notes)
    return of_known_classes(project, found)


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
