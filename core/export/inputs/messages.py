"""Texts to classify: a NumPy archive of token numbers, and LayerLab's own code for making more."""

import json
from pathlib import Path
from typing import ClassVar

from core.arrays import Array, Rows
from core.data.preparation import Preparation
from core.data.sources.messages import MessageSource
from core.data.tables.table import Table
from core.export.inputs.archive import ArchiveWriter
from core.export.syntax import Lines, Uses, comment, literal
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.samples.dataset import Dataset
from core.samples.new_messages import encode_message_file


class MessagesWriter(ArchiveWriter):
    reads = "text"
    uses: ClassVar[Uses] = {"core.data.sequences.pieces": ["token_rows"]}
    argument = "text"

    def load(self, path: str, task: TaskWriter) -> Lines:
        why = _(
            "Each row of x is a text, as its tokens’ places in the training part’s vocabulary. "
            "0 is padding, and 1 is a token that was never seen."
        )
        return [*comment(why), *super().load(path, task)]

    def scale(self) -> Lines:
        return []

    def scale_as_kept(self) -> Lines:
        return []

    def side_files(self) -> dict[str, str]:
        return {"vocabulary.json": json.dumps(self.project.source.vocabulary)}

    def predict_imports(self) -> Lines:
        return ["import json"]

    def definitions(self, preparation: Preparation) -> Lines:
        return [
            'vocabulary_file = Path(__file__.removesuffix("predict.py") + "vocabulary.json")',
            "vocabulary = json.loads(vocabulary_file.read_text())",
        ]

    def read(self) -> Lines:
        meaning = self.project.source.meaning
        return [f"[x] = token_rows([text], vocabulary, {literal(meaning.tokens)}, length={meaning.shape[0]})"]

    def example(self, preparation: Preparation) -> Lines:
        return [f"print(predict(input({literal(_('Type a text:') + ' ')})))"]

    def file_rows(self, dataset: Dataset) -> Rows:
        source = self.project.source
        assert isinstance(source, MessageSource)
        return source.messages.rows

    def table_to_answer(self, path: Path) -> tuple[Table, Array, list[str]]:
        return encode_message_file(self.project, path)
