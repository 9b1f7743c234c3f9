"""The shortcuts through convolutions and pooling give Keras's outputs and gradients, for any sizes."""

import numpy as np
import pytest

from core.engine.fast.layers import through_layers
from core.engine.fast.pictures import without_unused_edge
from core.engine.libraries import keras, tf


def random_layer(rng):
    size, padding = int(rng.integers(1, 4)), rng.choice(["valid", "valid", "same"]).item()
    if rng.random() < 0.5:
        return keras.layers.Conv2D(2, size, int(rng.integers(1, 3)), padding, activation="relu")
    kind = rng.choice([keras.layers.MaxPooling2D, keras.layers.MaxPooling2D, keras.layers.AveragePooling2D])
    return kind(size, rng.choice([None, None, 1]), padding)


def assert_same_as_keras(layers, x, rng):
    model = keras.Sequential([keras.Input(x.shape[1:]), *layers])
    # Whole numbers are exact, and make many ties.
    model.set_weights([rng.integers(-1, 3, each.shape) for each in model.weights])
    x, importance = tf.constant(x, tf.float32), rng.random((len(x), *model.output_shape[1:]))
    results = []
    for through in (model, lambda x: through_layers(layers, x, None)):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = through(x)
            loss = tf.reduce_sum(y * importance)
        results.append([y, *tape.gradient(loss, [x, *model.weights])])
    for wanted, got in zip(*results, strict=True):
        np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("onednn", ["0", "1"])
@pytest.mark.parametrize("seed", range(15))
def test_pictures(seed, onednn, monkeypatch):
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", onednn)
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 3, (2, *rng.integers(27, 34, 2), rng.choice([1, 2])))
    assert_same_as_keras([random_layer(rng) for _ in range(3)], x, rng)


@pytest.mark.parametrize(("length", "size"), [(8, 2), (9, 2), (11, 3), (3, 3), (4, 1)])
def test_sequences(length, size):
    rng = np.random.default_rng(length)
    assert_same_as_keras([keras.layers.MaxPooling1D(size)], rng.integers(0, 2, (3, length, 4)), rng)


def test_the_textbook_network_never_looks_at_the_last_two_rows_and_columns():
    layers = [keras.layers.Conv2D(1, 3), keras.layers.MaxPooling2D()] * 2
    assert without_unused_edge(tf.zeros((1, 28, 28, 1)), layers).shape == (1, 26, 26, 1)
