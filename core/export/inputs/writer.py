"""What an export needs from a kind of input."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import BinaryIO, ClassVar

from core.data.preparation import Preparation
from core.export.languages import Language
from core.export.syntax import Lines, Uses
from core.export.tasks.writer import TaskWriter
from core.project.project import Project
from core.samples.dataset import Dataset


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
