"""Choosing among classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.data.probabilities import probabilities
from core.i18n import N_, _, percent
from core.project.activations import ACTIVATIONS
from core.project.layers import Dense, Shape, shape_text
from core.project.tasks import intervals
from core.project.tasks.linear_models import LinearModel, logistic_regression
from core.project.tasks.references import Reference, TextReference
from core.project.tasks.score import Score, loss_text
from core.project.tasks.task import Metric, Misfit, Task

# The label of a sample that belongs to no class, such as a scribble. Its target is an even spread.
NO_CLASS = -1
# The cross-entropies, each with the activation whose probabilities it expects.
NEEDED_ACTIVATION = {"categorical_crossentropy": "softmax", "binary_crossentropy": "sigmoid"}
# How far the best probability must be along the way from an even spread to certainty.
_SURE = 0.5
# From this share in one class, a network that has learned a good deal may still not beat its accuracy.
_HARD_TO_BEAT = 0.75
# Class weights cost accuracy once the commonest class is this many times an even share.
_UNEVEN = 1.3
_BALANCED_ACCURACY = Metric(
    name="balanced_accuracy",
    label=N_("Balanced accuracy"),
    on_validation=N_("balanced accuracy {value}"),
    in_cross_validation=N_("balanced accuracy {value} in cross-validation"),
    of_guessing=N_("Always guessing the commonest class: {value}"),
    text=percent,
    is_share=True,
)


class Classification(Task):
    """A label is a class's number, and an answer is a row with a probability for each class."""

    metric = Metric(
        name="accuracy",
        label=N_("Accuracy"),
        on_validation=N_("{value} on validation"),
        in_cross_validation=N_("{value} in cross-validation"),
        of_guessing=N_("Always guessing the commonest class: {value}"),
        text=percent,
        is_share=True,
    )
    of_linear_model = N_("A linear model (logistic regression): {value}")
    can_weigh_classes = True

    def output_layer(self) -> Dense:
        classes = len(self.source.classes)
        return (
            Dense(units=classes, activation="softmax")
            if classes > 2
            else Dense(units=1, activation="sigmoid")
        )

    def fits(self, output: Shape) -> bool:
        return output in ((len(self.source.classes),), (self.output_layer().units,))

    def default_loss(self, output: Shape, activation: str) -> str:
        if activation == "threshold":
            return "mean_squared_error"
        is_yes_or_no = output == (1,) or activation == "sigmoid"
        return "binary_crossentropy" if is_yes_or_no else "categorical_crossentropy"

    def misfit(self, output: Shape, activation: str, loss: str, is_chosen: bool) -> Misfit | None:
        needed, one_unit = NEEDED_ACTIVATION.get(loss, activation), output == (1,)
        if activation == needed and not (one_unit and loss == "categorical_crossentropy"):
            return None
        headline, needed_name = _("The loss does not fit the last activation."), _(ACTIVATIONS[needed].label)
        cause = _("This loss expects the chances that {needed} gives, but the network ends in {found}.")
        cause = cause.format(needed=needed_name, found=_(ACTIVATIONS[activation].label))
        if is_chosen and (one_unit or activation in NEEDED_ACTIVATION.values()):
            return Misfit("wrong-loss", headline, cause, _("Choose the loss for me"))
        return Misfit(
            "wrong-loss", headline, cause, _("Use {activation}").format(activation=needed_name), needed
        )

    def why_wrong_output(self, output: Shape) -> str:
        cause = _("The data has {classes} classes, and this layer gives {units}.")
        return cause.format(classes=len(self.source.classes), units=shape_text(output))

    def why_no_output(self) -> str:
        cause = _("It must end in a Dense layer that chooses among {classes} classes.")
        return cause.format(classes=len(self.source.classes))

    def with_target_scaling(self, preparation: Preparation, labels: Array) -> Preparation:
        return preparation

    def targets(self, labels: Array, units: int, preparation: Preparation) -> Floats:
        """One-hot rows or, for a single unit, 0 and 1."""
        if units == 1:
            return labels.astype(np.float32)[:, None]
        # The extra last row is the one that NO_CLASS picks.
        table: Floats = np.vstack([np.eye(units), np.full(units, 1 / units)]).astype(np.float32)
        return table[labels]

    def decode(self, outputs: Floats, preparation: Preparation) -> Floats:
        return probabilities(outputs)

    def guesses(self, answers: Array) -> Array:
        return np.asarray(answers.argmax(axis=1))

    def guesses_from(self, outputs: Floats, labels: Array, preparation: Preparation) -> Array:
        """Without working out probabilities, which would slow a small network's epochs."""
        return outputs[:, 0] > 0.5 if outputs.shape[1] == 1 else np.asarray(outputs.argmax(axis=1))

    def score_guesses(self, loss: float, guesses: Array, labels: Array) -> Score:
        right = int(np.count_nonzero(guesses == labels))
        return Score(loss=loss, accuracy=right / max(1, self.counted(labels)))

    def running_score(self, loss: float, metric: float, preparation: Preparation) -> Score:
        return Score(loss=loss, accuracy=metric)

    def is_counted(self, labels: Array) -> Array:
        return np.asarray(labels != NO_CLASS)

    def lead_metric(self, score: Score) -> Metric:
        return self.metric if score.balanced_accuracy is None else _BALANCED_ACCURACY

    def interval(self, truth: Array, answers: Array, groups: Array) -> intervals.Interval:
        has_class = truth != NO_CLASS
        return intervals.of_share((self.guesses(answers) == truth)[has_class], groups[has_class])

    def class_weights(self, learned: Array) -> Floats:
        """They average 1 over `learned`. A class that it lacks gets 1, as does NO_CLASS in the last place."""
        counts = np.bincount(learned[learned != NO_CLASS], minlength=len(self.source.classes) + 1)
        is_present, weights = counts > 0, np.ones(len(counts), np.float32)
        weights[is_present] = counts.sum() / (is_present.sum() * counts[is_present])
        return weights

    def baseline(self, learned: Array, truth: Array) -> float:
        """Always answering the commonest class."""
        return float((truth == np.bincount(learned[learned != NO_CLASS]).argmax()).mean())

    def linear_model(
        self, inputs: Array, labels: Array, weighs: bool, between: Callable[[], None]
    ) -> LinearModel:
        sample_weights = self.class_weights(labels)[labels].astype(float) if weighs else np.ones(len(labels))
        return logistic_regression(inputs, labels, sample_weights, between)

    @property
    def reference(self) -> Reference:
        if not self.source.meaning.tokens:
            return super().reference
        text = N_("A linear model (an SVM on pieces of 1 to 4 characters): {value}")
        return TextReference(text, len(self.source.classes))

    def is_guessing(self, metric: float, baseline: float) -> bool:
        return metric < baseline + 0.02

    def worst(self, truth: Array, answers: Array) -> Array:
        wrong = np.flatnonzero(self.guesses(answers) != truth)
        return wrong[np.argsort(-answers[wrong].max(axis=1), kind="stable")]

    def uneven_classes_text(self, score: Score, weighs: bool) -> str:
        share = score.baseline or 0
        if weighs and share >= _UNEVEN / len(self.source.classes):
            text = _(
                "Class weights give up some accuracy to find the rare classes, so it may fall short of "
                "always guessing the commonest ({share}). Judge it in Results, By class."
            )
        elif share >= _HARD_TO_BEAT:
            text = _(
                "Always guessing the commonest class scores {share}, which is hard to beat. "
                "See Results, By class, and try Class weights, under Advanced."
            )
        else:
            return ""
        return text.format(share=percent(share))

    def label_text(self, label: float) -> str:
        return _("scribble") if label == NO_CLASS else self.source.class_names[int(label)]

    def score_text(self, score: Score) -> str:
        text = _("accuracy {accuracy}, loss {loss}")
        plain = text.format(accuracy=percent(score.metric), loss=loss_text(score.loss))
        if score.balanced_accuracy is None:
            return plain
        return f"{_(_BALANCED_ACCURACY.on_validation).format(value=percent(score.lead))}, {plain}"

    def answer_fields(self, answer: Array) -> dict[str, Any]:
        label = self.source.classes[int(answer.argmax())]
        return {"label": label, "confidence": float(answer.max()), "unsure": is_unsure(answer)}

    def answer_text(self, answer: Array) -> str:
        cells = [self.source.classes[int(answer.argmax())], percent(float(answer.max()))]
        return "\t".join([*cells, _("not sure")] if is_unsure(answer) else cells)

    def label_cell(self, label: float) -> str | float:
        return _("scribble") if label == NO_CLASS else self.source.exported_classes[int(label)]

    def answer_headers(self) -> list[str]:
        return [
            _("predicted"),
            *(_("chance of {name}").format(name=name) for name in self.source.exported_classes),
        ]

    def answer_cells(self, answer: Array) -> list[str | float]:
        return [self.label_cell(int(answer.argmax())), *answer.astype(float).round(6).tolist()]


def is_unsure(probabilities: Array) -> bool:
    """Whether one row of probabilities, for any number of classes, is too even to trust."""
    even = 1 / len(probabilities)
    return not max(probabilities) >= even + _SURE * (1 - even)
