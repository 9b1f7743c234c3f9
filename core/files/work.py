"""All that a project file holds."""

from dataclasses import dataclass, field

from core.files.stamps import NO_FILE
from core.project.project import Project
from core.runs.hand_in import HandIn
from core.runs.run import Run


@dataclass(frozen=True)
class Work:
    project: Project
    runs: tuple[Run, ...] = ()
    # The run on screen, which is one of `runs`.
    run: Run | None = None
    hand_in: HandIn = field(default_factory=HandIn)
    # That of its file, as it was when this was read.
    stamp: str = field(default=NO_FILE, compare=False)

    @property
    def final_run(self) -> Run | None:
        """The one that is marked as final. If none is, the one on screen, or else the last with weights."""
        marked = [run for run in self.runs if run.number == self.hand_in.final]
        return next(
            (run for run in (*marked, self.run, *reversed(self.runs)) if run and run.checkpoint), None
        )
