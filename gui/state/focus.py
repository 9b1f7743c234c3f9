"""The input that the user is looking at: a drawing, a sample, a point or a text.

“Try it” and “Inside” share it.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.arrays import Array
from core.data.handwriting.strokes import Stroke
from core.data.sequences.tokens import decode
from core.jobs.writing import USUAL_TEMPERATURE, alphabet_of
from core.samples.dataset import Dataset
from gui.state.data_loader import DataLoader
from gui.state.document import Document

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class WritingRequest:
    """What a next-character network is asked to write."""

    prompt: str = ""
    temperature: float = USUAL_TEMPERATURE
    seed: int = 0


class Focus(QObject):
    changed = Signal()

    def __init__(self, document: Document, data: DataLoader) -> None:
        super().__init__(document)
        self._document, self._data = document, data
        self._chosen: Array | None = None
        self._label: float | Array | None = None
        self._text = ""
        self._source = document.project.source
        # What is on the pad: strokes, or a photo of a digit.
        self.strokes: tuple[Stroke, ...] = ()
        self.photo: Image | None = None
        # Whether the pad holds several digits, of which the network is given one.
        self.is_part_of_number = False
        self.writing = WritingRequest()
        data.changed.connect(self.changed)

    def choose(self, sample: Array | None, label: float | Array | None = None, text: str = "") -> None:
        """`sample` is raw, as in a dataset, without a batch axis. None goes back to the default one.

        `text` is what a sample of a text classifier was made from.
        """
        self._chosen, self._label, self._source = sample, label, self._document.project.source
        self._text = text
        self.changed.emit()

    def choose_row(self, row: int, dataset: Dataset | None = None) -> None:
        """Choose one of a dataset's samples, by default of the one that is loaded."""
        if dataset := dataset or self._data.dataset:
            texts = dataset.samples.texts
            self.choose(dataset.inputs[row], dataset.labels[row], texts[row] if texts else "")

    def ask_to_write(self, request: WritingRequest) -> None:
        """What the network reads of its prompt becomes the sample."""
        self.writing, alphabet = request, alphabet_of(self._document.project)
        self.choose(alphabet.inputs([request.prompt])[0] if alphabet and request.prompt else None)

    def type_text(self, text: str) -> None:
        """A text to classify, or a prompt to go on from."""
        from core.samples.new_messages import encode_messages

        project = self._document.project
        if project.source.meaning.tokens:
            self.choose(encode_messages(project, [text])[0], text=text)
        else:
            self.ask_to_write(replace(self.writing, prompt=text))

    @property
    def current(self) -> tuple[Array, float | None] | None:
        """A sample that suits the project's data, with its true label if that is one number."""
        if found := self._labelled:
            sample, label = found
            return sample, np.asarray(label).item() if label is not None and not np.ndim(label) else None
        return None

    @property
    def labels(self) -> Array | None:
        """The true label of `current` if that is an array, such as a token for each position."""
        label = self._labelled[1] if self._labelled else None
        return label if isinstance(label, np.ndarray) and label.ndim else None

    @property
    def text(self) -> str:
        """`current` as the characters that the network reads, one for each token. Empty for other data.

        A text to classify comes as it was written, and `pieces.tokenized` gives its tokens.
        """
        if self._document.project.source.meaning.tokens:
            if self._is_chosen:
                return self._text
            dataset = self._data.dataset
            return dataset.samples.texts[dataset.previewed[0]] if dataset else ""
        vocabulary, current = self._document.project.source.vocabulary, self.current
        return decode(current[0], vocabulary) if vocabulary and current else ""

    @property
    def _is_chosen(self) -> bool:
        return self._chosen is not None and self._source.meaning == self._document.project.source.meaning

    @property
    def _labelled(self) -> tuple[Array, float | Array | None] | None:
        if self._is_chosen and self._chosen is not None:
            return self._chosen, self._label
        if dataset := self._data.dataset:
            row = dataset.previewed[0]
            return dataset.inputs[row], dataset.labels[row]
        return None
