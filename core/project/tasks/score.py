"""How well a network did on some samples."""

import math

import numpy as np
from msgspec.structs import force_setattr

from core.i18n import number, value_text
from core.settings import Frozen

_OVERFLOW = float(np.finfo(np.float32).max)


class Score(Frozen, frozen=True, kw_only=True, omit_defaults=True):
    """Classification has `accuracy`. Regression has the next three, in the target's own units."""

    loss: float
    accuracy: float | None = None
    mae: float | None = None
    rmse: float | None = None
    r2: float | None = None
    # Of a text: the loss in nats a character, without any penalty on the weights.
    cross_entropy: float | None = None
    # Of a reconstruction: the mean squared error of its pixels, from 0 to 1.
    mse: float | None = None
    # Only where one class is nearly all of the samples.
    balanced_accuracy: float | None = None
    # The points of a curve have none of the rest.
    count: int | None = None
    # How many groups the samples form, if that is fewer.
    groups: int | None = None
    # Both are of `lead`: its 95% interval, and what ignoring the input would score.
    interval: tuple[float, float] | None = None
    baseline: float | None = None

    def __post_init__(self) -> None:
        # JSON has no infinity or NaN, and a loss that overflowed must not make a saved project unreadable.
        if not math.isfinite(self.loss):
            force_setattr(self, "loss", _OVERFLOW)
        if self.mse is not None and not math.isfinite(self.mse):
            force_setattr(self, "mse", _OVERFLOW)
        if self.interval and not all(map(math.isfinite, self.interval)):
            force_setattr(self, "interval", None)

    @property
    def metric(self) -> float:
        """What the second curve shows: accuracy, or the mean absolute or squared error."""
        return self.accuracy if self.accuracy is not None else self.mae or self.mse or 0.0

    @property
    def lead(self) -> float:
        """The figure that a network is judged by."""
        if self.cross_entropy is not None:
            return self.cross_entropy
        return self.metric if self.balanced_accuracy is None else self.balanced_accuracy

    @staticmethod
    def mean(weighted: list[tuple[int, "Score"]]) -> "Score":
        """The mean loss and measure of (weight, score) pairs."""
        loss, metric = np.average(
            [(score.loss, score.metric) for _weight, score in weighted],
            axis=0,
            weights=[weight for weight, _score in weighted],
        ).tolist()
        if weighted[0][1].mse is not None:
            return Score(loss=loss, mse=metric)
        if weighted[0][1].accuracy is None:
            return Score(loss=loss, mae=metric)
        return Score(loss=loss, accuracy=metric)


def loss_text(loss: float) -> str:
    return number(loss, ".4f") if loss < 100 else value_text(loss)
