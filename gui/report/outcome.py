"""The sections on how the work came out: the scores, the mistakes, and the runs compared."""

from collections.abc import Iterator
from functools import partial

from core.i18n import _, number
from core.jobs.linear_baseline import cross_validated_linear_score, linear_score
from core.project.stages import parameters
from core.project.tasks.score import Score
from core.project.tasks.task import Metric
from core.runs import headline
from core.runs.datasets import have_same_split
from core.runs.differences import differences, origin
from core.runs.metrics import SPLIT_NAMES
from core.runs.run import Run
from core.runs.spread import Spread
from gui.panels.results.comparison import repeats_text
from gui.panels.results.experiment import spread_text
from gui.panels.results.linear_line import linear_text
from gui.panels.results.run_table import score_cells, shortened
from gui.panels.results.summary import moved_text, past_text
from gui.report import widgets
from gui.report.blocks import Block, Illustration, Paragraph, PrintedTable, ScoreLines, SectionHeading
from gui.report.exhibits import exhibits_of
from gui.report.exhibits.usual import about_part
from gui.report.findings import Findings
from gui.report.method import note_text

# There are no more colours to tell curves apart by.
_MOST_CURVES = 8


def results_section(findings: Findings) -> Iterator[Block]:
    yield SectionHeading(_("Results"))
    fairest = findings.fairest
    if fairest is None:
        yield Paragraph(findings.project.source.why_no_score)
        return
    yield from _scores(findings)
    for note in _notes(findings):
        yield Paragraph(note, "note")
    exhibits = exhibits_of(findings)
    yield from exhibits.answers(fairest)
    yield SectionHeading(_("Mistakes"))
    if len(fairest.predictions.worst()):
        yield from exhibits.mistakes(fairest)
    else:
        yield Paragraph(about_part(fairest, _("It makes no mistakes here.")))


def _scores(findings: Findings) -> Iterator[ScoreLines]:
    run, dataset, task = findings.run, findings.dataset, findings.dataset.task

    def lines(part: str, score: Score, linear: Score | None, remark: str) -> ScoreLines:
        remarks = [
            headline.full_interval_text(score, task),
            headline.baseline_text(score, task),
            linear_text(dataset, linear) if linear else "",
            remark,
        ]
        figure = task.lead_metric(score).text(score.lead)
        return ScoreLines(figure, headline.facts_text(part, score, task), remarks)

    for split, shown in reversed(findings.evaluations.items()):
        part, linear, spread = _(SPLIT_NAMES[split]), None, run.cross_validation
        if split == "train":
            remark = _("It learned from these samples, so this says little about new ones.")
            yield lines(part, shown.score, None, remark)
            continue
        if split == "validation" and spread and spread.pooled:
            if task.of_linear_model:
                linear = cross_validated_linear_score(run, len(spread.values), findings.between)
            yield lines(_("Cross-validation"), spread.pooled, linear, _folds_text(spread, task.spread_metric))
        if task.of_linear_model:
            linear = linear_score(run.project, dataset, split, findings.between)
        yield lines(part, shown.score, linear, moved_text(shown))


def _folds_text(spread: Spread, metric: Metric) -> str:
    values = " · ".join(map(metric.text, spread.values))
    return _("Folds: {values} ({spread})").format(values=values, spread=spread_text(spread, metric))


def _notes(findings: Findings) -> Iterator[str]:
    if headline.cross_validated(findings.run):
        yield headline.little_data_text()
    shown = findings.evaluations.get("validation") or findings.fairest
    if shown and headline.may_have_seen_anything(findings.checkpoint):
        yield past_text(shown)
    yield findings.dataset.task.imbalance_text
    if "test" in findings.evaluations:
        looks = findings.hand_in.looks_at(findings.project)
        text = _("Looks at the test part, this report included: at least {count}.")
        meaning = _("A look is one set of weights whose test score was shown.")
        unrecorded = _("Marking, and other reports from the command line, leave no record in the project.")
        yield f"{text.format(count=number(looks))} {meaning} {unrecorded}"
    if findings.hand_in.has_uncounted_looks:
        yield _("It began in an older LayerLab, which did not count looks at the test part.")


def comparison_section(findings: Findings) -> Iterator[Block]:
    final, others = findings.run, findings.others
    if not others:
        return
    runs = sorted([final, *others], key=lambda run: run.number)
    headers = [_("Run"), _("Validation"), _("Samples, 95% interval"), _("Test"), _("Epochs"), _("Parameters")]
    yield SectionHeading(_("Runs compared"))
    yield PrintedTable(headers, list(map(_cells, runs)), numeric=[1, 3, 4, 5], strong=[runs.index(final)])
    validated = [run for run in runs if run.project.data.has_validation and run.latest][-_MOST_CURVES:]
    if validated:
        yield Illustration(
            _("The validation curve of each run."), [partial(widgets.curves, None, validated)], 250
        )
    yield Paragraph(_("What differs from run {number}").format(number=final.number), "strong", leads=True)
    yield PrintedTable(
        [_("Run"), _("What changed")], [[str(run.number), _changes(final, run)] for run in others]
    )
    for run in others:
        yield Paragraph(repeats_text(*sorted([final, run], key=lambda each: each.number)), "note")
    for run in others:
        yield Paragraph(note_text(run), "note")


def _cells(run: Run) -> list[str]:
    figure, doubt, _loss = score_cells(run)
    test = run.scores.get("test")
    return [
        f"{run.number}  {shortened(run.name)}",
        figure,
        doubt,
        run.project.task.lead_metric(test).text(test.lead) if test else "–",
        number(round(run.kept_epoch, 1), ",g"),
        number(parameters(run.project)),
    ]


def _changes(final: Run, run: Run) -> str:
    lines = ["; ".join([*origin(run), *differences(final.project, run.project)]) or _("nothing")]
    if not have_same_split(final.project, run.project):
        lines.append(_("Their splits differ, so they were scored on different samples."))
    return "\n".join(lines)
