"""All that a project file holds."""

from dataclasses import dataclass

from core.project.project import Project
from core.runs.run import Run


@dataclass(frozen=True)
class Work:
    project: Project
    runs: tuple[Run, ...] = ()
    # The run on screen, which is one of `runs`.
    run: Run | None = None
