"""What the report says, in order: its opening, each section, and the lessons."""

from collections.abc import Iterator

from PySide6.QtCore import QDate, QLocale

from core import VERSION
from core.i18n import _, language, number
from core.project.stages import parameters
from core.runs import headline
from core.runs.datasets import data_title
from core.runs.hand_in import HandIn
from core.runs.metrics import SPLIT_NAMES
from gui.report.blocks import Banner, Block, KeyFigure, Manuscript, Paragraph, PrintedTable, SectionHeading
from gui.report.findings import Findings
from gui.report.method import data_section, network_section, training_section
from gui.report.outcome import comparison_section, results_section


def manuscript_of(findings: Findings) -> Manuscript:
    """For the thread that owns Keras."""
    title, author = data_title(findings.project), " ".join(findings.hand_in.student.split())
    blocks = [
        *_opening(findings, title, author),
        *data_section(findings),
        *network_section(findings),
        *training_section(findings),
        *results_section(findings),
        *comparison_section(findings),
        *_lessons_section(findings.hand_in),
    ]
    return Manuscript(title, author, blocks)


def _opening(findings: Findings, title: str, author: str) -> Iterator[Block]:
    run = findings.run
    today = QLocale(language()).toString(QDate.currentDate(), _("d MMMM yyyy"))
    which = _("Final run: {number}") if run.number == findings.hand_in.final else _("Run {number}")
    known_as = " ".join(filter(None, [which.format(number=run.number), run.name and f"({run.name})"]))
    yield Paragraph(_("Neural network report"), "label")
    yield Paragraph(title, "title")
    yield Paragraph(author, "author")
    yield Paragraph(f"{today} · {known_as} · LayerLab {VERSION}", "note")
    yield Banner(list(_key_figures(findings)))
    notes = [_("This run’s training failed.")] if run.state == "failed" else []
    if any(score.interval for score in run.scores.values()):
        notes.append(_("The range under a score is its 95% interval."))
    if run.scores and headline.may_have_seen_anything(findings.checkpoint):
        notes.append(headline.trained_elsewhere_text())
    yield Paragraph(" ".join(notes), "note")
    yield Paragraph("\n".join(findings.hand_in.text.strip().splitlines()), "essay")


def _key_figures(findings: Findings) -> Iterator[KeyFigure]:
    run, task = findings.run, findings.dataset.task
    checked = _("Cross-validation") if headline.cross_validated(run) else _(SPLIT_NAMES["validation"])
    for part, score in (
        (_(SPLIT_NAMES["test"]), run.scores.get("test")),
        (checked, headline.headline(run) if "validation" in run.scores else None),
    ):
        if score:
            metric = task.lead_metric(score)
            interval = headline.interval_text(score, task)
            yield KeyFigure(part, metric.text(score.lead), [_(metric.label), interval])
    layers = _("Layers: {count}").format(count=number(len(run.project.layers)))
    yield KeyFigure(_("Parameters"), number(parameters(run.project)), [layers])
    looks = number(findings.hand_in.looks_at(run.project))
    remark = _("this report included") if "test" in run.scores else ""
    yield KeyFigure(_("Looks at the test"), f"≥ {looks}", [remark])


def _lessons_section(hand_in: HandIn) -> Iterator[Block]:
    if hand_in.lessons:
        yield SectionHeading(_("Lessons"))
    for lesson in hand_in.lessons:
        score = _("{right} of {count}").format(right=lesson.right, count=lesson.questions)
        yield Paragraph(f"{lesson.title}: {score}", "strong", leads=bool(lesson.answers))
        if lesson.answers:
            rows = [[each.question, each.answer, "✓" if each.is_right else "✗"] for each in lesson.answers]
            yield PrintedTable([_("Question"), _("First answer"), ""], rows, numeric=[2])
