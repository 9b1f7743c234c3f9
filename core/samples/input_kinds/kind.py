"""What every kind of input owns: its preparation, its suggested network, and reading what a user gives."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from core.arrays import Array, Rows
from core.data.preparation import Preparation
from core.project.layers import Layer
from core.project.project import Project
from core.project.suggestions import Suggestion


class InputKind(ABC):
    # Whether training can shift, turn, zoom and flip a sample.
    can_augment: ClassVar[bool] = False
    # Whether a sample can be drawn on the pad.
    takes_strokes: ClassVar[bool] = False
    # Whether its classes are the ten digits, which LayerLab's reader knows too.
    reads_digits: ClassVar[bool] = False
    # Whether an answer is the next step of the input, so that a forecast can run on.
    runs_on: ClassVar[bool] = False
    # The kinds of layer that `built_around` can suggest a network for.
    other_networks: ClassVar[tuple[type[Layer], ...]] = ()

    @abstractmethod
    def prepare(self, inputs: Array, train: Rows, scaling: str) -> Preparation: ...

    @abstractmethod
    def suggest(self, project: Project) -> Suggestion: ...

    def built_around(self, project: Project, kind: type[Layer]) -> Project:
        """With layers and settings that suit one of `other_networks`."""
        raise NotImplementedError

    @abstractmethod
    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        """Each raw sample in a file (None where there is nothing to read), and notes for the user."""
