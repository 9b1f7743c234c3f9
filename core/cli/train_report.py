"""What `layerlab train` prints."""

from collections.abc import Iterator

from core.i18n import _, number
from core.jobs.training import dataset_of
from core.project.stages import can_weigh_classes, parameters
from core.runs import headline
from core.runs.metrics import SPLIT_NAMES, same_as_last_score
from core.runs.run import Run
from core.samples.dataset import Dataset


def fields(run: Run, dataset: Dataset) -> dict[str, object]:
    held_out = run.scores.get("test") or run.scores.get("validation")
    baseline = {dataset.task.lead_metric(held_out).name: held_out.baseline} if held_out else None
    if baseline and (repeating := same_as_last_score(dataset, dataset_of(run.project, run.checkpoint).test)):
        baseline["rmse"] = repeating.rmse
    found: dict[str, object] = {
        "parameters": parameters(run.project),
        "seconds": run.seconds,
        **run.scores,
        "baseline": baseline,
        "kept_epoch": run.kept_epoch,
        "history": run.history,
    }
    if why := run.project.source.why_no_score:
        found["no_score"] = why
    pooled = headline.cross_validated(run)
    return found | {"cross_validation": pooled} if pooled else found


def lines(run: Run, dataset: Dataset) -> Iterator[str]:
    summary = _("{count} parameters, trained in {seconds} s")
    yield summary.format(count=number(parameters(run.project)), seconds=number(run.seconds, ",.1f"))
    yield from filter(None, _notes(run, dataset))
    parts = {_(SPLIT_NAMES[split]): score for split, score in run.scores.items()}
    if pooled := headline.cross_validated(run):
        parts = {_("Cross-validation"): pooled, **parts}
    width, task = 2 + max(map(len, parts), default=0), dataset.task
    for part, score in parts.items():
        yield f"{part:{width}}{task.score_text(score)} ({task.count_text(score.count or 0)})"
        doubts = headline.full_interval_text(score, task), headline.baseline_text(score, task)
        if any(doubts):
            yield " " * width + ". ".join(filter(None, doubts))


def _notes(run: Run, dataset: Dataset) -> Iterator[str]:
    yield run.project.source.why_no_score
    yield headline.kept_text(run)
    if headline.may_have_seen_anything(run.checkpoint):
        yield headline.trained_elsewhere_text()
    if headline.cross_validated(run):
        yield headline.little_data_text()
    if imbalance := dataset.task.imbalance_text:
        yield imbalance
        if can_weigh_classes(run.project) and not run.project.training.class_weights:
            yield _("With --class-weights, training counts each class equally too.")
