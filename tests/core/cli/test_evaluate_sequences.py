"""Scoring forecasts and text classifiers on other files, against NumPy on the network's own weights."""

import numpy as np
import pandas as pd
import pytest

from core.files import project_file
from core.jobs.weights import model_of
from tests.core.cli.test_evaluate import layerlab  # noqa: F401
from tests.core.samples.test_messages import reviews

STEPS = np.arange(260)
RIDERS = pd.DataFrame(
    {
        "month": pd.date_range("1990", periods=260, freq="MS"),
        "riders": (STEPS + 9 * np.sin(STEPS) + np.random.default_rng(0).normal(size=260)).round(3),
    }
)


@pytest.fixture
def scored(layerlab):  # noqa: F811
    def train(table):
        table.to_csv("given.csv", index=False)
        trained = layerlab("train", "--data", "given.csv", "--epochs", 2, "--out", "ana.layerlab")

        def score(other, **options):
            other.to_csv("other.csv", index=False, **options)
            return layerlab("evaluate", "ana.layerlab", "--data", "other.csv")[0]

        return trained, score

    return train


def test_a_forecast_is_scored_on_the_steps_that_it_did_not_learn(scored, tmp_path):
    _trained, score = scored(RIDERS[:200])
    run = project_file.load(tmp_path / "ana.layerlab").run
    source, model = run.project.source, model_of(run.project, run.checkpoint)
    assert source.meaning.of_changes
    learned, span = source.training_size(run.project.data, ()), source.window + 1

    changes = np.diff(RIDERS["riders"])
    windows = np.lib.stride_tricks.sliding_window_view(changes, source.window)[:-1, :, None]
    truth = changes[source.window :]
    errors = model.answers(windows.astype(np.float32)) - truth
    for found, first, left_out in (
        (score(RIDERS), learned, learned),
        (score(RIDERS[::-1], sep=";", decimal=","), learned, learned),
        (score(RIDERS[200:]), 200, 0),
        (score(RIDERS[["riders"]][30:]), learned, learned - 30),
    ):
        assert (found["count"], found["trained_on"]) == (260 - span - first, left_out)
        assert found["rmse"] == pytest.approx(np.sqrt(np.mean(errors[first:] ** 2)), 1e-4)
        assert found["baseline"] == pytest.approx(np.abs(truth[first:]).mean(), 1e-4)

    assert score(RIDERS.round({"riders": 0}))["trained_on"] == learned
    assert score(RIDERS.assign(riders=RIDERS["riders"] * 2 + 50))["trained_on"] == 0
    assert "trained on all" in score(RIDERS[:100])["problem"]
    assert "too short" in score(RIDERS[-span:])["problem"]
    assert "distance apart" in score(RIDERS.assign(month=pd.date_range("2020", periods=260)))["problem"]


def test_a_text_classifier_is_scored_on_the_texts_that_it_did_not_learn(scored, layerlab):  # noqa: F811
    given, new = reviews(100), reviews(40, seed=1)
    _trained, score = scored(given)
    found = score(new)
    guesses = [row["label"] for row in layerlab("predict", "--model", "ana.layerlab", "other.csv")]
    assert (found["count"], found["trained_on"]) == (40, 0)
    assert found["accuracy"] == pytest.approx((new["nota"] == guesses).mean())
    both = score(pd.concat([new, given.assign(texto=given["texto"].str.upper())])[["texto", "nota"]])
    assert (both["count"], both["trained_on"]) == (80, 60)
