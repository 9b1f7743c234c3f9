"""What a network is asked to learn. Each task is one file."""

from core.data.sources import Source
from core.data.sources.source import TaskName
from core.project.tasks.classification import Classification
from core.project.tasks.forecast import Forecast
from core.project.tasks.next_character import NextCharacter
from core.project.tasks.reconstruction import Reconstruction
from core.project.tasks.regression import Regression
from core.project.tasks.task import Task

TASKS: dict[TaskName, type[Task]] = {
    "classification": Classification,
    "regression": Regression,
    "next-character": NextCharacter,
    "reconstruction": Reconstruction,
    "forecast": Forecast,
}


def task_of(source: Source) -> Task:
    return TASKS[source.task_name](source)
