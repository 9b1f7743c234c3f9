"""Predicting a number."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.i18n import N_, _, number, value_text
from core.project.layers import Dense, Shape, shape_text
from core.project.tasks import intervals
from core.project.tasks.classification import NEEDED_ACTIVATION
from core.project.tasks.linear_models import LinearModel, ridge_regression
from core.project.tasks.score import Score
from core.project.tasks.task import Metric, Misfit, Task


class Regression(Task):
    """A label and an answer are each one value, in the target's own units."""

    metric = Metric(
        name="mae",
        label=N_("Mean error"),
        on_validation=N_("mean error {value}"),
        in_cross_validation=N_("mean error {value} in cross-validation"),
        of_guessing=N_("Always guessing the mean: mean error {value}"),
        text=value_text,
        is_share=False,
    )
    of_linear_model = N_("A linear model (ridge regression): mean error {value}")

    def output_layer(self) -> Dense:
        return Dense(units=1, activation="linear")

    def fits(self, output: Shape) -> bool:
        return output == (1,)

    def default_loss(self, output: Shape, activation: str) -> str:
        return "mean_squared_error"

    def misfit(self, output: Shape, activation: str, loss: str, is_chosen: bool) -> Misfit | None:
        if activation != "linear":
            headline = _("The outputs do not match the data.")
            cause = _("The target can be any number, and this activation cuts some of them off.")
            return Misfit("wrong-outputs", headline, cause, _("Refit the output layer"), "linear")
        if loss in NEEDED_ACTIVATION:
            headline = _("The loss does not fit the last activation.")
            cause = _("Cross-entropy compares chances, and the target is a number.")
            return Misfit("wrong-loss", headline, cause, _("Choose the loss for me"))
        return None

    def why_wrong_output(self, output: Shape) -> str:
        return _("The target is one number, and this layer gives {units}.").format(units=shape_text(output))

    def why_no_output(self) -> str:
        return _("It must end in a Dense layer that gives one number.")

    def with_target_scaling(self, preparation: Preparation, labels: Array) -> Preparation:
        mean, spread = float(labels.mean(dtype=float)), float(labels.std(dtype=float))
        return replace(preparation, target_offset=mean, target_spread=spread or 1.0)

    def targets(self, labels: Array, units: int, preparation: Preparation) -> Floats:
        scaled = (labels - preparation.target_offset) / preparation.target_spread
        return scaled.astype(np.float32)[:, None]

    def decode(self, outputs: Floats, preparation: Preparation) -> Array:
        values: Array = outputs[:, 0].astype(float) * preparation.target_spread + preparation.target_offset
        return values

    def guesses(self, answers: Array) -> Array:
        return answers

    def score_guesses(self, loss: float, guesses: Array, labels: Array) -> Score:
        errors = guesses - labels
        squared, spread = float(np.mean(errors**2)), float(labels.var(dtype=float))
        r2 = 1 - squared / spread if spread else float(squared == 0)
        return Score(loss=loss, mae=float(np.abs(errors).mean()), rmse=squared**0.5, r2=r2)

    def running_score(self, loss: float, metric: float, preparation: Preparation) -> Score:
        return Score(loss=loss, mae=metric * preparation.target_spread)

    def interval(self, truth: Array, answers: Array, groups: Array) -> intervals.Interval | None:
        return intervals.of_mean_error(np.abs(answers - truth), groups)

    def baseline(self, learned: Array, truth: Array) -> float:
        """Always answering the mean."""
        return float(np.abs(truth - learned.mean()).mean())

    def linear_model(
        self, inputs: Array, labels: Array, weighs: bool, between: Callable[[], None]
    ) -> LinearModel:
        return ridge_regression(inputs, labels)

    def is_guessing(self, metric: float, baseline: float) -> bool:
        return metric > 0.97 * baseline

    def worst(self, truth: Array, answers: Array) -> Array:
        return np.argsort(-np.abs(answers - truth), kind="stable")

    def label_text(self, label: float) -> str:
        return value_text(label)

    def score_text(self, score: Score) -> str:
        return _("mean error {mae}, RMSE {rmse}, R² {r2}").format(
            mae=value_text(score.metric), rmse=value_text(score.rmse or 0), r2=number(score.r2 or 0, ".3f")
        )

    def answer_fields(self, answer: Array) -> dict[str, Any]:
        return {"value": float(answer)}

    def answer_text(self, answer: Array) -> str:
        return value_text(float(answer))

    def label_cell(self, label: float) -> str | float:
        return float(label)

    def answer_headers(self) -> list[str]:
        return [_("predicted")]

    def answer_cells(self, answer: Array) -> list[str | float]:
        return [float(answer)]
