"""bfloat16 costs no accuracy."""

import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine import recipe
from core.engine.fast.layers import drop
from core.engine.libraries import keras, tf
from core.engine.shard import Shard
from core.project.examples import example
from core.project.layers import BatchNormalization
from core.samples.dataset import load
from tests.core.engine.projects import (
    AGAINST_KERAS,
    trained,
)


@pytest.mark.skipif(not recipe.has_native_bfloat16(), reason="this processor has no bfloat16")
def test_bfloat16_learns_as_float32_does_and_keeps_float32_weights():
    project = (
        example("mnist-convnet").project.with_data(limit=3000).with_training(epochs=1, learning_rate=0.005)
    )
    project = project.remove(5).insert(2, BatchNormalization(momentum=0.5))
    dataset = load(project)
    dataset = dataclasses.replace(dataset, validation=dataset.validation[:2000])
    pinned = project.with_training(precision="float32")
    assert [recipe.recipe_for(each, dataset, "CPU").bfloat16 for each in (project, pinned)] == [True, False]
    (checkpoint, (fast,)), (_exact, (exact,)) = (
        trained(project, dataset=dataset),
        trained(pinned, dataset=dataset),
    )
    assert fast.validation.accuracy == pytest.approx(exact.validation.accuracy, abs=0.01)
    assert fast.validation.accuracy > 0.9
    assert {value.dtype for value in checkpoint.variables.values()} == {np.dtype("float32")}


def test_dropout_in_bfloat16_keeps_its_rate_and_the_mean():
    layer, ones = keras.layers.Dropout(0.3, seed=1), tf.ones([333, 301], tf.bfloat16)
    shard = Shard(0, 333, 333, True)
    first, second = (drop(layer, ones, shard).numpy().astype(float) for _step in range(2))
    assert (np.mean(first == 0), first.mean()) == pytest.approx((0.3, 1), abs=0.01)
    assert np.mean((first == 0) & (second == 0)) == pytest.approx(0.3**2, abs=0.01)


@pytest.mark.skipif(not recipe.has_native_bfloat16(), reason="this processor has no bfloat16")
@pytest.mark.parametrize(
    "name", ["pictures", "more pictures", "grey pictures", "channels that fill no block"]
)
def test_every_layer_kind_works_in_bfloat16(name, monkeypatch):
    project = AGAINST_KERAS[name]
    project = replace(project, layers=tuple(layer for layer in project.layers if layer.kind != "Dropout"))
    exact = trained(project)[1][-1]
    monkeypatch.setattr(recipe, "_WORTH_BFLOAT16", 0)
    coarse = trained(project)[1][-1]
    assert coarse.train.loss != exact.train.loss
    assert coarse.train.loss == pytest.approx(exact.train.loss, rel=0.02)
