"""Reads a run's curves and says one useful sentence, when one applies."""

from dataclasses import dataclass

import numpy as np

from core.i18n import _, number
from core.project.project import Project
from core.project.stages import stages, unfolded, weighs_classes
from core.runs.headline import headline, kept_text
from core.runs.run import Run

# Longer histories are thinned to about this many epochs, so that reading one stays quick.
_MOST_READ = 400
# From these rates up, the first steps often kill every unit, and the curves then lie flat.
_HIGH_RATE, _HIGH_SGD_RATE = 0.1, 2.0
_DEEP = 9


@dataclass(frozen=True)
class Advice:
    name: str
    text: str


def advice(run: Run) -> Advice | None:
    history = run.history[:: -(1 + len(run.history) // _MOST_READ)][::-1]
    if not history:
        return None
    train = np.array([point.train.loss for point in history])
    # With no validation split the two curves are one, so overfitting is never found.
    validation = np.array([(point.validation or point.train).loss for point in history])
    finished, tail = run.state == "finished", max(1, len(history) // 5)
    if run.project.training.optimizer == "Perceptron":
        return _perceptron(run) if finished else None
    if finished and _suffers_from_zeros(run):
        text = _(
            "Weights that start at 0 make a layer’s units all alike, so they cannot learn different things. "
            "Choose the Glorot or He initializer."
        )
        return Advice("zeros", text)
    if _jumps_about(train):
        return Advice("rate-too-high", _("The loss jumps up and down: the learning rate is too high."))
    if finished and _is_guessing(run):
        if text := _uneven_classes_text(run):
            return Advice("uneven-classes", text)
        if run.rate >= (_HIGH_SGD_RATE if run.project.training.optimizer == "SGD" else _HIGH_RATE):
            return Advice(
                "rate-too-high", _("No better than guessing: the learning rate is probably too high.")
            )
        if sum(stage.layer.arithmetic == "weighted" for stage in stages(run.project)) >= _DEEP:
            text = _(
                "No better than guessing. In so deep a stack the gradient may vanish: see Inside, Gradients."
            )
            return Advice("too-deep", text)
        return Advice("guessing", run.project.task.guessing_text)
    if run.kept:
        return Advice("stopped-early", kept_text(run))
    best = int(validation.argmin())
    risen = validation[-tail:].mean() > 1.15 * validation[best] + 0.01
    fallen = train[-tail:].mean() < 0.9 * train[best]
    if len(history) - best > max(3, tail) and risen and fallen and not run.project.training.patience:
        text = _("Validation loss has risen since epoch {epoch} while training loss fell: overfitting.")
        return Advice("overfitting", text.format(epoch=number(history[best].epoch, ",.0f")))
    if finished and len(history) > 2 and 0.1 < validation[-1] < 0.93 * validation[-1 - tail]:
        return Advice("still-learning", _("It was still learning when it ended. Press Continue for more."))
    return None


def _suffers_from_zeros(run: Run) -> bool:
    """Zeros in the output layer alone do no harm. In some hidden layers, the others may make up for them."""
    layers = [stage.layer for stage in unfolded(stages(run.project))]
    weighted = [layer for layer in layers if layer.arithmetic == "weighted"]
    if run.kept_layers or not any(layer.starts_at_zero for layer in weighted[:-1]):
        return False
    # Dropout and skips treat the units differently, which sets them apart.
    is_symmetric = not any(layer.has_skip or layer.kind == "Dropout" for layer in run.project.layers)
    return _is_guessing(run) or (is_symmetric and all(layer.starts_at_zero for layer in weighted))


def _is_guessing(run: Run) -> bool:
    score = headline(run)
    if score is None or score.baseline is None:
        return False
    return run.project.task.is_guessing(score.lead, score.baseline)


def _uneven_classes_text(run: Run) -> str:
    score = headline(run)
    if score is None or score.balanced_accuracy is not None:
        return ""
    return run.project.task.uneven_classes_text(score, weighs_classes(run.project))


def _jumps_about(losses: np.ndarray) -> bool:
    """Whether the later epochs often undo a good part of the progress."""
    later = losses[len(losses) // 3 :]
    rises = np.diff(later) > 0.15 * later[:-1] + 0.1 * min(1.0, losses[0])
    return len(later) >= 5 and bool(rises.mean() >= 0.2)


def _perceptron(run: Run) -> Advice:
    if run.history[-1].train.accuracy == 1:
        return Advice("settled", _("Every point is on its own side, so the perceptron has settled."))
    text = _(
        "It has not settled. A perceptron is one straight line: if no line splits the classes, it never will."
    )
    return Advice("unsettled", why_pinned(run.project) or text)


def why_pinned(project: Project) -> str:
    """What holds back a perceptron that has no bias. Empty if it has one."""
    if getattr(project.layers[-1], "use_bias", True):
        return ""
    return _(
        "With no bias, its line must pass through the place where every input is 0. Tick Bias to free it."
    )
