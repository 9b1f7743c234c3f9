"""Guessing, at each position of a text, which character comes next."""

from typing import Any

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.data.sequences import ngrams
from core.data.sequences.tokens import decode
from core.data.sequences.writing import Alphabet
from core.i18n import N_, _, ngettext, number, percent
from core.project.activations import ACTIVATIONS
from core.project.layers import Dense, Layer, Shape, shape_text
from core.project.tasks import intervals
from core.project.tasks.references import CountingReference, Reference
from core.project.tasks.score import Score, loss_text
from core.project.tasks.task import Metric, Misfit, Task

_LOSS = "sparse_categorical_crossentropy"
# The places in the last axis of a kept answer.
GUESS, NATS = 0, 1
_LEAST_PROBABILITY = float(np.finfo(np.float32).tiny)


def nats_text(nats: float) -> str:
    return number(nats, ".3f")


_NATS_A_CHARACTER = Metric(
    name="loss",
    label=N_("Loss, in nats a character"),
    on_validation=N_("loss {value} on validation"),
    in_cross_validation=N_("loss {value} in cross-validation"),
    of_guessing=N_("Knowing only how common each character is: {value}"),
    text=nats_text,
    is_share=False,
)


class NextCharacter(Task):
    """Labels are a row of tokens, with -1 where a position does not count.

    An answer has a row of probabilities for each position. Of a whole split, only each position's guess and
    its loss are kept.
    """

    metric = Metric(
        name="accuracy",
        label=N_("Accuracy"),
        on_validation=_NATS_A_CHARACTER.on_validation,
        in_cross_validation=_NATS_A_CHARACTER.in_cross_validation,
        of_guessing=_NATS_A_CHARACTER.of_guessing,
        text=percent,
        is_share=True,
    )
    of_linear_model = N_("Counting what follows each three characters (a smoothed 4-gram model): {value}")

    @property
    def alphabet(self) -> Alphabet:
        source = self.source
        return Alphabet(source.vocabulary, source.shape[0], is_list=source.kind == "names")

    @property
    def _tokens(self) -> int:
        return len(self.source.vocabulary)

    def output_layer(self) -> Dense:
        return Dense(units=self._tokens, activation="softmax")

    def closing_layers(self, output: Shape) -> tuple[Layer, ...]:
        return (self.output_layer(),)

    def fits(self, output: Shape) -> bool:
        return output == (*self.source.shape, self._tokens)

    def default_loss(self, output: Shape, activation: str) -> str:
        return _LOSS

    def misfit(self, output: Shape, activation: str, loss: str, is_chosen: bool) -> Misfit | None:
        softmax = _(ACTIVATIONS["softmax"].label)
        if activation != "softmax":
            cause = _("This loss expects the chances that {needed} gives, but the network ends in {found}.")
            return Misfit(
                "wrong-loss",
                _("The loss does not fit the last activation."),
                cause.format(needed=softmax, found=_(ACTIVATIONS[activation].label)),
                _("Use {activation}").format(activation=softmax),
                "softmax",
            )
        if loss != _LOSS:
            cause = _("Guessing characters takes a cross-entropy at each position of the text.")
            return Misfit(
                "wrong-loss", _("The loss does not fit this data."), cause, _("Choose the loss for me")
            )
        return None

    def why_wrong_output(self, output: Shape) -> str:
        cause = _("Each position needs a chance for each of {tokens} tokens, and this layer gives {units}.")
        return cause.format(tokens=number(self._tokens), units=shape_text(output))

    def why_no_output(self) -> str:
        cause = _("It must end in a Dense layer that chooses among {tokens} tokens at each position.")
        return cause.format(tokens=number(self._tokens))

    def with_target_scaling(self, preparation: Preparation, labels: Array) -> Preparation:
        return preparation

    def targets(self, labels: Array, units: int, preparation: Preparation) -> Array:
        return labels.astype(np.int32)

    def loss_terms(self, labels: Array) -> Array:
        return np.asarray(np.count_nonzero(labels >= 0, axis=1))

    def counted(self, labels: Array) -> int:
        return int(np.count_nonzero(labels >= 0))

    def decode(self, outputs: Floats, preparation: Preparation) -> Floats:
        return outputs

    def kept_answers(self, outputs: Floats, labels: Array, preparation: Preparation) -> Floats:
        of_truth = np.take_along_axis(outputs, np.maximum(labels, 0)[..., None], axis=-1)[..., 0]
        nats = np.where(labels >= 0, -np.log(np.fmax(of_truth, _LEAST_PROBABILITY)), 0)
        return np.stack([outputs.argmax(axis=-1), nats], axis=-1, dtype=np.float32)

    def guesses(self, answers: Array) -> Array:
        return answers

    def score_guesses(self, loss: float, guesses: Array, labels: Array) -> Score:
        count = max(1, self.counted(labels))
        right = int(np.count_nonzero(guesses[..., GUESS] == labels))
        nats = float(guesses[..., NATS].sum(dtype=float))
        return Score(loss=loss, accuracy=right / count, cross_entropy=nats / count)

    def running_score(self, loss: float, metric: float, preparation: Preparation) -> Score:
        return Score(loss=loss, accuracy=metric)

    def lead_metric(self, score: Score) -> Metric:
        return self.metric if score.cross_entropy is None else _NATS_A_CHARACTER

    @property
    def spread_metric(self) -> Metric:
        return _NATS_A_CHARACTER

    def interval(self, truth: Array, answers: Array, groups: Array) -> intervals.Interval | None:
        nats = answers[..., NATS][truth >= 0].astype(float)
        return intervals.of_mean_error(nats, np.repeat(groups, self.loss_terms(truth)))

    def baseline(self, learned: Array, truth: Array) -> float:
        return ngrams.unigram_loss(learned, truth, self._tokens)

    @property
    def reference(self) -> Reference:
        return CountingReference(self.of_linear_model, self._tokens)

    def is_guessing(self, metric: float, baseline: float) -> bool:
        return metric > 0.98 * baseline

    def mean_nats(self, truth: Array, answers: Array) -> Array:
        """The loss of each sample."""
        return np.asarray(answers[..., NATS].sum(axis=1) / np.maximum(1, self.loss_terms(truth)))

    def worst(self, truth: Array, answers: Array) -> Array:
        return np.argsort(-self.mean_nats(truth, answers), kind="stable")

    def count_text(self, count: int) -> str:
        return ngettext("{count} character", "{count} characters", count).format(count=number(count))

    def label_text(self, label: Any) -> str:
        tokens = np.asarray(label)
        text = decode(tokens[tokens >= 0], self.source.vocabulary)
        return text.removesuffix("\n") if self.alphabet.is_list else text

    def score_text(self, score: Score) -> str:
        text = _("loss {loss} nats a character, accuracy {accuracy}")
        loss = score.loss if score.cross_entropy is None else score.cross_entropy
        return text.format(loss=loss_text(loss), accuracy=percent(score.metric))

    def answer_fields(self, answer: Array) -> dict[str, Any]:
        return {"label": self.answer_text(answer)}

    def answer_text(self, answer: Array) -> str:
        """The likeliest character at each position."""
        return decode(answer.argmax(axis=-1), self.source.vocabulary)

    def label_cell(self, label: Any) -> str | float:
        return self.label_text(label)

    def answer_headers(self) -> list[str]:
        return [_("loss of all its characters")]

    def answer_cells(self, answer: Array) -> list[str | float]:
        """Of a kept answer."""
        return [round(float(answer[:, NATS].sum()), 6)]
