"""The one figure that stands for a run, and its doubt, as every view words them."""

from core.i18n import _, ngettext, number
from core.project.tasks.score import Score
from core.project.tasks.task import Task
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run


def cross_validated(run: Run) -> Score | None:
    """The score of all folds together, where that leads because the validation part is too small."""
    spread = run.cross_validation
    return spread.pooled if spread and spread.leads else None


def headline(run: Run) -> Score | None:
    return cross_validated(run) or run.validation


def figure_text(run: Run) -> str:
    """“≈” marks a score from inside an epoch, for which only a sample of the validation part was read."""
    score = headline(run)
    if score is None:
        return "–"
    last = run.glimpses[-1] if run.glimpses else None
    text = run.project.task.lead_metric(score).text(score.lead)
    return f"≈{text}" if last and score is last.validation and not last.is_exact else text


def headline_text(run: Run) -> str:
    """Such as “95.0% on validation (20 samples, 76.4%–99.1%)”."""
    if not run.project.data.has_validation:
        return doubt_text(run)
    score, task = headline(run), run.project.task
    metric = task.lead_metric(score) if score else task.metric
    text = _(metric.in_cross_validation if cross_validated(run) else metric.on_validation)
    figure, doubt = text.format(value=figure_text(run)), doubt_text(run)
    return f"{figure} ({doubt})" if doubt else figure


def doubt_text(run: Run) -> str:
    if run.project.source.why_no_score:
        return _(run.project.source.no_score_label)
    if not run.project.data.has_validation:
        return _("no validation part")
    score = headline(run)
    if score and may_have_seen_anything(run.checkpoint):
        return _("it may have trained on these samples")
    if score is None or score.count is None:
        return ""
    task = run.project.task
    return ", ".join(filter(None, [task.count_text(score.count), interval_text(score, task)]))


def interval_text(score: Score, task: Task) -> str:
    return "–".join(map(task.lead_metric(score).text, score.interval or ()))


def facts_text(part: str, score: Score, task: Task) -> str:
    """Such as “Validation, 20 samples: accuracy 95.0%, loss 0.2130”."""
    return f"{part}, {task.count_text(score.count or 0)}: {task.score_text(score)}"


def full_interval_text(score: Score, task: Task) -> str:
    """With what it counts, where that is groups."""
    if score.interval is None:
        return ""
    text = _("95% interval: {interval}").format(interval=interval_text(score, task))
    if score.groups is None:
        return text
    groups = ngettext("from {count} group", "from {count} groups", score.groups)
    return f"{text}, {groups.format(count=number(score.groups))}"


def baseline_text(score: Score, task: Task) -> str:
    metric = task.lead_metric(score)
    return "" if score.baseline is None else _(metric.of_guessing).format(value=metric.text(score.baseline))


def kept_text(run: Run) -> str:
    text = _("Early stopping kept the weights of epoch {epoch}, where the validation loss was lowest.")
    return text.format(epoch=number(run.kept_epoch, ",.0f")) if run.kept else ""


def little_data_text() -> str:
    return _(
        "The validation part is too small to judge by, so the score comes from cross-validation: "
        "the training is repeated, and each sample takes a turn at being held out."
    )


def may_have_seen_anything(checkpoint: Checkpoint | None) -> bool:
    return bool(checkpoint and not checkpoint.provenance.is_complete)


def trained_elsewhere_text() -> str:
    return _("These weights were trained outside LayerLab, and may have trained on these samples.")
