"""Random networks of the kind that a student might stack, on every kind of data."""

import random
from collections.abc import Callable

import numpy as np

from core.data.images.image_set import ImageSet
from core.data.shared import Shared
from core.data.sources.photos import OwnPhotos
from core.project import layers
from core.project.checks import blocking
from core.project.data import Data
from core.project.project import Project

Stack = list[layers.Layer]
_ACTIVATIONS = ("relu", "relu", "relu", "leaky_relu", "tanh", "sigmoid", "gelu")
_PHOTOS = 800


def random_stacks(seed: int) -> list[Project]:
    """Ten, which between them have every kind of layer."""
    rng, empties = random.Random(seed), {source: _data(source) for source in _HIDDEN_LAYERS}
    while True:
        projects = [_stack(empties[source], draw, rng) for source, draw in _HIDDEN_LAYERS.items()]
        if {layer.kind for project in projects for layer in project.layers} == layers.KINDS.keys():
            return projects


def _data(source: str) -> Project:
    if source != "photos":
        return Project().with_source(source).with_data(limit=3000)
    # Noise takes as long to train on as photos do.
    pixels = np.random.default_rng(0).integers(0, 256, (_PHOTOS, 64, 64, 3), np.uint8)
    rows = np.arange(_PHOTOS)
    image_set = ImageSet(
        name="noise", classes=tuple("abcde"), pixels=pixels, labels=rows % 5, original=rows, split=rows * 0
    )
    return Project(data=Data(source=OwnPhotos(contents=Shared(image_set))))


def _stack(empty: Project, draw: Callable[[random.Random], Stack], rng: random.Random) -> Project:
    while True:
        project = empty.with_training(
            epochs=4,
            batch_size=rng.choice((16, 32, 64, 128)),
            optimizer=rng.choice(("Adam", "Adam", "SGD", "RMSprop", "AdamW")),
        )
        for layer in draw(rng):
            project = project.append(layer)
        if draw is not _autoencoder:
            project = project.append(project.task.output_layer())
        if not blocking(project):
            return project


def _dense_layers(rng: random.Random, fewest: int = 1, most: int = 4) -> Stack:
    stack: Stack = []
    for _block in range(rng.randint(fewest, most)):
        units = rng.choice((16, 64, 128, 256))
        dense = layers.Dense(units=units, activation=rng.choice(_ACTIVATIONS))
        linear = layers.Dense(units=units, activation="linear")
        stack += rng.choice(([dense], [dense], [linear, layers.Activation()], [linear, layers.LeakyReLU()]))
        stack += rng.choice(([], [], [layers.Dropout()], [layers.BatchNormalization()], [layers.Residual()]))
    return stack


def _convolutional(rng: random.Random) -> Stack:
    stack: Stack = rng.choice(([], [], [], [layers.ZeroPadding2D()]))
    for _block in range(rng.randint(1, 3)):
        if rng.random() < 0.2:
            stack.append(layers.ConvBlock(filters=rng.choice((8, 16, 32))))
            continue
        stack += [_convolution(rng), *rng.choice(([], [], [layers.BatchNormalization()]))]
        stack += rng.choice(
            ([], [layers.MaxPooling2D()], [layers.MaxPooling2D()], [layers.AveragePooling2D()])
        )
        stack += rng.choice(([], [], [], [layers.Dropout()]))
    row = rng.choice((layers.Flatten(), layers.Flatten(), layers.GlobalAveragePooling2D()))
    return [*stack, row, *_dense_layers(rng, 0, 1)]


def _convolution(rng: random.Random) -> layers.Layer:
    return layers.Conv2D(
        filters=rng.choice((8, 16, 32, 64)),
        kernel_size=rng.choice((3, 3, 5)),
        strides=rng.choice((1, 1, 1, 2)),
        padding=rng.choice(("valid", "same")),
        activation=rng.choice(_ACTIVATIONS),
    )


def _autoencoder(rng: random.Random) -> Stack:
    """From 28 × 28 to a code, and back through 7 × 7."""
    channels, filters = rng.choice((4, 8, 16)), rng.choice((8, 16, 32))
    doublings = [layers.UpSampling2D(), layers.Conv2DTranspose(filters=filters)]
    return [
        *rng.choice(([], [_convolution(rng), layers.MaxPooling2D()])),
        layers.Flatten(),
        layers.Dense(units=rng.choice((2, 16, 64))),
        layers.Dense(units=7 * 7 * channels),
        layers.Reshape(height=7, width=7),
        *rng.sample(doublings, 2),
        layers.Conv2D(filters=1, padding="same", activation="sigmoid"),
    ]


def _along_sequence(rng: random.Random) -> Stack:
    """They give a vector for each position, and none of them looks ahead."""
    units = rng.choice((16, 32, 64, 128))
    recurrent = rng.choice((layers.SimpleRNN, layers.GRU, layers.LSTM))(units=units, return_sequences=True)
    convolution = layers.Conv1D(filters=units, kernel_size=rng.choice((3, 5)), padding="causal")
    attention = [layers.Positions(), layers.Transformer(), layers.LayerNormalization()]
    return rng.choice(([recurrent], [recurrent], [recurrent], [convolution], attention))


def _to_row(rng: random.Random) -> Stack:
    row = rng.choice((layers.GlobalMaxPooling1D(), layers.GlobalAveragePooling1D()))
    return [*rng.choice(([], [layers.MaxPooling1D()])), row]


def _writer(rng: random.Random) -> Stack:
    embedding = layers.Embedding(output_dim=rng.choice((16, 32, 64)))
    return [embedding, *_along_sequence(rng), *rng.choice(([], _along_sequence(rng)))]


def _text_classifier(rng: random.Random) -> Stack:
    return [*_writer(rng), *_to_row(rng)]


def _forecaster(rng: random.Random) -> Stack:
    return [*_along_sequence(rng), *_to_row(rng), *_dense_layers(rng, 0, 1)]


_HIDDEN_LAYERS = {
    "photos": _convolutional,
    "mnist": _convolutional,
    "fashion-mnist": _convolutional,
    "mnist-redrawn": _autoencoder,
    "moons": _dense_layers,
    "penguins": _dense_layers,
    "auto-mpg": _dense_layers,
    "brazil-towns": _writer,
    "towns": _text_classifier,
    "co2": _forecaster,
}
