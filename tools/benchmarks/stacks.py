"""Random networks of the kind that a student might stack, on tables, digits and colour pictures."""

import random

import numpy as np

from core.data.images.image_set import ImageSet
from core.data.shared import Shared
from core.data.sources.photos import OwnPhotos
from core.project import layers
from core.project.checks import blocking
from core.project.data import Data
from core.project.project import Project

_SOURCES = ("photos", "mnist", "moons", "fashion-mnist", "penguins") * 2
_ACTIVATIONS = ("relu", "relu", "relu", "leaky_relu", "tanh", "sigmoid")
_PHOTOS = 800


def random_stacks(seed: int) -> list[Project]:
    rng = random.Random(seed)
    return [_stack(_data(source), rng) for source in _SOURCES]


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


def _stack(empty: Project, rng: random.Random) -> Project:
    while True:
        project = empty.with_training(
            epochs=4,
            batch_size=rng.choice((16, 32, 64, 128)),
            optimizer=rng.choice(("Adam", "Adam", "SGD", "RMSprop", "AdamW")),
        )
        stack = _picture_layers(rng) if len(project.source.shape) == 3 else []
        for _block in range(rng.randint(0, 1) if stack else rng.randint(1, 4)):
            stack.append(
                layers.Dense(units=rng.choice((16, 64, 128, 256)), activation=rng.choice(_ACTIVATIONS))
            )
            stack += rng.choice(([], [], [layers.Dropout()], [layers.BatchNormalization()]))
        for layer in (*stack, project.task.output_layer()):
            project = project.append(layer)
        if not blocking(project):
            return project


def _picture_layers(rng: random.Random) -> list[layers.Layer]:
    stack: list[layers.Layer] = []
    for _block in range(rng.randint(1, 3)):
        convolution = layers.Conv2D(
            filters=rng.choice((8, 16, 32, 64)),
            kernel_size=rng.choice((3, 3, 5)),
            strides=rng.choice((1, 1, 1, 2)),
            padding=rng.choice(("valid", "same")),
            activation=rng.choice(_ACTIVATIONS),
        )
        stack += [convolution, *rng.choice(([], [], [layers.BatchNormalization()]))]
        stack += rng.choice(
            ([], [layers.MaxPooling2D()], [layers.MaxPooling2D()], [layers.AveragePooling2D()])
        )
        stack += rng.choice(([], [], [], [layers.Dropout()]))
    return [*stack, rng.choice((layers.Flatten(), layers.Flatten(), layers.GlobalAveragePooling2D()))]
