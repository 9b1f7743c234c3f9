"""What an export needs from a task."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from core.data.preparation import Preparation
from core.export.syntax import Lines, Uses, literal
from core.project.project import Project


@dataclass(frozen=True)
class TaskWriter(ABC):
    # What the training script imports for it.
    libraries: ClassVar[tuple[str, ...]] = ()
    # What the predict file takes from LayerLab's own code.
    uses: ClassVar[Uses] = {}

    project: Project

    def definitions(self) -> Lines:
        """For the training script and the predict file alike."""
        return []

    # The training script

    @abstractmethod
    def labels(self, column: str) -> str:
        """Code that gives the labels, from code that gives their column of a table."""

    @abstractmethod
    def targets(self) -> Lines:
        """Code that turns `y_train` and the rest into what the loss compares the outputs with."""

    def loss_and_metrics(self, loss: str) -> Lines:
        """Those arguments of `model.compile`."""
        return [f"loss={literal(loss)}", f"metrics=[{literal(self.reported_metric)}]"]

    @property
    def reported_metric(self) -> str:
        """Keras's name for what `report_validation` prints."""
        return self.project.task.metric.name

    def fit_data(self) -> tuple[Lines, Lines]:
        """Code for before `model.fit`, and its arguments that validate and weigh the samples."""
        return [], ["validation_data=(x_val, y_val)"] if self.project.data.has_validation else []

    @abstractmethod
    def report_validation(self, metric: str) -> str:
        """Code that prints the figure of the app's status line, from code that gives Keras's metric."""

    @abstractmethod
    def evaluate(self) -> Lines:
        """Code that prints the test scores, the main one last."""

    # The predict file

    def network(self, preparation: Preparation) -> Lines:
        """What `answer` needs besides `model`."""
        return []

    @abstractmethod
    def answer(self, preparation: Preparation) -> Lines:
        """Code that returns the answer for the raw sample `x`."""

    def side_files(self) -> dict[str, str]:
        """Texts to write beside a model, by the endings of their names."""
        return {}
