"""The dates of a series' steps, and of the steps after its end."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

import numpy as np

from core.arrays import Array, Rows
from core.data.tables.dates import DAY

# What a tick counts: plain numbers, seconds since midnight, or months, weekdays or seconds since 1970.
Unit = Literal["number", "time of day", "month", "weekday", "second"]
_FIRST_DAY = np.datetime64("1970-01-01")
_DAYS_IN_YEAR = 365.2425
_SHORTEST_MONTH = 29.5 * DAY
# From the year 1 to the year 9999, which is all that Python can write.
_DATED_SECONDS = (-62e9, 253e9)
# Dates are even if nearly all lie close to a whole step, and if they fill at least half of the steps.
_ON_THE_STEP, _SLACK, _FILLED = 0.9, 0.2, 0.5


@dataclass(frozen=True, eq=False)
class Calendar:
    unit: Unit
    # One for each step of the series.
    ticks: Array
    step: float
    # If not, each reading counts as one step, and `step` is only the usual distance between two.
    is_even: bool

    @property
    def seconds_apart(self) -> float | None:
        """About how long a step is. None where steps are uneven, or only counted."""
        if self.unit == "number" or not self.is_even or len(self.ticks) < 3:
            return None
        return self.step * {"month": 30.4 * DAY, "weekday": DAY}.get(self.unit, 1)

    def tick(self, place: int) -> float:
        last = len(self.ticks) - 1
        return float(self.ticks[min(place, last)] + max(0, place - last) * self.step)

    def years(self, places: Rows) -> Array:
        """As years with a fraction. A counter counts as itself."""
        last = len(self.ticks) - 1
        ticks = self.ticks[np.minimum(places, last)] + np.maximum(0, places - last) * self.step
        if self.unit == "number":
            return np.asarray(ticks)
        in_a_year = {"month": 12, "weekday": _DAYS_IN_YEAR * 5 / 7}.get(self.unit, _DAYS_IN_YEAR * DAY)
        return np.asarray(1970 + ticks / in_a_year)

    def text(self, place: int) -> str:
        """As ISO 8601 writes it, so that no reader mistakes the day for the month."""
        tick = self.tick(place)
        if self.unit == "month":
            return str(
                np.datetime64(round(tick), "M").astype("datetime64[Y]" if self.step % 12 == 0 else "M8[M]")
            )
        if self.unit == "weekday":
            return str(np.busday_offset(_FIRST_DAY, round(tick)))
        if self.unit == "number" or not _DATED_SECONDS[0] < tick < _DATED_SECONDS[1]:
            return f"{tick:.10g}"
        moment = datetime(1970, 1, 1) + timedelta(seconds=tick)
        detail = "milliseconds" if self.step < 1 else "seconds" if self.step < 60 else "minutes"
        day, time = moment.isoformat(" ", detail).split()
        if self.unit == "time of day":
            return time
        return day if self.step >= DAY else f"{day} {time}"


def calendar_of(times: Array, unit: Unit) -> tuple[Calendar, Rows]:
    """For distinct, rising `times`: the calendar, and each one's place in it. Absent dates get places too."""
    ticks, unit = _in_own_unit(times) if unit == "second" else (times, unit)
    distances = np.diff(ticks)
    # The lower quartile is one step even where every other date is absent.
    usual = float(np.quantile(distances, 0.25, method="lower")) if len(distances) else 1.0
    single = distances[np.abs(distances / usual - 1) < _SLACK]
    step = float(np.median(single)) if len(single) else usual
    steps = np.maximum(1, np.round(distances / step))
    is_on_step = np.abs(distances / step - steps) < _SLACK
    if is_on_step.sum() < _ON_THE_STEP * len(steps) or len(steps) < _FILLED * steps.sum():
        return Calendar(unit, ticks, float(np.median(distances)), is_even=False), np.arange(len(ticks))
    places = np.concatenate([[0], steps.cumsum()]).astype(np.int64)
    return Calendar(unit, np.interp(np.arange(places[-1] + 1), places, ticks), step, is_even=True), places


def _in_own_unit(seconds: Array) -> tuple[Array, Unit]:
    """Months differ in length, and a market skips weekends. Counted in their own unit, both tick evenly."""
    if len(seconds) < 2 or np.abs(seconds).max() > _DATED_SECONDS[1]:
        return seconds, "second"
    days = _FIRST_DAY + np.floor(seconds / DAY).astype(np.int64)
    months, usual = days.astype("datetime64[M]").astype(float), np.median(np.diff(seconds))
    if usual >= _SHORTEST_MONTH and np.diff(months).all():
        return months, "month"
    if usual == DAY and np.is_busday(days).all() and np.diff(days).astype(int).all():
        return np.busday_count(_FIRST_DAY, days).astype(float), "weekday"
    return seconds, "second"
