"""From a table of dates and values to windows, split in time."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from core.data.identity import Seen
from core.data.sequences.forecasting import run_on
from core.problems import Problem
from core.project.project import Project
from core.samples.dataset import load
from core.samples.folds import folds
from core.samples.importing import read_data, with_imported
from core.samples.table_jobs import other_jobs, with_job

VALUES = np.round(100 + np.random.default_rng(0).normal(1, 5, 120).cumsum(), 2)


@pytest.fixture
def opened(tmp_path):
    def opening(columns, **options):
        pd.DataFrame(columns).to_csv(tmp_path / "series.csv", index=False)
        return with_imported(Project(), read_data(tmp_path / "series.csv"), **options)

    return opening


def dates(freq, start="2001-01-01"):
    return pd.date_range(start, periods=len(VALUES), freq=freq)


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize(
    ("clock", "following"),
    [
        ({"month": dates("MS").strftime("%Y-%m")}, "2011-01"),
        ({"date": dates("MS").strftime("%m/%d/%Y")}, "2011-01"),
        ({"data": dates("ME").strftime("%d/%m/%Y")}, "2011-01"),
        ({"year": dates("MS").year, "month": dates("MS").strftime("%b")}, "2011-01"),
        ({"year": dates("QS").year, "quarter": dates("QS").quarter}, "2031-01"),
        ({"period": dates("QS").to_period("Q").astype(str)}, "2031-01"),
        ({"week": dates("W-MON").strftime("%G-W%V")}, "2003-04-21"),
        ({"ano": np.arange(1901, 2021)}, "2021"),
        ({"t": np.arange(120) / 4}, "30"),
        ({"date": dates("B")}, "2001-06-18"),
        ({"date": dates("D").strftime("%Y%m%d")}, "2001-05-01"),
        ({"date": dates("h").strftime("%d/%m/%Y"), "time": dates("h").strftime("%H:%M")}, "2001-01-06 00:00"),
        ({"time": dates("5min", "2001-01-01 20:00").strftime("%H:%M:%S")}, "06:00"),
    ],
)
def test_dates_are_read_however_they_are_written(opened, clock, following, order):
    series = opened(pd.DataFrame(clock | {"price index": VALUES})[::order]).source.series
    np.testing.assert_array_equal(series.values, VALUES)
    assert series.calendar.text(len(VALUES)) == following and not series.notes


def test_absent_repeated_and_uneven_dates(opened):
    table = pd.DataFrame({"date": dates("D"), "v": VALUES})
    series = opened(
        pd.concat([table.drop([7, 8]), table[3:4].assign(v=0)]).sample(frac=1, random_state=0)
    ).source.series
    expected = VALUES.copy()
    expected[3], expected[7:9] = VALUES[3] / 2, np.nan
    np.testing.assert_array_equal(series.values, expected)
    assert len(series.notes) == 2
    hours = np.random.default_rng(0).integers(1, 500, len(VALUES)).cumsum()
    uneven = opened(table.assign(date=pd.Timestamp("2001") + pd.to_timedelta(hours, "h"))).source
    np.testing.assert_array_equal(uneven.series.values, VALUES)
    assert "uneven" in uneven.notes[0]


@pytest.mark.parametrize("seed", range(12))
def test_no_value_is_in_two_parts_and_none_comes_from_the_future(opened, seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random(400) < 0.1, np.nan, rng.normal(size=400).cumsum())
    values[[0, -1]] = 0
    window, learns = int(rng.integers(1, 25)), ["values", "changes"][seed % 2]
    project = opened({"t": np.arange(400), "v": values})
    project = project.with_data(window=window, learns=learns, validation=[0, 0.1, 0.2][seed % 3])
    source, whole = project.source, load(project)
    steps = pd.Series(values).ffill()
    steps = (steps.diff() if learns == "changes" else steps).to_numpy()
    np.testing.assert_allclose(whole.inputs[..., 0], [steps[t - window : t] for t in source.places], 1e-6)
    np.testing.assert_allclose(source.steps.in_series_units(whole.labels), values[source.places])
    assert np.isfinite(whole.labels).all()
    for dataset in (whole, *folds(project, whole, 4, Seen())):
        parts = [source.places[dataset.rows(split)] for split in dataset.splits]
        assert len(parts) == 3 or dataset is whole
        assert all(a.max() < b.min() - source.span for a, b in pairwise(parts))
        assert dataset.preparation.offset[0] == pytest.approx(dataset.inputs[dataset.train].mean(), abs=1e-5)


def test_a_trend_is_learned_by_its_changes_and_noise_by_its_values(opened):
    assert opened({"date": dates("D"), "v": VALUES}).source.learns == "changes"
    assert opened({"date": dates("D"), "v": np.diff(VALUES, prepend=100)}).source.learns == "values"


def test_other_tables_stay_tables_until_the_user_chooses(opened):
    rng = np.random.default_rng(0)
    assert opened({"tempo": rng.uniform(0, 9, 120).round(2), "nota": VALUES}).source.kind == "table"
    assert opened({"year": rng.integers(1970, 1983, 120), "mpg": VALUES}).source.kind == "table"
    assert not other_jobs(opened({"x": rng.random(120), "y": VALUES}).source)
    wide = opened({"date": dates("D"), "rain": rng.random(120), "price": VALUES})
    assert wide.source.kind == "table" and other_jobs(wide.source) == ["series"]
    assert with_job(wide, "series", "rain").source.target == "rain"
    assert with_job(with_job(wide, "series"), "table") == wide


def test_what_cannot_be_forecast_is_refused_by_name(opened):
    with pytest.raises(Problem, match="too short"):
        load(opened({"date": dates("D")[:12], "v": VALUES[:12]}))
    with pytest.raises(Problem, match="window is too long"):
        load(opened({"date": dates("D"), "v": VALUES}).with_data(window=200))
    with pytest.raises(Problem, match="“kind” cannot be forecast"):
        opened({"date": dates("D"), "v": VALUES, "kind": ["a", "b"] * 60}, target="kind", job="series")


def test_each_forecast_goes_into_the_next_window():
    assert run_on([1, 1, None, 2], 3, 2, False, lambda window: float(window.sum())) == [3, 5, 8]
    assert run_on([0, 1, 3], 2, 2, True, lambda window: 2 * float(window[-1, 0])) == [7, 15]
