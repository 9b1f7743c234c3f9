"""Writes the Keras 2 files beside it, and their outputs. It needs `pip install tf-keras`."""

from pathlib import Path

import numpy as np
import tf_keras as keras
from tf_keras import layers

here = Path(__file__).parent
keras.utils.set_random_seed(0)
rng = np.random.default_rng(0)
rows, pictures = rng.uniform(1, 7, (20, 4)).astype("f"), rng.integers(0, 256, (2, 28, 28, 1), np.uint8)

scale = layers.Normalization(input_shape=(4,))
scale.adapt(rows)
hidden = [layers.Dense(5, kernel_regularizer="l2"), layers.BatchNormalization(), layers.LeakyReLU(0.2)]
iris = keras.Sequential([scale, *hidden, layers.Dense(3, activation="softmax")])
iris.compile(keras.optimizers.SGD(0.05, momentum=0.9), "sparse_categorical_crossentropy")
iris.fit(rows, np.arange(20) % 3, epochs=3, verbose=0)
iris.save(here / "iris.keras")
iris.save(here / "iris.h5")
iris.save_weights(here / "iris-weights.h5")
(here / "iris.json").write_text(iris.to_json())

digits = keras.Sequential(
    [
        layers.Rescaling(1 / 127.5, -1, input_shape=(28, 28, 1)),
        layers.RandomRotation(0.05),
        layers.Conv2D(2, 3, strides=2, activation="relu"),
        layers.MaxPooling2D(4),
        layers.Flatten(),
        layers.Dropout(0.5),
        layers.Dense(10, activation="softmax"),
    ]
)
digits.save(here / "digits.h5")
np.savez(here / "outputs.npz", rows=rows, iris=iris(rows), pictures=pictures, digits=digits.predict(pictures))
