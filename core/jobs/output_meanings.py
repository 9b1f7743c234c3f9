"""What an imported model's outputs may stand for: the classes in some order, or a target in some units."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from core.arrays import Array, Rows
from core.i18n import _, number, percent
from core.project.project import Project
from core.project.stages import output_shape, stages
from core.runs.checkpoint import Checkpoint

# An order that was read off the answers flatters them, so it must do this well, on this many of each class.
_LEAST_SKILL_OF_FOUND_ORDER, _LEAST_OF_EACH = 0.7, 3
_MOST_NAMED = 10


@dataclass(frozen=True)
class Fit:
    # 0 for guessing and 1 for no mistakes: R², or the accuracy beyond chance with every class counting alike.
    skill: float
    # As a share of the loss of ignoring the input.
    loss: float
    text: str

    def beats(self, likelier: "Fit") -> bool:
        """A ReLU network gives much the same classes at any scale, so a small gain may well be chance."""
        gain = self.skill - likelier.skill
        # At the wrong scale it is either never sure, or sure of its mistakes too.
        mends_confidence = likelier.loss > 0.8 and self.loss < 0.8 * likelier.loss and gain > -0.02
        return gain >= 0.05 or (gain > 0.01 and self.loss < likelier.loss) or mends_confidence


@dataclass(frozen=True, eq=False)
class OutputMeaning:
    fit: Fit
    # With outputs that mean what LayerLab's do.
    checkpoint: Checkpoint
    # What was changed, as a sentence.
    note: str = ""


def class_meanings(
    project: Project, checkpoint: Checkpoint, probabilities: Array, labels: Rows
) -> Iterator[OutputMeaning]:
    """The likeliest first."""
    count = len(project.source.classes)
    for outputs in _usual_orders(project):
        yield _in_order(project, checkpoint, outputs, _class_fit(probabilities[:, outputs], labels))
    if np.bincount(labels, minlength=count).min() >= _LEAST_OF_EACH:
        outputs = _found_order(probabilities, labels)
        fit = _class_fit(probabilities[:, outputs], labels)
        if fit.skill >= _LEAST_SKILL_OF_FOUND_ORDER:
            yield _in_order(project, checkpoint, outputs, fit)


def _usual_orders(project: Project) -> list[Rows]:
    """Each gives the output of every class. Keras sorts folders with capitals first, and 10 before 2."""
    source = project.source
    ours, as_text = np.arange(len(source.classes)), np.argsort(np.argsort(source.classes))
    return [as_text, ours] if source.is_own and not source.features else [ours, as_text]


def _found_order(probabilities: Array, labels: Rows) -> Rows:
    """Pair off classes and outputs, starting with those that go together most often."""
    count = probabilities.shape[1]
    shares = np.zeros((count, count))
    np.add.at(shares, (labels, probabilities.argmax(axis=1)), 1 / np.bincount(labels)[labels])
    outputs = np.zeros(count, np.int64)
    for _pair in range(count):
        label, output = divmod(int(shares.argmax()), count)
        outputs[label] = output
        shares[label, :] = shares[:, output] = -1
    return outputs


def _class_fit(probabilities: Array, labels: Rows) -> Fit:
    is_right = probabilities.argmax(axis=1) == labels
    present, counts = np.unique(labels, return_counts=True)
    chance = 1 / max(2, len(present))
    balanced = float(np.mean([is_right[labels == label].mean() for label in present]))
    loss = -np.log(probabilities[np.arange(len(labels)), labels].clip(1e-30)).mean()
    shares = counts / len(labels)
    entropy = max(1e-9, -float(shares @ np.log(shares)))
    text = _("accuracy {value}").format(value=percent(float(is_right.mean())))
    return Fit((balanced - chance) / (1 - chance), float(loss) / entropy, text)


def _in_order(project: Project, checkpoint: Checkpoint, outputs: Rows, fit: Fit) -> OutputMeaning:
    """Reorder the last layer's units, and whatever treats each of them alone after it."""
    if (np.diff(outputs) > 0).all():
        return OutputMeaning(fit, checkpoint)
    variables = dict(checkpoint.variables)
    for stage in reversed([stage for stage in stages(project) if stage.parameters]):
        if output_shape(project) == (1,):
            # One sigmoid unit: the other class has the opposite logit.
            for name in stage.layer.weight_shapes(stage.input):
                variables[f"{stage.layer.id}/{name}"] = -variables[f"{stage.layer.id}/{name}"]
            break
        variables |= {name: variables[name][..., outputs] for name in stage.variable_shapes}
        if stage.layer.arithmetic == "weighted":
            break
    names = [project.source.class_names[label] for label in np.argsort(outputs)]
    shown = [*names[:_MOST_NAMED], "…"] if len(names) > _MOST_NAMED else names
    note = _("Its outputs were in the order {classes}, and now follow the data’s.")
    return OutputMeaning(fit, replace(checkpoint, variables=variables), note.format(classes=", ".join(shown)))


def target_meanings(
    checkpoint: Checkpoint, answers: Array, targets: Array, learned: Array, scales_target: bool
) -> Iterator[OutputMeaning]:
    """The likeliest first. Units are measured on `learned`, the targets of the whole training split."""
    yield OutputMeaning(_target_fit(answers, targets), checkpoint)
    if scales_target:
        return
    for offset, spread, note in (
        (learned.mean(), learned.std(), _("It learned a standardised target.")),
        (learned.min(), np.ptp(learned), _("It learned a target from 0 to 1.")),
    ):
        scaled = replace(checkpoint.preparation, target_offset=float(offset), target_spread=float(spread))
        fit = _target_fit(answers * spread + offset, targets)
        yield OutputMeaning(fit, replace(checkpoint, preparation=scaled), note)


def picture_meaning(checkpoint: Checkpoint, answers: Array, pictures: Array) -> OutputMeaning:
    """Pixels from 0 to 1, judged against the mean picture."""
    mean = pictures.mean(axis=0) / 255
    return OutputMeaning(_target_fit(answers - mean, pictures / 255 - mean), checkpoint)


def _target_fit(answers: Array, targets: Array) -> Fit:
    with np.errstate(all="ignore"):
        loss = float(np.nan_to_num(np.mean((answers - targets) ** 2) / targets.var(), nan=np.inf))
    shown = number(1 - loss, ".3f") if loss < 100 else f"< {number(-99)}"
    return Fit(1 - loss, loss, f"R² {shown}")
