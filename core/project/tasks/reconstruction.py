"""Drawing a picture again: what an autoencoder learns."""

import math
from typing import Any

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.i18n import N_, _, number
from core.project.layers import Conv2D, Dense, Flatten, Layer, Reshape, Shape, UpSampling2D, shape_text
from core.project.tasks import intervals
from core.project.tasks.score import Score, loss_text
from core.project.tasks.task import Metric, Misfit, Task

# From black to white.
_SHADES = np.array(list(" .:-=+*#%@"))
_PICTURES_AT_ONCE = 1024
_LARGEST_ENLARGEMENT = 8


def error_text(error: float) -> str:
    return number(error, ".4f") if error < 100 else loss_text(error)


def as_bytes(pictures: Array) -> Array:
    """From pixels of 0 to 1. Those beyond are drawn as black or white."""
    return np.asarray(np.round(255 * np.nan_to_num(pictures).clip(0, 1)), np.uint8)


def squared_errors(drawn: Array, pictures: Array) -> Array:
    """Each picture's mean over its pixels. `drawn` goes from 0 to 1, and `pictures` are bytes."""
    errors = (drawn - pictures / np.float32(255)).reshape(len(pictures), -1)
    return np.asarray(np.square(errors).mean(axis=1), float)


class Reconstruction(Task):
    """A label is a picture of bytes, and an answer is one whose pixels go from 0 to 1.

    When a split is scored, only each picture's squared error is kept.
    """

    metric = Metric(
        name="mse",
        label=N_("Squared error"),
        on_validation=N_("squared error {value}"),
        in_cross_validation=N_("squared error {value} in cross-validation"),
        of_guessing=N_("Always drawing the mean picture: {value}"),
        text=error_text,
        is_share=False,
    )
    answers_with_picture = True

    def output_layer(self) -> Dense:
        return Dense(units=math.prod(self.source.shape), activation="sigmoid")

    def closing_layers(self, output: Shape) -> tuple[Layer, ...]:
        height, width, channels = self.source.shape
        folded = (self.output_layer(), Reshape(height=height, width=width))
        if len(output) == 1:
            return folded[1:] if output == (self.output_layer().units,) else folded
        size, pixels = height // output[0], Conv2D(filters=channels, padding="same", activation="sigmoid")
        if (output[0] * size, output[1] * size) != (height, width) or size > _LARGEST_ENLARGEMENT:
            return (Flatten(), *folded)
        return (pixels,) if size == 1 else (UpSampling2D(size=size), pixels)

    def fits(self, output: Shape) -> bool:
        return output == self.source.shape

    def default_loss(self, output: Shape, activation: str) -> str:
        return "binary_crossentropy" if activation == "sigmoid" else "mean_squared_error"

    def misfit(self, output: Shape, activation: str, loss: str, is_chosen: bool) -> Misfit | None:
        if loss == "categorical_crossentropy" or (loss == "binary_crossentropy" and activation != "sigmoid"):
            headline = _("The loss does not fit the last activation.")
            cause = _("Pixels take an error or, straight after a sigmoid, binary cross-entropy.")
            return Misfit("wrong-loss", headline, cause, _("Choose the loss for me"))
        return None

    def why_wrong_output(self, output: Shape) -> str:
        cause = _("The target is a picture of {wanted}, and this layer gives {found}.")
        return cause.format(wanted=shape_text(self.source.shape), found=shape_text(output))

    def why_no_output(self) -> str:
        return _("It must end in a picture of {shape}.").format(shape=shape_text(self.source.shape))

    def with_target_scaling(self, preparation: Preparation, labels: Array) -> Preparation:
        return preparation

    def targets(self, labels: Array, units: int, preparation: Preparation) -> Array:
        """From 0 to 1, however the inputs are scaled."""
        return np.asarray(np.multiply(labels, 1 / 255, dtype=np.float32))

    def decode(self, outputs: Floats, preparation: Preparation) -> Array:
        return outputs

    def kept_answers(self, outputs: Floats, labels: Array, preparation: Preparation) -> Array:
        return squared_errors(outputs, labels)

    def guesses(self, answers: Array) -> Array:
        return answers

    def score_guesses(self, loss: float, guesses: Array, labels: Array) -> Score:
        return Score(loss=loss, mse=float(guesses.mean()))

    def running_score(self, loss: float, metric: float, preparation: Preparation) -> Score:
        return Score(loss=loss, mse=metric)

    def interval(self, truth: Array, answers: Array, groups: Array) -> intervals.Interval | None:
        return intervals.of_mean_error(answers, groups)

    def baseline(self, learned: Array, truth: Array) -> float:
        """Always drawing the mean picture."""
        mean = learned.mean(axis=0, dtype=np.float32) / 255
        pieces = np.array_split(truth, math.ceil(len(truth) / _PICTURES_AT_ONCE))
        return float(np.concatenate([squared_errors(mean, piece) for piece in pieces]).mean())

    def is_guessing(self, metric: float, baseline: float) -> bool:
        return metric > 0.97 * baseline

    def worst(self, truth: Array, answers: Array) -> Array:
        return np.argsort(-answers, kind="stable")

    def label_text(self, label: float) -> str:
        return ""

    def score_text(self, score: Score) -> str:
        text = _("squared error {error} a pixel, loss {loss}")
        return text.format(error=error_text(score.metric), loss=loss_text(score.loss))

    def answer_fields(self, answer: Array) -> dict[str, Any]:
        return {"picture": as_bytes(answer)[..., 0].tolist()}

    def answer_text(self, answer: Array) -> str:
        """Two characters for each pixel, since a character is twice as high as it is wide."""
        shades = _SHADES[as_bytes(answer)[..., 0].astype(int) * len(_SHADES) // 256]
        return "\n".join("".join(line.repeat(2)).rstrip() for line in shades)

    def label_cell(self, label: float) -> str | float:
        return ""

    def answer_headers(self) -> list[str]:
        return [_("squared error")]

    def answer_cells(self, answer: Array) -> list[str | float]:
        """Of a kept answer."""
        return [round(float(answer), 6)]
