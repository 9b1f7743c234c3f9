"""A series from its file to its scores, forecasts and exports."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import resources
from core.export.reports import write_predictions
from core.files import project_file
from tests.core.cli.test_cli import layerlab  # noqa: F401


def autoregression_rmse(values, lags):
    """Fitted on the first four fifths, and scored on the last."""
    windows = np.lib.stride_tricks.sliding_window_view(pd.Series(values).ffill(), lags + 1)
    x, y, tested = np.column_stack([windows[:, :-1], np.ones(len(windows))]), windows[:, -1], len(values) // 5
    weights = np.linalg.lstsq(x[:-tested], y[:-tested])[0]
    return np.sqrt(np.mean((x @ weights - y)[-tested:] ** 2))


@pytest.mark.parametrize(("name", "lags"), [pytest.param("sunspots", 9, marks=pytest.mark.slow), ("co2", 52)])
def test_the_examples_match_linear_autoregression(layerlab, name, lags):  # noqa: F811
    values = pd.read_csv(resources.path("datasets", f"{name}.csv"))[name].to_numpy()
    assert layerlab(f"train --example {name}")["test"]["rmse"] < 1.05 * autoregression_rmse(values, lags)


@pytest.mark.parametrize("trend", [0, pytest.param(2, marks=pytest.mark.slow)])
def test_scores_forecasts_and_exports_agree(layerlab, trend, monkeypatch, capsys):  # noqa: F811
    steps = np.arange(300)
    values = 5000 + trend * steps + 9 * np.sin(steps / 1.3) + np.random.default_rng(0).normal(size=300)
    values[[20, 21]] = np.nan
    months = pd.date_range("2000-01", periods=300, freq="MS").strftime("%Y-%m")
    pd.DataFrame({"mês": months, "vendas": values}).to_csv("s.csv", index=False)
    read = layerlab("inspect s.csv")
    assert (read["task"], read["target"], read["learns"]) == (
        "forecast",
        "vendas",
        "changes" if trend else "values",
    )

    result = layerlab("train --data s.csv --out s.layerlab --epochs 30")
    assert result["baseline"]["rmse"] == pytest.approx(np.sqrt(np.mean(np.diff(values)[-60:] ** 2)))
    assert result["test"]["rmse"] < result["baseline"]["rmse"] / 2
    write_predictions(Path("all.csv"), project_file.load(Path("s.layerlab")).run, lambda: None)
    written = pd.read_csv("all.csv").query("part == 'Test'")
    np.testing.assert_allclose(written["true"], values[-60:])
    assert result["test"]["rmse"] == pytest.approx(
        np.sqrt(np.mean((written["forecast"] - values[-60:]) ** 2)), 1e-3
    )

    ahead = layerlab("predict --model s.layerlab --ahead 3 s.csv")
    assert [each["date"] for each in ahead] == ["2025-01", "2025-02", "2025-03"]
    forecasts, future = [each["value"] for each in ahead], np.arange(300, 303)
    np.testing.assert_allclose(forecasts, 5000 + trend * future + 9 * np.sin(future / 1.3), atol=4)
    layerlab("export s.layerlab --to keras --out m.keras")
    assert layerlab("predict --model m.keras --ahead 3 s.csv") == ahead
    np.testing.assert_allclose(
        runpy.run_path(str(Path("m_keras_predict.py").resolve()))["predict"](values, 3), forecasts, atol=0.01
    )

    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    layerlab("export s.layerlab --to python --out s.py")
    script = runpy.run_path("s.py")
    assert np.sqrt(np.mean(script["last_errors"] ** 2)) == pytest.approx(result["baseline"]["rmse"])
    assert len(script["x_train"]) == result["train"]["count"]
    assert np.sqrt(np.mean(script["errors"] ** 2)) == pytest.approx(result["test"]["rmse"], 0.3)
