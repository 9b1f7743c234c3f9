"""Choosing among classes when one of them is nearly all of the samples."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.i18n import _, percent
from core.project.tasks import intervals
from core.project.tasks.classification import NO_CLASS, Classification
from core.project.tasks.score import Score
from core.project.tasks.task import Task

# From this share of the training split up, always answering one class looks like a good score.
_DOMINANT = 0.9


@dataclass(frozen=True)
class ImbalancedClassification(Classification):
    """It is judged by balanced accuracy, the mean of each class's recall."""

    commonest: int
    share: float

    @property
    def imbalance_text(self) -> str:
        text = _(
            "{share} of the training samples are “{name}”, so always answering that would look good. "
            "Balanced accuracy counts each class equally."
        )
        share = percent(self.share, 0 if self.share < 0.99 else 2)
        return text.format(share=share, name=self.label_text(self.commonest))

    def score_guesses(self, loss: float, guesses: Array, labels: Array) -> Score:
        is_right = guesses == labels
        recalls = [is_right[members].mean() for members in _members_of_each_class(labels)]
        plain = super().score_guesses(loss, guesses, labels)
        return replace(plain, balanced_accuracy=float(np.mean(recalls)))

    def interval(self, truth: Array, answers: Array, groups: Array) -> intervals.Interval:
        is_right, classes = self.guesses(answers) == truth, _members_of_each_class(truth)
        return intervals.of_mean_share(
            [float(is_right[members].mean()) for members in classes],
            [intervals.of_share(is_right[members], groups[members]) for members in classes],
        )

    def baseline(self, learned: Array, truth: Array) -> float:
        """Always answering one class finds all of it, and none of the others."""
        return 1 / len(_members_of_each_class(truth))

    def is_informative(self, labels: Array) -> Array:
        return np.asarray(labels != self.commonest)


def for_labels(task: Task, learned: Array) -> Task:
    """The task as it is judged, once the labels of the training split are known."""
    if not isinstance(task, Classification):
        return task
    counts = np.bincount(learned[learned != NO_CLASS], minlength=1)
    share = int(counts.max()) / max(1, int(counts.sum()))
    if np.count_nonzero(counts) < 2 or share < _DOMINANT:
        return task
    return ImbalancedClassification(task.source, int(counts.argmax()), share)


def _members_of_each_class(labels: Array) -> list[Array]:
    return [labels == label for label in np.unique(labels[labels != NO_CLASS])]
