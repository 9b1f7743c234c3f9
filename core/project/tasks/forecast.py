"""Forecasting the next step of a series."""

import dataclasses

from msgspec.structs import replace

from core.arrays import Array
from core.i18n import N_, _, value_text
from core.project.tasks.regression import Regression
from core.project.tasks.score import Score


class Forecast(Regression):
    """A label is the next value, or the change to it. Either way, errors are in the series' units."""

    metric = dataclasses.replace(
        Regression.metric, of_guessing=N_("The same as last time: mean error {value}")
    )
    of_linear_model = N_("Linear autoregression: mean error {value}")

    def score_guesses(self, loss: float, guesses: Array, labels: Array) -> Score:
        """With no R², which compares with the mean, and so flatters any forecast of a trend."""
        return replace(super().score_guesses(loss, guesses, labels), r2=None)

    def is_guessing(self, metric: float, baseline: float) -> bool:
        return metric >= baseline

    @property
    def guessing_text(self) -> str:
        return _("No better than “the same as last time”. For some series, such as prices, nothing is.")

    def label_text(self, label: float) -> str:
        if not self.source.meaning.of_changes:
            return value_text(label)
        return _("a change of {value}").format(value=value_text(label))

    def score_text(self, score: Score) -> str:
        text = _("one step ahead, mean error {mae}, RMSE {rmse}")
        return text.format(mae=value_text(score.metric), rmse=value_text(score.rmse or 0))
