"""In float32, the loop computes what Keras and the perceptron rule do."""

import pkgutil

import numpy as np
import pytest

from core.data.points import FOURTEEN
from core.engine import recipe, trainer
from core.engine.fast import shortcuts
from core.engine.loop import Loop
from core.project.examples import example
from core.project.layers import Conv2D, Dense, Flatten, MaxPooling2D
from core.samples.dataset import load
from tests.core.engine.projects import AGAINST_KERAS, PICTURES, SHARED, TABLE, THREE, on_pictures, trained
from tests.core.engine.reference import assert_matches_keras


def recipe_of(project, device="CPU"):
    return recipe.recipe_for(project, load(project), device)


@pytest.mark.parametrize("fast", [True, False], ids=["shortcuts", "general"])
@pytest.mark.parametrize("name", AGAINST_KERAS)
def test_it_matches_train_on_batch(name, fast, monkeypatch):
    monkeypatch.setattr(shortcuts, "AVAILABLE", fast)
    assert recipe_of(AGAINST_KERAS[name]).shortcuts == fast
    assert_matches_keras(AGAINST_KERAS[name])


@pytest.mark.parametrize("name", ["Adam", "SGD", "residual rows", "flat pictures"])
def test_a_short_run_is_not_compiled_and_matches_train_on_batch(name, short_run):
    project = AGAINST_KERAS[name]
    assert [recipe_of(project.with_training(epochs=epochs)).xla for epochs in (2, 100)] == [False, True]
    assert_matches_keras(project)


@pytest.mark.parametrize("channels", [1, 3])
def test_convolutions_match_train_on_batch_without_onednn(channels, monkeypatch):
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", "0")
    monkeypatch.setattr(trainer, "loop_for", Loop)
    layers = (
        Conv2D(filters=4, kernel_size=4, padding="same"),
        MaxPooling2D(),
        Conv2D(filters=2, kernel_size=2),
    )
    assert_matches_keras(on_pictures(*layers, MaxPooling2D(pool_size=3), Flatten(), THREE, channels=channels))


@pytest.mark.parametrize(("shards", "rows"), [(2, 40), (3, 33)], ids=["halves", "more cores than rows"])
def test_a_batch_shared_among_cores_matches_train_on_batch(shards, rows, monkeypatch):
    monkeypatch.setattr(recipe, "_shards", lambda *_: shards)
    assert_matches_keras(SHARED.with_data(limit=rows))


@pytest.mark.parametrize("name", [name for name in AGAINST_KERAS if "pictures" in name])
def test_one_picture_at_a_time_matches_train_on_batch(name):
    assert_matches_keras(AGAINST_KERAS[name].with_training(batch_size=1, epochs=1, learning_rate=0.001))


def test_a_batch_is_shared_unless_that_would_cost_speed_or_truth(monkeypatch):
    def shards(project, cores):
        monkeypatch.setattr(recipe, "cores", lambda: cores)
        return recipe_of(project).shards

    assert [shards(SHARED, cores) for cores in (1, 2, 4)] == [1, 2, 2]
    assert [shards(SHARED.with_training(batch_size=32), cores) for cores in (4, 16)] == [4, 4]
    assert shards(example("digits").project.with_training(batch_size=128), 24) == 8
    heavy = on_pictures(Conv2D(), Flatten(), Dense(units=256), THREE)
    assert [shards(project, 2) for project in (PICTURES, TABLE, heavy)] == [1, 1, 1]


def test_the_general_path_cuts_and_pads_only_batches_of_independent_samples(monkeypatch):
    monkeypatch.setattr(shortcuts, "AVAILABLE", False)
    monkeypatch.setattr(recipe, "cores", lambda: 2)
    steady = SHARED.remove(4).remove(2)
    assert [recipe_of(project).shards for project in (SHARED, PICTURES, steady)] == [1, 1, 2]
    assert [recipe_of(project).xla for project in (TABLE, AGAINST_KERAS["SGD"], TABLE.remove(1))] == [
        False,
        False,
        True,
    ]
    assert_matches_keras(steady)


def test_an_activation_that_dips_is_not_pooled_first():
    project = SHARED.with_layer(0, activation="gelu")
    assert recipe_of(project).shortcuts
    assert_matches_keras(project)


def test_a_gpu_takes_no_shortcuts():
    assert not recipe_of(SHARED, "GPU:0").shortcuts


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        ("tensorflow.compiler.tf2xla.python.xla:", "optimization_barrier"),
        ("tensorflow:raw_ops", "ResourceApplyAdam"),
        ("keras.src.optimizers.base_optimizer:BaseOptimizer", "_get_variable_index"),
    ],
)
def test_the_shortcuts_give_way_when_a_private_call_is_missing(owner, name, monkeypatch):
    assert shortcuts._has_private_calls()
    monkeypatch.delattr(pkgutil.resolve_name(owner), name)
    assert not shortcuts._has_private_calls()


def test_a_session_without_its_private_call_gives_the_same_result(monkeypatch):
    before = trained(TABLE)[1]
    monkeypatch.delattr(
        pkgutil.resolve_name("tensorflow.python.client.session:BaseSession"), "_make_callable_from_options"
    )
    monkeypatch.setattr(trainer, "loop_for", Loop)
    assert trained(TABLE)[1] == before


def test_the_perceptron_follows_the_rule_by_hand():
    # An eighth is exact in binary, so no tie at the threshold can round the other way.
    project = example("perceptron").project.with_training(learning_rate=0.125, batch_size=32)
    weights, bias, mistakes, wrong = np.zeros(2), -1.0, [], []
    while not mistakes or mistakes[-1]:
        mistakes.append(0)
        for *x, wanted in FOURTEEN:
            error = wanted - (weights @ x + bias >= 0)
            weights, bias = weights + 0.125 * error * np.array(x), bias + 0.125 * error
            mistakes[-1] += abs(error)
        wrong.append(np.count_nonzero((FOURTEEN[:, :2] @ weights + bias >= 0) != FOURTEEN[:, 2]))
    checkpoint, points = trained(project)
    assert [round(14 * (1 - point.train.accuracy)) for point in points] == wrong
    assert [*checkpoint.variables["1/kernel"][:, 0], *checkpoint.variables["1/bias"]] == [*weights, bias]
