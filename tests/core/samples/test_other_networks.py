"""The GRU, LSTM and Transformer that can be suggested for a text or a series."""

import numpy as np
import pandas as pd
import pytest

from core.jobs import training
from core.project.checks import mistakes
from core.project.examples import example
from core.project.layers import GRU, LayerNormalization, Transformer
from core.project.stages import stages
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.input_kinds import input_kind, suggested
from tests.core.samples.test_messages import opened  # noqa: F401


def validation_score(project):
    dataset = load(project)
    run = training.train(Run(project=project), dataset, "CPU", lambda share: None)
    return training.scores(run, dataset, ["validation"])["validation"]


@pytest.mark.parametrize("name", ["towns-invent", "towns-country", "co2"])
def test_each_has_its_layer_and_no_mistake(name):
    project = example(name).project
    assert len(input_kind(project).other_networks) >= 2
    for kind in input_kind(project).other_networks:
        made = suggested(project, kind)
        assert any(isinstance(layer, kind) for layer in made.layers) and not mistakes(made)


@pytest.mark.parametrize("layer", [Transformer(), Transformer(num_heads=1), LayerNormalization()])
def test_the_fixes_never_leave_a_series_single_numbers_to_be_normalised(layer):
    project = example("co2").project.insert(0, layer)
    for _fix in range(2):
        project = next((mistake.fixed for mistake in mistakes(project)), project)
    [stage] = [stage for stage in stages(project) if stage.layer.kind == layer.kind]
    assert stage.input[-1] > 1 and not mistakes(project)


def test_a_gru_forecasts_far_better_than_the_same_as_last_time():
    score = validation_score(suggested(example("sunspots").project, GRU))
    assert score.metric < 0.7 * score.baseline


def test_a_gru_learns_short_texts_among_long_ones(opened):  # noqa: F811
    """Rows are as long as the longest texts, so most of a short text's row is padding."""
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdeilmnoprstu"), 6)) for _word in range(100)]
    rows = [
        (label, " ".join([*rng.choice(words, 150 if place % 20 == 0 else 5), word, *rng.choice(words, 2)]))
        for place in range(150)
        for label, word in (("bom", "adorei"), ("ruim", "odiei"))
    ]
    project = suggested(opened(pd.DataFrame(rows, columns=["nota", "texto"])), GRU)
    assert project.source.shape[0] >= 150
    assert validation_score(project.with_training(epochs=10)).accuracy > 0.9
