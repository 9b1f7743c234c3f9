"""A network and training settings that suit a project's data, chosen without loading it."""

import math

from msgspec.structs import replace

from core.project.checks import output_layer
from core.project.layers import (
    Activation,
    BatchNormalization,
    Conv2D,
    Dense,
    Dropout,
    Flatten,
    GlobalAveragePooling2D,
    Layer,
    MaxPooling2D,
)
from core.project.project import Augmentation, Project, Training

Suggestion = tuple[list[Layer], Training]
_OFFICIAL_SAMPLES = 70_000


def suggested(project: Project) -> Project:
    """The same data and seed, with new layers and training settings."""
    recipe = {"pictures": _for_pictures, "table": _for_table}.get(project.source.kind, _for_plane)
    hidden, training = recipe(project)
    layers = tuple(replace(layer, id=id) for id, layer in enumerate([*hidden, output_layer(project)], 1))
    return replace(project, layers=layers, training=replace(training, seed=project.training.seed))


def _training_samples(project: Project) -> int:
    data, source = project.data, project.source
    if source.kind in ("points", "curve"):
        count = len(data.painted) + (data.count if data.source != "painted" else 0)
    else:
        if project.table:
            whole = project.table.rows
        elif project.image_set:
            whole = len(project.image_set.labels)
        else:
            whole = _OFFICIAL_SAMPLES if source.has_official_test else len(project.drawings)
        count = round(whole * (1 - data.validation - data.test))
    return max(1, min(count, data.limit or count))


def _epochs(steps: int, samples: int, batch_size: int, least: int, most: int) -> int:
    """A round number of epochs that takes about this many steps."""
    epochs = min(most, max(least, steps / math.ceil(samples / batch_size)))
    return round(epochs) if epochs < 20 else round(epochs / 10) * 10


def _for_plane(project: Project) -> Suggestion:
    epochs = _epochs(2000, _training_samples(project), 32, least=10, most=300)
    training = Training(learning_rate=0.01, epochs=epochs, schedule="cosine", patience=epochs // 2)
    return [Dense(units=32), Dense(units=32), Dense(units=32)], training


def _for_table(project: Project) -> Suggestion:
    samples = _training_samples(project)
    units, batch_size = (32, 16) if samples < 500 else (64, 32) if samples < 20_000 else (128, 256)
    epochs = _epochs(10_000, samples, batch_size, least=5, most=150)
    # Early stopping keeps the best weights, which is what guards a small or noisy table from overfitting.
    training = Training(
        learning_rate=0.003,
        epochs=epochs,
        batch_size=batch_size,
        schedule="cosine",
        patience=max(3, epochs // 4),
    )
    return [Dense(units=units), Dense(units=units // 2)], training


def _for_pictures(project: Project) -> Suggestion:
    return _for_photos(project) if project.image_set else _for_small_greys(project)


def _for_small_greys(project: Project) -> Suggestion:
    """Digits and clothes are centred, so where a pattern lies matters and Flatten keeps that."""
    samples = _training_samples(project)
    batch_size = 128 if samples > 5000 else 16
    layers: list[Layer] = [
        *(Conv2D(filters=16, kernel_size=5), MaxPooling2D()),
        *(Conv2D(filters=32, kernel_size=5), MaxPooling2D()),
        *(Flatten(), Dense(units=128)),
    ]
    return layers, Training(
        learning_rate=0.004,
        epochs=_epochs(1300, samples, batch_size, least=3, most=100),
        batch_size=batch_size,
        schedule="warm-up",
        augmentation=Augmentation() if samples > 5000 else Augmentation(shift=0.1, rotate=10, zoom=0.1),
    )


def _for_photos(project: Project) -> Suggestion:
    side, samples = min(project.source.shape[:2]), _training_samples(project)
    layers: list[Layer] = []
    # The first layer strides over a large picture, so that time hardly grows with the size.
    strides = max(1, round(side / 32))
    side = math.ceil(side / strides)
    for block, filters in enumerate((16, 32, 64, 64)):
        if block and side >= 8:
            layers.append(MaxPooling2D())
            side //= 2
        step = 1 if block else strides
        window = max(3, step + 1)
        conv = Conv2D(filters=filters, kernel_size=window, strides=step, padding="same", use_bias=False)
        layers += [replace(conv, activation="linear"), BatchNormalization(), Activation()]
    layers += [GlobalAveragePooling2D(), Dropout(rate=0.2)]
    batch_size = 16 if samples < 2000 else 64
    return layers, Training(
        learning_rate=0.005,
        epochs=_epochs(1600, samples, batch_size, least=8, most=100),
        batch_size=batch_size,
        schedule="warm-up",
        augmentation=Augmentation(shift=0.1, rotate=15, zoom=0.15, flip=True),
    )
