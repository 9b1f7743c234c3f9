"""Series to forecast: the built-in ones, and one column of the user's own table."""

from functools import cache, lru_cache
from typing import Annotated, Literal

import numpy as np
from numpy.random import Generator

import resources
from core.arrays import Array, Rows
from core.data.identity import Identity
from core.data.sequences.forecasting import filled, span_of, windows_of
from core.data.sequences.several_series import several_series
from core.data.sequences.steps import SeriesSteps
from core.data.sequences.time_series import TimeSeries, column_of, require_forecastable, series_of
from core.data.shared import Shared
from core.data.sources.source import (
    IMPORTED,
    BaseSource,
    Description,
    Drawings,
    InputKindName,
    Meaning,
    Samples,
    some_names,
)
from core.data.sources.tables import builtin_table
from core.data.splits import Splits, SplitSettings, without_overlap
from core.data.tables.table import Table, Use
from core.data.tables.table_notes import missing_code_notes
from core.i18n import N_, _, number
from core.problems import Problem
from core.settings import setting

_MOST_INPUT_VALUES = 200_000_000
Window = Annotated[
    int, setting(N_("Window"), N_("How many steps it looks back to forecast the next one."), low=1, high=1000)
]
Learns = Annotated[
    str,
    setting(
        N_("Learn from"),
        N_("A series that trends leaves all the values that were learned, but its changes stay familiar."),
        choices={"values": N_("values"), "changes": N_("changes")},
    ),
]


def _described(title: str, about: str, credit: str, **defaults: object) -> Description:
    return Description(title, about, credit, {"scaling": "standard", "validation": 0.1, **defaults})


SERIES = {
    "sunspots": _described(
        N_("Sunspots"),
        N_("The spots on the Sun in each year from 1700 to 2008."),
        N_("Sunspots: NOAA’s National Geophysical Data Center. Public domain."),
        window=10,
    ),
    "co2": _described(
        N_("Carbon dioxide"),
        N_("CO₂ in the air at Mauna Loa, in ppm, each week from 1958 to 2001."),
        N_("Mauna Loa CO₂: C. D. Keeling and T. P. Whorf, Scripps. Public domain."),
        window=58,
        learns="changes",
    ),
}


