"""The projects that Undo and Redo can bring back."""

import time
from dataclasses import dataclass

from core.project.project import Project

# Edits of one setting that follow each other this quickly are undone together.
_MERGE_SECONDS = 1.5


@dataclass(frozen=True)
class _UndoStep:
    name: str
    project: Project


class UndoHistory:
    def __init__(self) -> None:
        self._undo: list[_UndoStep] = []
        self._redo: list[_UndoStep] = []
        self._last_merge: object = None
        self._last_time = 0.0

    def remember(self, before: Project, name: str, merge: object) -> None:
        """Quick edits with an equal `merge` make one step."""
        now = time.monotonic()
        if merge is None or merge != self._last_merge or now - self._last_time > _MERGE_SECONDS:
            self._undo.append(_UndoStep(name, before))
        self._last_merge, self._last_time = merge, now
        self._redo.clear()

    @property
    def undo_name(self) -> str | None:
        return self._undo[-1].name if self._undo else None

    @property
    def redo_name(self) -> str | None:
        return self._redo[-1].name if self._redo else None

    def undo(self, current: Project) -> Project | None:
        return self._travel(current, self._undo, self._redo)

    def redo(self, current: Project) -> Project | None:
        return self._travel(current, self._redo, self._undo)

    def _travel(self, current: Project, source: list[_UndoStep], back: list[_UndoStep]) -> Project | None:
        if not source:
            return None
        step = source.pop()
        back.append(_UndoStep(step.name, current))
        self._last_merge = None
        return step.project
