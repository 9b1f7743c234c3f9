"""Forecasting in the window."""

import numpy as np
import pandas as pd
import pytest

from core.i18n import value_text
from tests.gui.test_own_data import drop


def test_a_column_is_forecast_run_on_and_given_back(app, tmp_path):
    rng, steps = np.random.default_rng(0), np.arange(300)
    price = steps + 9 * np.sin(steps) + rng.normal(size=300)
    table = pd.DataFrame(
        {"date": pd.date_range("2020", periods=300), "rain": rng.random(300), "price": price}
    )
    table.to_csv(tmp_path / "wide.csv", index=False)
    drop(app, tmp_path / "wide.csv")
    as_table = app.document.project
    app.set("table-job", "series")
    app.set("setting-window", 7)
    app.settle()
    assert app.document.project.source.shape == (7, 1)
    assert np.array_equal(app.find("series-preview").traces[0].values[:50].round(6), price[:50].round(6))

    app.document.edit(app.document.project.with_training(epochs=20), "epochs")
    app.tab("train")
    app.train()
    truth, last, forecast = app.find("forecast-chart").traces
    assert truth.values == pytest.approx(price[truth.places]) and last.values == pytest.approx(
        price[truth.places - 1]
    )
    error = np.sqrt(np.mean((forecast.values - truth.values) ** 2))
    assert error == pytest.approx(app.document.run.scores["validation"].rmse, 1e-4)
    for page in ("inside", "code", "results"):
        app.tab(page)
        app.settle()
    assert value_text(error) in app.find("forecast-errors").text()
    assert "The same as last time" in app.find("score-doubt").text()

    app.tab("try")
    app.find("forecast-ahead").setValue(5)
    app.settle()
    ahead = app.find("forecast-ahead-chart").traces[2]
    assert ahead.places.tolist() == list(range(299, 305))
    assert ahead.values == pytest.approx(ahead.places + 9 * np.sin(ahead.places), abs=5)
    app.set("forecast-start", "validation")
    app.settle()
    assert app.find("forecast-ahead-chart").traces[2].values[1] == pytest.approx(forecast.values[0])

    app.tab("data")
    app.set("table-job", "table")
    app.settle()
    assert app.document.project == as_table


def test_results_draw_a_later_series_over_its_own_dates(app, answer, tmp_path):
    app.open("sunspots", epochs=1)
    app.train()
    values = np.random.default_rng(0).uniform(0, 150, 40).round(1)
    pd.DataFrame({"year": range(2009, 2049), "sunspots": values}).to_csv(tmp_path / "later.csv", index=False)
    app.tab("results")
    app.settle()
    answer(opening=tmp_path / "later.csv")
    app.find("score-other").menu().actions()[0].trigger()
    app.settle()
    truth, last, forecast = app.find("forecast-chart").traces
    assert truth.values == pytest.approx(values[10:]) and last.values == pytest.approx(values[9:-1])
    errors = np.abs(forecast.values - truth.values)
    assert app.find("score").text() == value_text(errors.mean())
    worst = app.find("forecast-misses").model()
    assert [worst.index(0, place).data() for place in (0, 1)] == [
        str(2019 + errors.argmax()),
        f"{values[10 + errors.argmax()]:.1f}",
    ]
    assert "autoregression" in app.find("score-linear").text()


def test_one_of_several_series_is_chosen_and_its_export_says_what_it_holds(app, answer, tmp_path):
    rain, dates = np.random.default_rng(0).random(60), pd.date_range("2020", periods=60)
    cities = {"Recife": rain, "Natal": rain + 100}
    table = pd.concat(
        pd.DataFrame({"date": dates, "city": name, "rain": each}) for name, each in cities.items()
    )
    table.to_csv(tmp_path / "long.csv", index=False)
    drop(app, tmp_path / "long.csv")
    app.set("table-job", "series")
    app.wait(lambda: app.document.project.source.kind == "series")
    app.settle()
    app.set("job-series", "rain (Natal)")
    app.wait(lambda: app.document.project.source.forecast == "rain (Natal)")
    app.settle()
    assert app.find("series-preview").traces[0].values[:20] == pytest.approx(cities["Natal"][:20])
    answer(file=tmp_path / "a.py")
    app.window.files.exporter.export("python")
    app.wait(lambda: app.lab.notices.current and "holds your samples" in app.lab.notices.current.cause)
