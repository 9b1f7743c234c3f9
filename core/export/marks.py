"""A class's marks as a table: for the window, a spreadsheet and the command line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from core.data.tables.spreadsheet import Cell, write_csv
from core.i18n import N_, _, number
from core.jobs.marking import ProjectMark


@dataclass(frozen=True)
class MarkColumn:
    # In English.
    header: str
    value: Callable[[ProjectMark], Cell]
    # How it reads on screen, where the value alone would not do.
    shown: Callable[[ProjectMark], str] | None = None

    def text(self, mark: ProjectMark) -> str:
        value = self.value(mark)
        if value is None:
            return ""
        if self.shown:
            return self.shown(mark)
        return value if isinstance(value, str) else number(round(value, 1), ",.10g")


def _lessons_right(mark: ProjectMark) -> int | None:
    return sum(lesson.right for lesson in mark.hand_in.lessons) if mark.hand_in.lessons else None


def _lesson_questions(mark: ProjectMark) -> int | None:
    return sum(lesson.questions for lesson in mark.hand_in.lessons) or None


def _lessons_text(mark: ProjectMark) -> str:
    return _("{right} of {count}").format(right=_lessons_right(mark), count=_lesson_questions(mark) or 0)


def _score_text(mark: ProjectMark) -> str:
    return mark.metric.text(mark.score.lead) if mark.metric and mark.score else ""


def remarks(mark: ProjectMark) -> str:
    return " ".join(filter(None, [mark.problem, *mark.notes]))


NAME = MarkColumn(N_("Name"), lambda mark: mark.hand_in.student.strip() or mark.file.stem)
SCORE = MarkColumn(N_("Score"), lambda mark: mark.score.lead if mark.score else None, _score_text)
_LEADING = (
    NAME,
    SCORE,
    MarkColumn(N_("Metric"), lambda mark: _(mark.metric.label) if mark.metric else None),
    MarkColumn(N_("Samples"), lambda mark: mark.score.count if mark.score else None),
    MarkColumn(N_("Trained on"), lambda mark: mark.trained_on),
    MarkColumn(N_("Parameters"), lambda mark: mark.parameters),
    MarkColumn(N_("Seconds"), lambda mark: mark.seconds),
    MarkColumn(N_("Test looks on record"), lambda mark: mark.looks),
    MarkColumn(N_("Right in lessons"), _lessons_right, _lessons_text),
)
_REMARKS = MarkColumn(N_("Remarks"), remarks)
ON_SCREEN = (*_LEADING, _REMARKS)
_IN_SPREADSHEET = (
    *_LEADING,
    MarkColumn(N_("Questions in lessons"), _lesson_questions),
    MarkColumn(N_("95% interval, from"), lambda mark: _interval(mark)[0]),
    MarkColumn(N_("95% interval, to"), lambda mark: _interval(mark)[1]),
    MarkColumn(N_("Loss"), lambda mark: mark.score.loss if mark.score else None),
    MarkColumn(N_("Data"), lambda mark: mark.data),
    MarkColumn(N_("Run"), lambda mark: mark.run),
    MarkColumn(N_("File"), lambda mark: str(mark.file)),
    _REMARKS,
    MarkColumn(N_("Lesson answers"), lambda mark: "\n".join(answer_lines(mark))),
)


def _interval(mark: ProjectMark) -> tuple[Cell, Cell]:
    return (mark.score.interval if mark.score else None) or (None, None)


def answer_lines(mark: ProjectMark) -> list[str]:
    lines = []
    for lesson in mark.hand_in.lessons:
        score = _("{right} of {count}").format(right=lesson.right, count=lesson.questions)
        lines.append(f"{lesson.title}: {score}")
        lines += [
            f"{'✓' if each.is_right else '✗'} {each.question} → {each.answer}" for each in lesson.answers
        ]
    return lines


def write_marks(path: Path, marks: Sequence[ProjectMark]) -> None:
    rows = ([column.value(mark) for column in _IN_SPREADSHEET] for mark in marks)
    write_csv(path, [_(column.header) for column in _IN_SPREADSHEET], rows)


def mark_lines(marks: Sequence[ProjectMark]) -> list[str]:
    """A table in columns, without those that are empty."""
    columns = [[_(column.header), *map(column.text, marks)] for column in ON_SCREEN]
    padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns if any(cells[1:])]
    return ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]


def mark_fields(mark: ProjectMark) -> dict[str, object]:
    """As `evaluate --json` gives it."""
    if mark.score is None:
        return {"file": str(mark.file), "problem": mark.problem}
    return {
        "file": str(mark.file),
        **msgspec.to_builtins(mark.score),
        "name": mark.hand_in.student,
        "run": mark.run,
        "parameters": mark.parameters,
        "seconds": mark.seconds,
        "looks_at_test": mark.looks,
        "trained_on": mark.trained_on or 0,
        "lessons": mark.hand_in.lessons,
        "notes": mark.notes,
    }
