"""Characters: a NumPy archive of token numbers, and LayerLab's own code for writing with them."""

from typing import ClassVar

from core.data.preparation import Preparation
from core.export.inputs.archive import ArchiveWriter
from core.export.syntax import Lines, Uses, comment
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.jobs.writing import USUAL_TEMPERATURE, alphabet_of


class CharactersWriter(ArchiveWriter):
    reads = "text"
    uses: ClassVar[Uses] = {"core.data.sequences.writing": ["Alphabet", "write"]}
    argument = f'prompt="", length=300, temperature={USUAL_TEMPERATURE}, seed=None'

    def load(self, path: str, task: TaskWriter) -> Lines:
        why = _(
            "Each row of x is some characters, as their places in the vocabulary. "
            "The same row of y holds the character that follows each, or -1 where none counts."
        )
        return [*comment(why), *super().load(path, task)]

    def scale(self) -> Lines:
        return []

    def scale_as_kept(self) -> Lines:
        return []

    def definitions(self, preparation: Preparation) -> Lines:
        alphabet = alphabet_of(self.project)
        assert alphabet is not None
        return [f"alphabet = Alphabet(vocabulary, context={alphabet.context}, is_list={alphabet.is_list})"]

    def read(self) -> Lines:
        return []

    def example(self, preparation: Preparation) -> Lines:
        return ['print(predict(" ".join(sys.argv[1:])))']
