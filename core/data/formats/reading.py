"""Reading tables and arrays, with the files that belong with them. Any thread may call this."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace as replace_fields
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.formats.arrays import NamedArray, SplitArrays, parts_of
from core.data.formats.finding import files_beside, files_in, holds_tables, is_container, unzipped
from core.data.formats.idx import is_idx, read_idx
from core.data.formats.label_files import input_and_label_files, labelled_draft
from core.data.formats.names import family_of, is_data_name, names_inputs, names_labels, split_of
from core.data.formats.numpy_files import is_numpy, read_numpy
from core.data.formats.pixel_set import PixelSet
from core.data.formats.pixels import as_pictures, label_column, pictures_in, pixel_set
from core.data.splits import TEST, TRAIN
from core.data.tables.data_file import DataFile, on_disk
from core.data.tables.grid import Grid
from core.data.tables.guesses import Draft, with_roles
from core.data.tables.pairs import Unrelated, part_note, unlabelled_note
from core.data.tables.table import Table
from core.data.tables.table_reader import draft_of, grid_in, valid_text
from core.i18n import _
from core.problems import Problem, unreadable

_MOST_NAMED = 5


def holds_numbers(path: Path) -> bool:
    """Whether it is a table, arrays, or a folder or a zip of those, as far as names tell."""
    return holds_tables(path) if is_container(path) else is_data_name(path.name)


def read_numbers(path: Path, target: str | None = None) -> Table | PixelSet:
    """`path` is a file, or a folder or a zip of them. `target` can name the labels of a table of pixels."""
    file, inside = _chosen(path)
    neighbours = [*inside, *(files_beside(path) if len(inside) < 2 and not path.is_dir() else ())]
    contents = _contents(file)
    if isinstance(contents, list):
        return _from_arrays(file, contents, neighbours)
    draft, used = _with_partners(file, contents, neighbours)
    if unused := [each.name for each in inside if each.name not in used]:
        names = ", ".join(unused[:_MOST_NAMED] + ["…"] * (len(unused) > _MOST_NAMED))
        note = _("“{name}” was read. To use another table, unpack it and open it on its own: {others}.")
        draft = _noted(draft, note.format(name=draft.table.name, others=names))
    return _from_draft(draft, target)


def grid_to_predict(path: Path) -> Grid:
    contents = _to_predict(path)
    return contents if isinstance(contents, Grid) else contents.grid()


def pictures_to_predict(path: Path, shape: tuple[int, ...]) -> Array:
    contents = _to_predict(path)
    if isinstance(contents, Grid):
        found = pictures_in(draft_of(contents), shape=shape)
        pictures = found[0] if found else None
    else:
        is_single = contents.inputs.shape in (shape, shape[:2])
        pictures = as_pictures(contents.inputs[None] if is_single else contents.inputs, shape)
    if pictures is None:
        cause = _("This network reads pictures of {width}×{height} pixels, and these numbers are not such.")
        raise unreadable(path, cause.format(width=shape[1], height=shape[0]))
    return pictures


def _to_predict(path: Path) -> Grid | SplitArrays:
    """Of a folder, a zip or a set of arrays, the test part."""
    file, inside = _chosen(path)
    tests = (each for each in inside if split_of(each.name)[0] == TEST and not names_labels(each.name))
    contents = _contents(next(tests, file))
    if isinstance(contents, Grid):
        return contents
    parts = _parts(file, contents)
    return parts[max(parts)]


def _chosen(path: Path) -> tuple[DataFile, list[DataFile]]:
    """The file to start from and, for a folder or a zip, all the data files in it."""
    if not is_container(path):
        return on_disk(path), []
    inside = files_in(path)
    if not inside:
        raise unreadable(path, _("There is no table in it."))
    return inside[0], inside


def _contents(source: DataFile) -> Grid | list[NamedArray]:
    with unzipped(source).open() as file:
        if is_numpy(file):
            return [NamedArray(source.name, *each) for each in read_numpy(source.name, file).items()]
        if is_idx(file):
            return [NamedArray(source.name, "", read_idx(source.name, file))]
        return grid_in(source.name, file)


def _noted(draft: Draft, *notes: str) -> Draft:
    table = replace(draft.table, notes=(*draft.table.notes, *map(valid_text, notes)))
    return replace_fields(draft, table=table)


def _with_partners(file: DataFile, grid: Grid, neighbours: Sequence[DataFile]) -> tuple[Draft, set[str]]:
    """The table with the other splits' files, and the names of the files that were looked at."""
    if found := input_and_label_files(file, neighbours):
        with suppress(Unrelated, Problem):
            return labelled_draft(*found, _grid), {each.name for files in found for each in files.values()}
    own, stem = split_of(file.name)
    partners: dict[int, DataFile] = {}
    for other in neighbours if own is not None else ():
        split, other_stem = split_of(other.name)
        if split is not None and split != own and other_stem == stem:
            partners.setdefault(split, other)
    if own is None or not partners or TRAIN not in (own, *partners):
        return draft_of(grid), {file.name}
    used = {file.name, *(other.name for other in partners.values())}
    try:
        grids = {own: grid} | {split: _grid(other) for split, other in partners.items()}
        return draft_of(grids.pop(TRAIN), grids), used
    except Unrelated:
        why = _("The columns do not match.")
    except Problem as problem:
        why = str(problem)
    # If the fault lies in the file that was opened, this raises it again.
    alone = draft_of(grid)
    names = ", ".join(other.name for other in partners.values())
    return _noted(alone, _("It was read without {names}. {why}").format(names=names, why=why)), used


