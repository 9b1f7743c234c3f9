"""The place in a panel for the views that only one kind of input, or one task, has."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from core.data.sources.source import InputKindName
from core.project.project import Project
from core.project.tasks.task import Task

Shown = TypeVar("Shown", bound=QWidget)
# What a view is for: the name of a kind of input, or the class of a task, which goes first.
Owner = InputKindName | type[Task]


class OwnViews(QStackedWidget, Generic[Shown]):
    """Builds each view when it is first needed, from the arguments that the panel gives to all of them."""

    def __init__(self, views: Mapping[Owner, Callable[..., Shown]], *arguments: object) -> None:
        super().__init__()
        self._views, self._arguments = views, arguments
        self._built: dict[Owner, Shown] = {}

    def turn_to(self, project: Project) -> Shown | None:
        """Bring the project's own view to the front. None if the panel's usual one serves it."""
        owners: tuple[Owner, ...] = (type(project.task), project.source.kind)
        owner = next((each for each in owners if each in self._views), None)
        if owner is None:
            return None
        if owner not in self._built:
            self._built[owner] = self._views[owner](*self._arguments)
            self.addWidget(self._built[owner])
        self.setCurrentWidget(self._built[owner])
        return self._built[owner]
