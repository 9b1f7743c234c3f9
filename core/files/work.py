"""All that a project file holds."""

from dataclasses import dataclass, field

from core.files.stamps import NO_FILE
from core.project.project import Project
from core.runs.run import Run


@dataclass(frozen=True)
class Work:
    project: Project
    runs: tuple[Run, ...] = ()
    # The run on screen, which is one of `runs`.
    run: Run | None = None
    # That of its file, as it was when this was read.
    stamp: str = field(default=NO_FILE, compare=False)