def _grid(file: DataFile) -> Grid:
    contents = _contents(file)
    if not isinstance(contents, Grid):
        raise Unrelated
    return contents


def _from_draft(draft: Draft, target: str | None) -> Table | PixelSet:
    table, found = draft.table, pictures_in(draft, target)
    if found and found[1]:
        return pixel_set(table.name, found[0], found[1], table.split, table.notes, table.unlabelled)
    if found and target is None and len(table.columns) == found[0][0].size:
        raise _no_labels(table.name)
    return with_roles(draft)


def _no_labels(name: str) -> Problem:
    cause = _(
        "It holds pictures, but no labels to learn from. Put the file of labels that goes with it in the "
        "same folder, or give it to a trained network to predict."
    )
    return unreadable(Path(name), cause)


def _parts(file: DataFile, arrays: Sequence[NamedArray]) -> dict[int, SplitArrays]:
    parts = {split: part for split, part in parts_of(arrays).items() if part}
    if parts:
        return parts
    if "idx" in file.name.lower() or "ubyte" in file.name.lower():
        cause = _(
            "It holds only labels. Put the IDX file of pictures that goes with them in the same folder, as "
            "train-images-idx3-ubyte goes with train-labels-idx1-ubyte."
        )
    else:
        cause = _("It holds no inputs. Save them with their targets, as in np.savez(file, x=x, y=y).")
    raise unreadable(Path(file.name), cause)


def _from_arrays(
    file: DataFile, arrays: list[NamedArray], neighbours: Iterable[DataFile]
) -> Table | PixelSet:
    def role(name: str) -> tuple[int | None, bool, bool]:
        return split_of(name)[0], names_inputs(name), names_labels(name)

    # One file for each role, since a folder can hold both train-images and train-images.gz.
    roles = {role(file.name)}
    for other in neighbours if role(file.name) != (None, False, False) else ():
        if family_of(other.name) == family_of(file.name) and role(other.name) not in roles:
            contents = _contents(other)
            arrays = arrays + (contents if isinstance(contents, list) else [])
            roles.add(role(other.name))
    parts = _parts(file, arrays)
    train = parts.pop(min(parts))
    alike = {split: part for split, part in parts.items() if part.inputs.shape[1:] == train.inputs.shape[1:]}
    labelled = {s: p for s, p in alike.items() if (p.labels is None) == (train.labels is None)}
    unlabelled = valid_text(alike[TEST].file) if TEST in alike and TEST not in labelled else ""
    notes = [unlabelled_note(unlabelled)] if unlabelled else []
    if pictures := _pictures({TRAIN: train} | labelled, notes, unlabelled):
        return pictures
    try:
        draft = draft_of(train.grid(), {split: part.grid() for split, part in labelled.items()})
    except Unrelated:
        draft = draft_of(train.grid())
    draft = replace_fields(draft, table=replace(draft.table, unlabelled=unlabelled))
    return _from_draft(_noted(draft, *notes), None)


def _pictures(parts: Mapping[int, SplitArrays], notes: list[str], unlabelled: str) -> PixelSet | None:
    train = parts[TRAIN]
    pictures = as_pictures(np.concatenate([part.inputs for part in parts.values()]))
    if pictures is None:
        return None
    if train.labels is None:
        raise _no_labels(train.file)
    labels = np.concatenate([part.labels for part in parts.values() if part.labels is not None])
    label = label_column(train.target, labels)
    if label is None:
        return None
    split = np.repeat(list(parts), [len(part.inputs) for part in parts.values()])
    joined = [valid_text(part_note(s, part.file)) for s, part in parts.items() if part.file != train.file]
    return pixel_set(valid_text(train.file), pictures, label, split, joined + notes, unlabelled)
