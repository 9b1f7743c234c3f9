"""What an export needs from a task."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from core.data.preparation import Preparation
from core.export.languages import Language
from core.export.syntax import Lines, Uses
from core.project.project import Project


@dataclass(frozen=True)
class TaskWriter(ABC):
    # What the training script imports for it, in Python.
    libraries: ClassVar[tuple[str, ...]] = ()
    # What the predict file takes from LayerLab's own code.
    uses: ClassVar[Uses] = {}

    project: Project
    # Of the training script. The predict file is always in Python.
    language: Language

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
        metric = self.language.literal(self.reported_metric)
        metrics = self.language.pick(python=f"metrics=[{metric}]", r=f"metrics = {metric}")
        return [*self.language.arguments({"loss": loss}), metrics]

    @property
    def reported_metric(self) -> str:
        """Keras's name for what `report_validation` prints."""
        return self.project.task.metric.name

    def fit_data(self) -> tuple[Lines, Lines]:
        """Code for before `model.fit`, and its arguments that validate and weigh the samples."""
        return [], self._validating_on("x_val, y_val")

    def _validating_on(self, arrays: str) -> Lines:
        argument = self.language.pick(
            python=f"validation_data=({arrays})", r=f"validation_data = list({arrays})"
        )
        return [argument] if self.project.data.has_validation else []

    def validation_score(self) -> Lines:
        """Code that defines `score`, for the epoch that early stopping kept."""
        return self.language.pick(
            python=[f'score = history.history["val_{self.reported_metric}"][early_stop.best_epoch]'],
            r=[f"score <- history$metrics$val_{self.reported_metric}[kept_epoch]"],
        )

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
