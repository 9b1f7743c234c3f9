import random

import numpy as np
import pytest

from core.engine import recipe
from core.engine.build import initial_variables
from core.engine.fast import shortcuts
from core.engine.libraries import tf
from core.engine.network import Network, architecture
from core.engine.shard import Shard
from core.project.checks import blocking
from core.project.layers import KINDS, BatchNormalization, Dense, Embedding, GlobalMaxPooling1D
from core.project.stages import stages
from core.samples.dataset import load
from tests.core.engine.projects import THREE, trained
from tests.core.engine.reference import assert_matches_keras
from tests.core.engine.sequences import SEQUENCES, on_made_up, on_names
from tests.core.engine.test_build import random_layer


@pytest.mark.parametrize("name", ["recurrent", "attention"])
def test_compiled_shards_train_as_keras_does(name, monkeypatch):
    # Two shards get none of the last batch's rows.
    monkeypatch.setattr(recipe, "_shards", lambda stages, batch_size: 5)
    made = recipe.recipe_for(SEQUENCES[name], load(SEQUENCES[name]), "CPU")
    assert (made.shortcuts, made.compiles_shards, made.shards) == (True, True, 4)
    assert_matches_keras(SEQUENCES[name])


@pytest.mark.parametrize("name", SEQUENCES)
def test_a_short_run_is_not_compiled_and_trains_as_keras_does(name, short_run, monkeypatch):
    monkeypatch.setattr(recipe, "_shards", lambda stages, batch_size: 3)
    assert not recipe.recipe_for(SEQUENCES[name], load(SEQUENCES[name]), "CPU").compiles_shards
    assert_matches_keras(SEQUENCES[name])


@pytest.mark.slow
@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize("name", SEQUENCES)
def test_both_paths_train_as_keras_does(name, fast, monkeypatch):
    monkeypatch.setattr(shortcuts, "AVAILABLE", fast)
    assert_matches_keras(SEQUENCES[name])


def test_batch_statistics_leave_out_the_padding_of_a_last_batch():
    layers = Dense(units=3, use_bias=False), BatchNormalization(), KINDS["GlobalAveragePooling1D"](), THREE
    assert_matches_keras(on_made_up(*layers, optimizer="SGD"))


def test_the_shortcuts_follow_the_general_path_on_the_next_character(monkeypatch):
    project = on_names(Embedding(output_dim=4), KINDS["Conv1D"](filters=4), Dense(units=4, l2=0.01))
    project = project.with_training(optimizer="SGD", learning_rate=0.5)
    fast, fast_points = trained(project)
    monkeypatch.setattr(shortcuts, "AVAILABLE", False)
    general, points = trained(project)
    assert [each.train.loss for each in fast_points] == pytest.approx([each.train.loss for each in points])
    for name, value in general.variables.items():
        np.testing.assert_allclose(fast.variables[name], value, atol=1e-5, err_msg=name)


@pytest.mark.parametrize("fast", [True, False])
def test_bfloat16_does_not_round_the_numbers_of_tokens(fast):
    project = on_made_up(Embedding(output_dim=1), GlobalMaxPooling1D(), THREE, tokens=1000)
    variables = initial_variables(project) | {"1/embeddings": np.arange(1000)[:, None] % 2}
    network = Network(architecture(project), fast, bfloat16=True)
    tokens = np.repeat([[0], [1], [998], [999]], 7, axis=1).astype(np.float32)
    outputs = network.read(network.pack(project, variables), tf.constant(tokens))[0]
    np.testing.assert_array_equal(outputs[2:], outputs[:2])
    assert not np.allclose(outputs[0], outputs[1])


def accepted_writer(seed):
    """Random layers of every kind, with the builder's own fixes applied until it accepts them."""
    rng = random.Random(seed)
    project = on_names()
    for _layer in range(rng.randint(2, 12)):
        project = project.insert(rng.randint(0, len(project.layers)), random_layer(rng))
    for _fix in range(60):
        if not (mistake := blocking(project)):
            return project
        project = mistake.fixed
    raise AssertionError(f"the fixes never end: {project.layers}")


def changes_before(project, cut, fast, training, rng):
    """How far the outputs before position `cut` move, when the whole batch changes from there on."""
    network = Network(architecture(project), fast)
    # Random weights, since zeros would hide a leak.
    shapes = {name: shape for stage in stages(project) for name, shape in stage.variable_shapes.items()}
    variables = {name: rng.uniform(-1, 1, shape) for name, shape in shapes.items()}
    weights = network.pack(project, {n: abs(v) if "variance" in n else v for n, v in variables.items()})
    first, second = rng.integers(2, len(project.source.vocabulary), (2, 3, *project.source.shape))
    second[:, :cut] = first[:, :cut]
    shard = Shard(0, 3, 3, True) if training else None
    trained_weights, others = network.shaped(tf.constant(weights.trained)), weights.others
    outputs = [
        network.forward(trained_weights, others, tf.constant(x, tf.float32), shard)[0]
        for x in (first, second)
    ]
    return np.abs(outputs[0] - outputs[1])[:, :cut].max()


@pytest.mark.parametrize(
    "seed", [*range(10), *(pytest.param(s, marks=pytest.mark.slow) for s in range(10, 100))]
)
def test_no_accepted_network_can_see_the_future(seed):
    project, rng = accepted_writer(seed), np.random.default_rng(seed)
    fast = seed % 2 == 0 and shortcuts.serve(architecture(project), "CPU")
    for training in (True, False):
        assert changes_before(project, rng.integers(1, 8), fast, training, rng) < 1e-6


def test_the_fixes_end_and_keep_every_kind_that_looks_only_back():
    kept = {layer.kind for seed in range(150) for layer in accepted_writer(seed).layers}
    assert kept >= {"SimpleRNN", "GRU", "LSTM", "Conv1D", "Transformer", "Positions", "Residual", "Dropout"}
    assert not kept & {"BatchNormalization", "Flatten", "MaxPooling1D", "GlobalMaxPooling1D"}


@pytest.mark.parametrize(
    "layer",
    [
        BatchNormalization(),
        KINDS["Residual"](batch_normalization=True, activation="tanh"),
        KINDS["Conv1D"](padding="same"),
        KINDS["MaxPooling1D"](strides=1, padding="same"),
        KINDS["Transformer"](causal=False),
    ],
    ids=lambda layer: layer.kind,
)
def test_a_refused_layer_really_sees_the_future(layer):
    project = on_names(Embedding(output_dim=4), layer)
    mistake = blocking(project)
    assert (mistake.name, mistake.index) == ("sees-the-future", 1) and not blocking(mistake.fixed)
    assert changes_before(project, 4, False, True, np.random.default_rng(0)) > 1e-4
