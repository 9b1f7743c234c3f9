"""The input that the user is looking at: a drawing, a sample or a point. “Try it” and “Inside” share it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.arrays import Array
from core.data.handwriting.strokes import Stroke
from gui.state.data_loader import DataLoader
from gui.state.document import Document

if TYPE_CHECKING:
    from PIL.Image import Image


class Focus(QObject):
    changed = Signal()

    def __init__(self, document: Document, data: DataLoader) -> None:
        super().__init__(document)
        self._document, self._data = document, data
        self._chosen: Array | None = None
        self._label: float | None = None
        self._source = document.project.source
        # What is on the pad: strokes, or a photo of a digit.
        self.strokes: tuple[Stroke, ...] = ()
        self.photo: Image | None = None
        data.changed.connect(self.changed)

    def choose(self, sample: Array | None, label: float | None = None) -> None:
        """`sample` is raw, as in a dataset, without a batch axis. None goes back to the default one."""
        self._chosen, self._label, self._source = sample, label, self._document.project.source
        self.changed.emit()

    def choose_row(self, row: int) -> None:
        """Choose one of the loaded dataset's samples."""
        if dataset := self._data.dataset:
            self.choose(dataset.inputs[row], dataset.labels[row].item())

    @property
    def current(self) -> tuple[Array, float | None] | None:
        """A sample that suits the project's data, with its true label if it has one."""
        if self._chosen is not None and self._source.meaning == self._document.project.source.meaning:
            return self._chosen, self._label
        if dataset := self._data.dataset:
            row = dataset.previewed[0]
            return dataset.inputs[row], dataset.labels[row].item()
        return None
