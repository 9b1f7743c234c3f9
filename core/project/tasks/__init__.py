"""What a network is asked to learn. Each task is one file."""

from core.data.sources import Source
from core.project.tasks.classification import Classification
from core.project.tasks.regression import Regression
from core.project.tasks.task import Task


def task_of(source: Source) -> Task:
    return Classification(source) if source.classes else Regression(source)
