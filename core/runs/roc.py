"""For two classes: how finding one of them trades against false alarms, as the threshold moves."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.runs.metrics import Predictions


@dataclass(frozen=True, eq=False)
class Roc:
    """A point for each threshold, the highest first. At or above it, a sample is called positive."""

    thresholds: Array
    false_positive_rates: Array
    true_positive_rates: Array

    @property
    def area(self) -> float:
        heights = (self.true_positive_rates[1:] + self.true_positive_rates[:-1]) / 2
        return float(heights @ np.diff(self.false_positive_rates))

    def nearest(self, false_positive_rate: float, true_positive_rate: float) -> int:
        across = self.false_positive_rates - false_positive_rate
        return int(np.hypot(across, self.true_positive_rates - true_positive_rate).argmin())

    def round_threshold(self, place: int) -> float:
        """Of the thresholds from 0 to 1 that give this point, one with few digits."""
        highest = min(1.0, float(self.thresholds[place]))
        next_lower = self.thresholds[place + 1] if place + 1 < len(self.thresholds) else -1
        for digits in range(2, 10):
            rounded: float = math.floor(highest * 10**digits) / 10**digits
            if next_lower < rounded <= highest:
                return rounded
        return highest


def positive_class(learned: Array) -> int:
    """The second class, unless the first is clearly the rarer in the training split."""
    return 0 if np.mean(learned == 0) < 0.4 else 1


def roc_of(predictions: Predictions, positive: int) -> Roc | None:
    """None unless both classes occur."""
    is_positive = predictions.truth == positive
    if is_positive.all() or not is_positive.any():
        return None
    values, places = np.unique(predictions.answers[:, positive].astype(float), return_inverse=True)

    def share_from_each_value_up(members: Array) -> Array:
        counts = np.bincount(places[members], minlength=len(values))[::-1]
        return np.append(0, counts.cumsum() / counts.sum())

    return Roc(
        np.append(np.inf, values[::-1]),
        share_from_each_value_up(~is_positive),
        share_from_each_value_up(is_positive),
    )


@dataclass(frozen=True, eq=False)
class ThresholdedPredictions(Predictions):
    """The same answers, read with another threshold than a half."""

    positive: int
    threshold: float

    @property
    def guesses(self) -> Array:
        is_called = self.answers[:, self.positive].astype(float) >= self.threshold
        return np.where(is_called, self.positive, 1 - self.positive)

    def worst(self) -> Array:
        wrong = np.flatnonzero(self.guesses != self.truth)
        return wrong[np.argsort(self.answers[wrong, self.truth[wrong]], kind="stable")]


def at_threshold(predictions: Predictions, positive: int, threshold: float) -> Predictions:
    return ThresholdedPredictions(
        predictions.task, predictions.rows, predictions.truth, predictions.answers, positive, threshold
    )
