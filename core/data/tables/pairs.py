"""Joining the files that a table was published in: one to train on, and others to validate or test."""

import numpy as np

from core.arrays import Rows
from core.data.splits import TEST, TRAIN
from core.data.tables.body import Body
from core.data.tables.cells import Cells
from core.data.tables.grid import require_room
from core.data.tables.spelling import name_key
from core.i18n import _


class Unrelated(Exception):
    """Two files have the names of a pair, but not its columns."""


class Parts:
    """The cells of a training file, with those of the other files under them."""

    def __init__(self, body: Body, columns: list[Cells], notes: list[str]) -> None:
        self._body, self.columns, self.notes = body, columns, notes
        self._sizes = {TRAIN: len(columns[0].values)}
        # The name of a test file that has no answers, and the columns that it lacks.
        self.unlabelled = ""
        self.absent: list[str] = []

    @property
    def split(self) -> Rows | None:
        """For each row, the split that its file names."""
        return np.repeat(list(self._sizes), list(self._sizes.values())) if len(self._sizes) > 1 else None

    def add(self, split: int, body: Body, columns: list[Cells]) -> None:
        """Raises Unrelated if the file is not a part of the same table."""
        by_name = any(self._body.named) and any(body.named)
        if split == TEST and not by_name and len(columns) == len(self.columns) - 1:
            self._set_aside(body, [])
            return
        pairs = list(zip(self.columns, self._by_name(columns) if by_name else columns, strict=False))
        absent = [own.name for own, cells in pairs if not own.is_empty and (not cells or cells.is_empty)]
        if (not by_name and len(columns) != len(self.columns)) or 2 * len(absent) > len(pairs):
            raise Unrelated
        if absent and split == TEST:
            self._set_aside(body, absent)
            return
        rows = len(columns[0].values)
        require_room(self._body.grid.name, sum(self._sizes.values()) + rows, len(pairs))
        both = [_joined(own, cells or _gaps(rows)) for own, cells in pairs]
        # Words in one file, where the other has numbers.
        if absent or not all(cells.is_numeric or cells.spelled.all() for cells in both):
            raise Unrelated
        self.columns, self._sizes[split] = both, rows
        self.notes.append(part_note(split, body.grid.name))

    def _by_name(self, columns: list[Cells]) -> list[Cells | None]:
        exact, loose = ({key(cells.name): cells for cells in columns} for key in (str, name_key))
        return [exact.get(own.name) or loose.get(name_key(own.name)) for own in self.columns]

    def _set_aside(self, body: Body, absent: list[str]) -> None:
        self.unlabelled, self.absent = body.grid.name, absent
        self.notes.append(unlabelled_note(body.grid.name))


def part_note(split: int, name: str) -> str:
    note = _("“{name}” is the test part.") if split == TEST else _("“{name}” is the validation part.")
    return note.format(name=name)


def unlabelled_note(name: str) -> str:
    return _("“{name}” has no answers, so it is for prediction once the network is trained.").format(
        name=name
    )


def _gaps(rows: int) -> Cells:
    return Cells("", [""], np.zeros(rows), np.ones(rows, bool), [])


def _joined(first: Cells, second: Cells) -> Cells:
    """The rows of one under the rows of the other."""
    places = {text: place for place, text in enumerate(first.texts)}
    moved = np.array([places.setdefault(text, len(places)) for text in second.texts])
    values = second.values.copy()
    values[second.spelled] = moved[values[second.spelled].astype(np.int64)]
    return Cells(
        first.name,
        list(places),
        np.concatenate([first.values, values]),
        np.concatenate([first.spelled, second.spelled]),
        first.unlisted + second.unlisted,
    )
