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
from core.samples.new_series import read_series
from core.samples.table_jobs import other_jobs, series_for, set_up_as, with_job, with_series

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


def long_table(keys):
    """A series for each row of `keys`, each 1,000 above the one before."""
    keys = pd.DataFrame(keys).to_dict("records")
    return pd.concat(
        pd.DataFrame({"date": dates("D"), **key, "rain": VALUES + 1000 * n}) for n, key in enumerate(keys)
    )


@pytest.mark.parametrize("order", ["by series", "by date", "shuffled", "with gaps"])
@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ({"city": ["Recife", "Natal", "Belém"]}, ["Recife", "Natal", "Belém"]),
        ({"store": [7, 8, 12]}, ["store 7", "store 8", "store 12"]),
        ({"people": [900, 800], "state": ["PE", "RN"], "country": "BR"}, ["PE", "RN"]),
        (
            {"city": ["A", "A", "B", "B"], "well": [1, 2, 1, 2]},
            ["A, well 1", "A, well 2", "B, well 1", "B, well 2"],
        ),
        ({"town": [f"Town {n}" for n in range(110)]}, [f"Town {n}" for n in range(110)]),
    ],
)
def test_several_series_are_never_averaged(opened, keys, names, order):
    table = long_table(keys)
    table = {
        "by date": table.sort_values("date"),
        "shuffled": table.sample(frac=1, random_state=0),
        "with gaps": table.drop(index=[5, 50]),
    }.get(order, table)
    project = opened(table, job="series")
    assert sorted(series_for(project.source)[0].values()) == sorted(names)
    assert project.source.forecast in " ".join(project.source.notes)
    for place, name in enumerate(names[:4]):
        values = with_series(project, name.upper().replace("É", "E")).source.series.values
        np.testing.assert_allclose(values[60:], VALUES[60:] + 1000 * place)


@pytest.mark.parametrize("other", ["nothing", "replicate", "humidity", "remark"])
def test_repeated_readings_of_one_series_are_averaged(opened, other):
    table = long_table({"replicate": [1, 2, 3]}).assign(nothing="x", remark=[f"note {n}" for n in range(360)])
    table["humidity"] = np.random.default_rng(0).integers(40, 60, len(table))
    series = opened(table[["date", other, "rain"]], job="series", target="rain").source.series
    np.testing.assert_allclose(series.values, VALUES + 1000)


@pytest.mark.parametrize(
    ("keys", "lost", "cause"),
    [
        ({"city": ["Recife", "Natal"]}, "city", "several series"),
        ({"store": [7, 8, 12]}, "store", "several series"),
        ({"city": ["Recife", "Natal"]}, "rain", "is missing"),
        ({"store": [7, 8, 12]}, "rain", "is missing"),
    ],
)
@pytest.mark.parametrize("is_emptied", [False, True])
def test_a_file_of_several_series_that_lacks_a_column_is_refused(
    opened, tmp_path, keys, lost, cause, is_emptied
):
    table, path = long_table(keys), tmp_path / "new.csv"
    project = opened(table, job="series")
    (table.assign(**{lost: ""}) if is_emptied else table.drop(columns=lost)).to_csv(path, index=False)
    with pytest.raises(Problem, match=f"{cause}|has no numbers"):
        read_series(project, path)


def test_a_file_to_forecast_gives_the_series_that_was_learned_or_says_why_not(opened, tmp_path):
    table, path = long_table({"city": ["Recife", "Natal", "Belém"]}), tmp_path / "new.csv"
    project = with_series(opened(table, job="series"), "Natal")
    source = project.source
    assert (
        set_up_as(opened(table).source, "series", source.meaning, source.columns).forecast == "rain (Natal)"
    )
    for rows in (table[::-1], table[table.city == "Natal"].assign(wind=-VALUES)):
        rows.to_csv(path, index=False)
        np.testing.assert_allclose(read_series(project, path).values, VALUES + 1000)
    table[table.city != "Natal"].to_csv(path, index=False)
    for trained in (project, opened({"date": dates("D"), "rain": VALUES})):
        with pytest.raises(Problem, match=r"several series.*Recife"):
            read_series(trained, path)
    with pytest.raises(Problem, match=r"no series called.*Recife; Natal"):
        with_series(project, "Lima")
