"""Small projects that between them take every path of the engine, and how to train one."""

import numpy as np

from core.data.images.image_set import ImageSet
from core.engine.build import built_layers, named_variables
from core.engine.libraries import keras
from core.engine.trainer import Trainer
from core.project.layers import (
    Activation,
    AveragePooling2D,
    BatchNormalization,
    Conv2D,
    Conv2DTranspose,
    ConvBlock,
    Dense,
    Dropout,
    Flatten,
    GlobalAveragePooling2D,
    LeakyReLU,
    MaxPooling2D,
    Reshape,
    Residual,
    UpSampling2D,
    ZeroPadding2D,
)
from core.project.project import Project
from core.samples.dataset import load
from tests.own_data import own_project


def stacked(project, *layers, **training):
    for layer in layers:
        project = project.append(layer)
    return project.with_training(**{"epochs": 2, "batch_size": 16, "learning_rate": 0.01, **training})


def on(source, *layers, **training):
    return stacked(Project().with_source(source).with_data(limit=40), *layers, **training)


def on_pictures(*layers, channels=3, **training):
    pixels, rows = np.random.default_rng(0).integers(0, 256, (66, 11, 9, channels), np.uint8), np.arange(66)
    image_set = ImageSet(
        name="", classes=tuple("abc"), pixels=pixels, labels=rows % 3, original=rows, split=rows * 0
    )
    return stacked(own_project(image_set, scaling="standard"), *layers, **training)


def build(project):
    """An ordinary Keras model with the project's starting weights."""
    return keras.Sequential([keras.Input(project.source.shape), *built_layers(project)])


def read_variables(model):
    return {name: variable.numpy() for name, variable in named_variables(model.layers).items()}


def finish(trainer, most=None):
    points = []
    while not trainer.done:
        points += trainer.advance(most).ended
    return points


def trained(project, start=None, most=None, dataset=None):
    trainer = Trainer(project, dataset or load(project), start=start)
    points = finish(trainer, most)
    return trainer.checkpoint(), points


THREE = Dense(units=3, activation="softmax")
TABLE = on("iris", Dense(units=6, l1=0.01, l2=0.02), Dropout(rate=0.3), THREE)
# Adam blows rounding noise up where the true gradient is 0, as for a bias under BatchNormalization.
PICTURES = on_pictures(
    Conv2D(filters=4, padding="same", l2=0.01),
    MaxPooling2D(),
    BatchNormalization(),
    Dropout(),
    Conv2D(filters=5, kernel_size=2, activation="tanh"),
    AveragePooling2D(padding="same"),
    Flatten(),
    THREE,
    optimizer="SGD",
    momentum=0.9,
)
SHARED = on_pictures(
    Conv2D(filters=4, l2=0.01), MaxPooling2D(), Dropout(), Flatten(), Dropout(), THREE, optimizer="RMSprop"
)
AGAINST_KERAS = {
    "Adam": TABLE,
    "AdamW": on(
        "moons",
        Dense(activation="tanh"),
        Dense(units=1, activation="sigmoid"),
        optimizer="AdamW",
        weight_decay=0.3,
    ),
    "RMSprop": on(
        "wave",
        Dense(activation="leaky_relu"),
        Dense(units=1, activation="linear"),
        optimizer="RMSprop",
        loss="mean_absolute_error",
    ),
    "SGD": on(
        "penguins",
        Dense(units=5, trainable=False, l2=0.1),
        Dense(units=4, activation="linear", use_bias=False),
        BatchNormalization(),
        Activation(activation="sigmoid"),
        Dense(units=3, activation="linear"),
        Activation(activation="softmax"),
        optimizer="SGD",
        schedule="cosine",
    ),
    "squared error": on("auto-mpg", Dense(units=1, activation="linear"), optimizer="SGD"),
    "pictures": PICTURES,
    "more pictures": on_pictures(
        Conv2D(filters=4, strides=2, activation="linear", use_bias=False, l1=0.01),
        BatchNormalization(trainable=False),
        Activation(activation="leaky_relu"),
        MaxPooling2D(pool_size=3, strides=1, padding="same"),
        Dense(units=4, activation="tanh"),
        Conv2D(filters=3, kernel_size=1, activation="softmax"),
        MaxPooling2D(),
        GlobalAveragePooling2D(),
        THREE,
    ),
    "grey pictures": on_pictures(
        Conv2D(filters=1, kernel_size=2, padding="same", activation="tanh"),
        Conv2D(filters=4, l2=0.01),
        Flatten(),
        THREE,
        channels=1,
    ),
    "channels that fill no block": on_pictures(
        Conv2D(filters=6), BatchNormalization(), GlobalAveragePooling2D(), THREE, optimizer="SGD"
    ),
    "residual rows": on(
        "iris",
        Residual(units=5, skip="normalized", batch_normalization=True, l2=0.01),
        Residual(depth=1, activation="tanh", last_activation="before", trainable=False),
        Residual(depth=3, last_activation="none", kernel_initializer="he_normal"),
        THREE,
        optimizer="SGD",
    ),
    "blocks of pictures": on_pictures(
        ConvBlock(filters=4, l2=0.01),
        Residual(units=3, strides=2, skip="projection", activation="tanh"),
        ConvBlock(filters=2, batch_normalization=False, pooling="average"),
        Flatten(),
        THREE,
        optimizer="SGD",
    ),
    "GELU before pooling": on_pictures(
        ConvBlock(filters=3, activation="gelu", batch_normalization=False),
        Residual(batch_normalization=True, activation="gelu"),
        Flatten(),
        THREE,
        optimizer="SGD",
    ),
    "decoder": on_pictures(
        Flatten(),
        Dense(units=12, activation="tanh"),
        Reshape(height=2, width=3),
        UpSampling2D(),
        Conv2DTranspose(filters=2, kernel_size=3, padding="valid", l2=0.01),
        Flatten(),
        THREE,
        optimizer="SGD",
    ),
    "borders": on_pictures(
        ZeroPadding2D(),
        Conv2D(filters=2, activation="linear", use_bias=False),
        LeakyReLU(),
        Flatten(),
        THREE,
        channels=1,
    ),
    "flat pictures": on_pictures(Flatten(), Dense(units=3, activation="sigmoid"), optimizer="SGD"),
}
