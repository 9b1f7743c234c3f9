"""Classes that a table beside the pictures gives, in a row for each picture."""

import math
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path, PurePosixPath
from typing import IO

from core.data.images.class_folders import Placed, split_named
from core.data.images.file_names import Names
from core.data.splits import TEST, TRAIN
from core.data.tables.body import Body
from core.data.tables.spelling import category_key, name_key, name_words
from core.data.tables.table_reader import open_grid
from core.i18n import _, number
from core.problems import Problem

MOST_TABLES = 20
MOST_TABLE_BYTES = 2**26
# The likeliest come first, since a set for object detection has a .txt file for each picture.
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".txt")
_LABEL_WORDS = re.compile(
    "labels?|class(es?)?|classname|category|categoria|target|rotulo|breed|raca|species|especie|dx|diagnosis"
)
_ONE, _ZERO = ("1", "1.0", "1,0", "true"), ("0", "0.0", "0,0", "false", "")

Opener = Callable[[Names], IO[bytes]]
# Each column's cells, by its name.
Columns = dict[str, list[str]]


@dataclass(frozen=True)
class LabelTable:
    names: Names
    # None where each class has a column of its own, with 1 for its pictures.
    column: str | None
    # A picture comes once for each of its rows.
    rows: list[Placed]


def tables_among(files: list[Names]) -> list[Names]:
    """Kaggle's sample submission looks like a table of labels, but its answers are made up."""
    tables = [names for names in files if _suffix(names) in _SUFFIXES]
    tables = [names for names in tables if "submission" not in names[-1].lower()]
    return sorted(tables, key=lambda names: (_SUFFIXES.index(_suffix(names)), len(names)))[:MOST_TABLES]


def _suffix(names: Names) -> str:
    return PurePosixPath(names[-1]).suffix.lower()


class PictureIndex:
    """Finds the picture that a cell stands for: by its path, its name, or its name without the suffix."""

    def __init__(self, pictures: list[Placed]) -> None:
        self._by_key: dict[str, list[Placed]] = defaultdict(list)
        for picture in pictures:
            name = picture.names[-1]
            for key in {_key(name), _key(PurePosixPath(name).stem)}:
                self._by_key[key].append(picture)

    def count(self, cells: list[str]) -> int:
        return len({_key(_parts(cell)[-1]) for cell in set(cells)} & self._by_key.keys())

    def find(self, cell: str, table: Names) -> Placed | None:
        """Of pictures with one name, the one in the cell's own folder, or else nearest to the table."""
        parts, split = _parts(cell), split_named(table[-1]) or TRAIN

        def nearness(picture: Placed) -> tuple[int, int, bool]:
            folders = [name.casefold() for name in reversed(picture.names[:-1])]
            written = [name.casefold() for name in reversed(parts[:-1])]
            beside = commonprefix([picture.names, table])  # noqa: RUF071
            return len(commonprefix([folders, written])), len(beside), picture.split == split  # noqa: RUF071

        found = sorted(self._by_key.get(_key(parts[-1]), []), key=nearness, reverse=True)
        # Test pictures are often numbered anew, so a table of training pictures says nothing about them.
        if split_named(table[-1]) == TRAIN:
            found = [picture for picture in found if picture.split != TEST]
        if not found or (len(found) > 1 and nearness(found[0]) == nearness(found[1])):
            return None
        return found[0]


def _parts(cell: str) -> list[str]:
    return re.split(r"[/\\]+", cell)


def _key(name: str) -> str:
    """A spreadsheet drops the zeros of 007."""
    return (name.lstrip("0") or "0") if name.isdigit() else category_key(name)


def read_label_table(table: Names, opener: Opener, pictures: PictureIndex) -> LabelTable | None:
    """None for a table that names no pictures, or gives them no classes."""
    columns = _columns(table, opener)
    file_column = max(columns, key=lambda name: pictures.count(columns[name]))
    found = [pictures.find(cell, table) for cell in columns.pop(file_column)]
    pictured = [picture for picture in found if picture]
    if not pictured:
        return None
    columns = {
        name: [cell for cell, picture in zip(cells, found, strict=True) if picture]
        for name, cells in columns.items()
    }
    splits = _take_splits(columns) or [split_named(table[-1])] * len(pictured)
    for column, labels in _label_columns(columns):
        rows = zip(pictured, labels, splits, strict=True)
        placed = [
            Placed(picture.names, label, picture.split or split or TRAIN) for picture, label, split in rows
        ]
        return LabelTable(table, column, [picture for picture in placed if picture.label])
    return None


def _columns(table: Names, opener: Opener) -> Columns:
    """Each column starts with its name, which is the first picture's cell if the table has no header."""
    with opener(table) as file, tempfile.TemporaryDirectory() as folder:
        stored = file.read(MOST_TABLE_BYTES + 1)
        if len(stored) > MOST_TABLE_BYTES:
            raise Problem(
                "", _("It is larger than {most} MB.").format(most=number(MOST_TABLE_BYTES // 2**20))
            )
        copy = Path(folder, "labels" + _suffix(table))
        copy.write_bytes(stored)
        found = Body(open_grid(copy)).columns({}, math.inf)
    columns = {}
    for cells in found:
        texts = [text.strip() for text in cells.texts]
        places = cells.through([float(place) for place in range(len(texts))])
        columns[cells.name] = [cells.name, *(texts[int(place)] for place in places)]
    return columns


def _take_splits(columns: Columns) -> list[int | None]:
    """Remove the column that says “train” or “test” for each picture, and give those splits."""
    for name, cells in columns.items():
        splits = {cell: split_named(cell) for cell in set(cells) if len(cell) <= len("treinamento")}
        if all(splits.get(cell) is not None for cell in cells):
            return [splits[cell] for cell in columns.pop(name)]
    return []


def _label_columns(columns: Columns) -> Iterator[tuple[str | None, list[str]]]:
    """The likeliest first: one that is called a label, then one-hot columns, then any that has few values."""
    flags = {name: cells for name, cells in columns.items() if _are_flags(cells)}
    one_hot = [
        [name for name, cell in zip(flags, row, strict=True) if cell.lower() in _ONE]
        for row in zip(*flags.values(), strict=True)
    ]
    is_one_hot = len(flags) > 1 and sum(len(ones) == 1 for ones in one_hot) > 0.8 * len(one_hot)
    others = [name for name in columns if not (is_one_hot and name in flags)]
    # Words make better names for classes than their numbers do.
    others.sort(key=lambda name: all(cell.isdigit() for cell in columns[name]))
    named = [name for name in others if any(map(_LABEL_WORDS.fullmatch, name_words(name)))]
    for name in sorted(named, key=lambda name: not _LABEL_WORDS.fullmatch(name_key(name))):
        yield name, columns[name]
    if is_one_hot:
        yield None, [ones[0] if len(ones) == 1 else "" for ones in one_hot]
    for name in others:
        values = set(columns[name])
        are_measures = any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", value) for value in values)
        if 1 < len(values) <= len(columns[name]) / 2 and not are_measures:
            yield name, columns[name]


def _are_flags(cells: list[str]) -> bool:
    return all(cell.lower() in (*_ONE, *_ZERO) for cell in set(cells))
