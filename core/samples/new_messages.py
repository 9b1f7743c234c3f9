"""Turning a typed text, or a file of new ones, into a trained project's inputs. Any thread may call this."""

import csv
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.arrays import Array
from core.data.formats.reading import grid_to_predict
from core.data.sequences.messages import texts_in
from core.data.sequences.piece_rows import many_token_rows
from core.data.sequences.pieces import LONGEST_TEXT, tokenized
from core.data.sequences.tokens import NEVER_SEEN
from core.data.tables.body import Body
from core.data.tables.spelling import name_key
from core.data.tables.table import Column, Table
from core.data.text import open_text
from core.i18n import _, ngettext, number
from core.problems import Problem, reading
from core.project.project import Project
from core.samples.new_rows import as_written


def encode_messages(project: Project, texts: Sequence[str]) -> Array:
    meaning = project.source.meaning
    return many_token_rows(texts, meaning.vocabulary, meaning.tokens, meaning.shape[0])


def message_notes(project: Project, texts: Sequence[str], inputs: Array) -> list[str]:
    meaning, notes = project.source.meaning, []
    full = (text for text, row in zip(texts, inputs, strict=True) if row[0] or len(text) > LONGEST_TEXT)
    if cut := sum(
        len(text) > LONGEST_TEXT or len(tokenized(text, meaning.tokens)) > meaning.shape[0] for text in full
    ):
        note = ngettext(
            "{count} text is longer than those that the network learned from, so only its start is read.",
            "{count} texts are longer than those that the network learned from, so only their start is read.",
            cut,
        )
        notes.append(note.format(count=number(cut)))
    if strange := int(((inputs == NEVER_SEEN).sum(axis=1) > 0.8 * np.count_nonzero(inputs, axis=1)).sum()):
        note = ngettext(
            "{count} text has hardly anything that the network has seen, so its answer means little.",
            "{count} texts have hardly anything that the network has seen, so their answers mean little.",
            strange,
        )
        notes.append(note.format(count=number(strange)))
    return notes


def encode_message_file(project: Project, path: Path) -> tuple[Table, Array, list[str]]:
    """The file's table, to write beside the answers; its inputs; and notes."""
    table, texts, notes = read_message_file(project, path)
    inputs = encode_messages(project, texts)
    return table, inputs, notes + message_notes(project, texts, inputs)


def read_message_file(project: Project, path: Path) -> tuple[Table, list[str], list[str]]:
    """The texts are in the column with the name that the network learned, or else in the wordiest."""
    name = project.source.meaning.text_column
    columns = _one_column(path, name) or _columns(path, name)
    named = [column for column in columns if name_key(column.name) == name_key(name)]
    wordy = [column for column in columns if column.categories]
    if not (named or wordy):
        headline = _("The column “{name}” is missing.").format(name=name)
        raise Problem(headline, _("This network reads a column of text."))
    chosen = max(named or wordy, key=lambda column: sum(map(len, column.categories)))
    notes = []
    if not named and len(wordy) > 1:
        notes.append(
            _("There is no column “{name}”, so “{other}” was read.").format(name=name, other=chosen.name)
        )
    return Table(name=path.name, columns=tuple(columns)), texts_in(chosen), notes


def _one_column(path: Path, name: str) -> list[Column]:
    """A file with a text on each line, commas and all. Nothing if it is a table with more to it."""
    if path.suffix.lower() not in (".txt", ".csv", ".tsv"):
        return []
    try:
        with reading(path), path.open("rb") as file, open_text(file) as text:
            lines = [line for line in text if line.strip()]
    except UnicodeError:
        return []  # The reader of tables says why.
    has_name = bool(lines) and name_key(lines[0]) == name_key(name)
    if path.suffix.lower() == ".txt":
        is_table = all("\t" in line for line in lines)
    else:
        is_table = not has_name and grid_to_predict(path).separator != " "
        lines = [row[0] for row in csv.reader(lines, delimiter="\x1f")]
    texts = tuple(line.strip() for line in lines[1 if has_name else 0 :])
    if is_table or not texts:
        return []
    return [
        Column(name=name, type="text", role="ignored", values=np.arange(float(len(texts))), categories=texts)
    ]


def _columns(path: Path, name: str) -> list[Column]:
    found = Body(grid_to_predict(path)).columns({}, math.inf)
    return [as_written(cells, None, False) for cells in found]
