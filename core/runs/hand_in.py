"""What a project says to the teacher: whose it is, which run counts, and how it came about."""

import hashlib
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from core.project.project import Project
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.settings import Frozen


class LookAtTest(Frozen, frozen=True, kw_only=True):
    """One set of weights was scored on the test split of one dataset. Seeing that again tells nothing new."""

    data: str
    weights: str


class LessonAnswer(Frozen, frozen=True, kw_only=True):
    """In the words that the learner saw."""

    question: str
    answer: str
    is_right: bool
    # The step that asked, from 1.
    step: int = 0


class LessonResult(Frozen, frozen=True, kw_only=True):
    name: str
    title: str
    # How many questions the lesson has, and the first answer that was given to each of those that were asked.
    questions: int
    answers: tuple[LessonAnswer, ...]

    @property
    def right(self) -> int:
        return sum(answer.is_right for answer in self.answers)


class HandIn(Frozen, frozen=True, kw_only=True):
    """Undo does not reach it, and deleting a run does not take back a look."""

    student: str = ""
    text: str = ""
    # The number of the run that the student marked as final.
    final: int | None = None
    looks: tuple[LookAtTest, ...] = ()
    # True for work that began in a release that did not count them.
    has_uncounted_looks: bool = False
    lessons: tuple[LessonResult, ...] = ()

    @property
    def of_the_learner(self) -> "HandIn":
        """What goes along when a lesson opens other work."""
        return HandIn(student=self.student, lessons=self.lessons)

    def with_look(self, project: Project, checkpoint: Checkpoint) -> "HandIn":
        look = LookAtTest(data=_data_name(project), weights=_digest(checkpoint))
        return self if look in self.looks else replace(self, looks=(*self.looks, look))

    def with_looks_of(self, runs: Iterable[Run]) -> "HandIn":
        """A run that has a test score was looked at, even where that went unrecorded, as in a lesson."""
        hand_in = self
        for run in runs:
            if run.checkpoint and "test" in run.scores:
                hand_in = hand_in.with_look(run.project, run.checkpoint)
        return hand_in

    def looks_at(self, project: Project) -> int:
        """At least this many sets of weights were scored on the test split of this project's data.

        Commands that only read a project cannot record theirs.
        """
        return sum(look.data == _data_name(project) for look in self.looks)


def _data_name(project: Project) -> str:
    source = project.source
    return f"{source.name}: {source.title}" if source.is_own else source.name


def _digest(checkpoint: Checkpoint) -> str:
    digest = hashlib.blake2b(digest_size=8)
    for name in sorted(checkpoint.variables):
        digest.update(np.ascontiguousarray(checkpoint.variables[name]).data)
    return digest.hexdigest()
