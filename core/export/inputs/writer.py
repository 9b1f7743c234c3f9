"""What an export needs from a kind of input."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, ClassVar

import numpy as np

from core.arrays import Array, Rows
from core.data.preparation import Preparation
from core.data.tables.table import Table
from core.export.languages import Language
from core.export.syntax import Lines, Uses
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.project.project import Project
from core.samples.dataset import Dataset
from core.samples.new_rows import encode_table

# A header, and the lines under it.
Spreadsheet = tuple[list[str], Iterator[list[str | float]]]


@dataclass(frozen=True)
class InputWriter(ABC):
    # Of the data file.
    suffix: ClassVar[str]
    # Ends the name of the folder of LayerLab's own code, which the predict file `uses`.
    reads: ClassVar[str]
    uses: ClassVar[Uses]
    # What `predict` calls its argument.
    argument: ClassVar[str]

    project: Project
    # Of the training script. The predict file is always in Python.
    language: Language

    # The training script

    @abstractmethod
    def write_data(self, file: BinaryIO, dataset: Dataset) -> None:
        """The raw samples, in the dataset's own three splits."""

    @abstractmethod
    def load(self, path: str, task: TaskWriter) -> Lines:
        """`path` is code that gives the data file's path."""

    @abstractmethod
    def split(self) -> Lines:
        """Code that defines `x_train`, `y_train` and the rest."""

    @abstractmethod
    def scale(self) -> Lines: ...

    @abstractmethod
    def scale_as_kept(self) -> Lines:
        """With the scaling in `kept`, which the kept weights learned under."""

    def libraries(self) -> set[str]:
        """What loading and splitting import in Python, besides NumPy."""
        return set()

    def scaling_libraries(self) -> set[str]:
        """What `scale` imports in Python."""
        return set()

    def first_layers(self) -> Lines:
        """Those that come between the input and the project's own."""
        return []

    # The predict file

    def side_files(self) -> dict[str, str]:
        """Texts to write beside a model, by the endings of their names."""
        return {}

    def predict_imports(self) -> Lines:
        return []

    def definitions(self, preparation: Preparation) -> Lines:
        return []

    @abstractmethod
    def read(self) -> Lines:
        """Code that turns the argument into the raw sample `x`."""

    @abstractmethod
    def example(self, preparation: Preparation) -> Lines: ...

    # Spreadsheets of answers

    def file_rows(self, dataset: Dataset) -> Rows:
        """Where each sample is in the user's file, which may have rows with no target too."""
        used = self.project.layout
        if used and used.target:
            return np.flatnonzero(~np.isnan(used.target.values))
        return np.arange(len(dataset.labels))

    def predictions(self, dataset: Dataset, parts: dict[int, str], answers: Array) -> Spreadsheet:
        """`parts` names the part of each row that was answered, in the order of `answers`."""
        task, places = dataset.task, self.file_rows(dataset)
        # A picture does not fit in a cell.
        has_truth = not task.answers_with_picture
        lines: Iterator[list[str | float]] = (
            [
                int(places[row]) + 1,
                part,
                *([task.label_cell(dataset.labels[row])] if has_truth else []),
                *task.answer_cells(answer),
            ]
            for (row, part), answer in zip(parts.items(), answers, strict=True)
        )
        return [_("sample"), _("part"), *([_("true")] if has_truth else []), *task.answer_headers()], lines

    def table_to_answer(self, path: Path) -> tuple[Table, Array, list[str]]:
        """Another file's table, to write beside the answers; its raw inputs; and notes."""
        return encode_table(self.project, path)