class SeriesSource(BaseSource, frozen=True, kw_only=True):
    own_settings = ("window", "learns")

    window: Window = 12
    learns: Learns = "values"

    @property
    def series(self) -> TimeSeries:
        raise NotImplementedError

    @property
    def series_name(self) -> str:
        raise NotImplementedError

    @property
    def kind(self) -> InputKindName:
        return "series"

    @property
    def meaning(self) -> Meaning:
        return Meaning(shape=(self.window, 1), target=self.series_name, of_changes=self.learns == "changes")

    @property
    def feature_names(self) -> list[str]:
        name = _("change at t − {steps}") if self.meaning.of_changes else _("value at t − {steps}")
        return [name.format(steps=steps) for steps in range(self.window, 0, -1)]

    @property
    def target_name(self) -> str:
        return _("change") if self.meaning.of_changes else _("forecast")

    @property
    def span(self) -> int:
        return span_of(self.window, self.meaning.of_changes)

    @property
    def places(self) -> Rows:
        """For each sample, the step of the series that it forecasts."""
        return _forecast_places(self.series, self.span)

    @property
    def steps(self) -> SeriesSteps:
        return self.steps_of(self.series)

    def steps_of(self, series: TimeSeries) -> SeriesSteps:
        """Those that this window can forecast."""
        return SeriesSteps(series, _forecast_places(series, self.span), self.meaning.of_changes)

    def windows_before(self, steps: SeriesSteps) -> Array:
        if len(steps.places) * self.window > _MOST_INPUT_VALUES:
            cause = _("With this many steps, it can be at most {most}.")
            cause = cause.format(most=number(_MOST_INPUT_VALUES // len(steps.places)))
            raise Problem(_("The window is too long for this series."), cause)
        windows = windows_of(filled(steps.series.values), self.window, steps.of_changes)
        return np.asarray(windows[steps.places - self.span])

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("split_seed",)

    @property
    def notes(self) -> list[str]:
        return self.series.notes

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return len(self._splits(settings).train)

    def _splits(self, settings: SplitSettings) -> Splits:
        """The shares are of the series' values, so that the window does not move the test part."""
        known, rows = int(np.isfinite(self.series.values).sum()), np.arange(len(self.places))
        test, validation = (
            int(np.ceil(share * known - 1e-9)) for share in (settings.test, settings.validation)
        )
        validating = max(0, len(rows) - test - (validation + self.span if validation else 0))
        return without_overlap(Splits(*np.split(rows, [validating, max(0, len(rows) - test)])), self.span)

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        steps, splits = self.steps, self._splits(settings)
        require_forecastable(self.series)
        if len(splits.train) < 2:
            cause = _("No window may lie in two parts, and that leaves none to train on. Shorten the window.")
            raise Problem(_("The window is too long for this series."), cause)
        return Samples(
            self.windows_before(steps),
            steps.labels,
            Identity(steps.fingerprints, np.arange(len(steps.places))),
            splits,
            N_("Split in time: the earliest steps train, and the latest test. No window lies in two parts."),
            is_chronological=True,
            overlap=self.span,
            same_as_last=steps.same_as_last,
        )


class BuiltInSeries(SeriesSource, frozen=True, kw_only=True):
    name: Literal["sunspots", "co2"]

    @property
    def series(self) -> TimeSeries:
        return series_of(builtin_table(f"{self.name}.csv"), (), self.name)

    @property
    def series_name(self) -> str:
        return self.name

    @property
    def description(self) -> Description:
        return SERIES[self.name]

    def shown(self, name: str) -> str:
        return self.title if name == self.name else name


class OwnSeries(SeriesSource, frozen=True, kw_only=True):
    name: Literal["imported"] = IMPORTED
    contents: Shared[Table]
    # The name of a column or, if that holds several series, of one of them.
    forecast: str
    # How the table was used. It gives the codes for gaps, and is there again if the user goes back.
    columns: tuple[Use, ...] = ()

    def __post_init__(self) -> None:
        if column_of(self.table, self.forecast) is None:
            raise ValueError("forecast")

    @property
    def table(self) -> Table:
        return self.contents.value

    @property
    def series(self) -> TimeSeries:
        return series_of(self.table, self.columns, self.forecast)

    @property
    def series_name(self) -> str:
        return self.forecast

    @property
    def description(self) -> Description:
        return _described(N_("My own data"), "", "")

    @property
    def title(self) -> str:
        return self.table.name

    @property
    def notes(self) -> list[str]:
        codes = tuple(use for use in self.columns if use.name == self.series.column)
        notes = list(self.table.notes)
        if self.forecast != self.series.column and (several := several_series(self.table)):
            note = _("The table holds a series for each {keys}. Only “{name}” is forecast.")
            notes.append(note.format(keys=some_names(several.keys), name=self.forecast))
        return [*notes, *missing_code_notes(codes), *self.series.notes]


@lru_cache(maxsize=2)
def _forecast_places(series: TimeSeries, span: int) -> Rows:
    """Those with a known value, a known one just before it, and most of a window before that."""
    is_known = ~np.isnan(series.values)
    known_before = np.concatenate([[0], is_known.cumsum()])
    places = np.arange(span, len(is_known))
    has_window = 2 * (known_before[places] - known_before[places - span]) >= span
    return np.asarray(places[is_known[places] & is_known[places - 1] & has_window])


@cache
def shipped_values(name: str) -> Array:
    """For a thumbnail, which cannot wait for the table reader."""
    lines = resources.path("datasets", f"{name}.csv").read_text("utf-8").splitlines()[1:]
    return filled(np.array([float(line.partition(",")[2] or "nan") for line in lines]))
