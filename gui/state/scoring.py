"""Scores a run's final weights on the validation part."""

from msgspec.structs import replace
from PySide6.QtCore import QObject

from core.jobs.training import scores
from core.project.tasks.score import Score
from core.runs.run import Run
from core.samples.dataset import load
from gui.state.notices import Notices
from gui.state.runs import RunList
from gui.threads.worker import Worker


class Scoring(QObject):
    def __init__(self, runs: RunList, worker: Worker, notices: Notices) -> None:
        super().__init__(runs)
        self._runs, self._worker, self._notices = runs, worker, notices
        # For each run's number, what stands for the score that is awaited.
        self._awaited: dict[int, object] = {}
        runs.loaded.connect(self._awaited.clear)
        runs.changed.connect(self._complete)

    def _complete(self) -> None:
        """A score from an older file has no count, interval or baseline."""
        run = self._runs.shown
        score = run.scores.get("validation") if run else None
        if run and run.checkpoint and score and score.count is None and run.number not in self._awaited:
            self.score(run)

    def score(self, run: Run) -> None:
        if not run.project.data.has_validation:
            return
        ticket = self._awaited[run.number] = object()

        def job() -> dict[str, Score]:
            return scores(run, load(run.project), ["validation"], self._worker.yield_to_requests)

        def keep(found: dict[str, Score]) -> None:
            now = self._runs.numbered(run.number)
            if now and self._awaited.get(run.number) is ticket:
                self._runs.add_findings(replace(now, scores={**now.scores, **found}))

        self._worker.submit(self, f"score {run.number}", job, keep, self._notices.report)

    def forget(self, run: Run) -> None:
        """`run` has other weights now, so a score that is on its way is not theirs."""
        self._awaited.pop(run.number, None)
