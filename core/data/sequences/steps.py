"""Which step of a series each sample forecasts."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Array, Rows
from core.data.identity import content_fingerprints
from core.data.sequences.time_series import TimeSeries


@dataclass(frozen=True, eq=False)
class SeriesSteps:
    series: TimeSeries
    places: Rows
    # Whether a label is the change to the step's value, and not the value itself.
    of_changes: bool

    def only(self, rows: Array) -> "SeriesSteps":
        return replace(self, places=self.places[rows])

    @property
    def ticks(self) -> Array:
        return np.asarray(self.series.calendar.ticks[self.places])

    @property
    def truth(self) -> Array:
        return np.asarray(self.series.values[self.places])

    @property
    def last(self) -> Array:
        """The value before each."""
        return np.asarray(self.series.values[self.places - 1])

    @property
    def labels(self) -> Array:
        return self.truth - self.last if self.of_changes else self.truth

    @property
    def same_as_last(self) -> Array:
        """The answers that say that nothing will change."""
        return np.zeros(len(self.places)) if self.of_changes else self.last

    @property
    def fingerprints(self) -> Array:
        return content_fingerprints(np.column_stack([self.ticks, self.last, self.truth]))

    def in_series_units(self, answers: Array) -> Array:
        return answers + self.last if self.of_changes else answers
