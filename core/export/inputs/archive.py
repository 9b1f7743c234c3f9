"""Samples that go to a script as a NumPy archive, with an array for each split."""

import zipfile
from typing import BinaryIO

import numpy as np

from core.export.inputs.writer import InputWriter
from core.export.syntax import Lines, splits_of
from core.export.tasks.writer import TaskWriter
from core.samples.dataset import Dataset


class ArchiveWriter(InputWriter):
    suffix = ".npz"

    def write_data(self, file: BinaryIO, dataset: Dataset) -> None:
        # The same file as np.savez_compressed gives, which has no way to choose the fastest level.
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, split in splits_of(self.project).items():
                for letter, array in (("x", dataset.inputs), ("y", dataset.labels)):
                    with archive.open(f"{letter}_{name}.npy", "w", force_zip64=True) as member:
                        np.save(member, array[dataset.rows(split)])

    def load(self, path: str, task: TaskWriter) -> Lines:
        return [self.language.load_arrays("data", path), *task.definitions()]

    def split(self) -> Lines:
        lines = []
        for name in splits_of(self.project):
            lines += self.language.assign_both(
                f"x_{name}", f'data["x_{name}"]', f"y_{name}", f'data["y_{name}"]'
            )
        return lines
