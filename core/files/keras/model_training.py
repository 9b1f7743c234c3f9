"""How a Keras model was compiled and augmented, as our training settings."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from core.files.keras.model_layers import Entry, tidy
from core.project.layers import KINDS
from core.project.training import Augmentation, Training

_SETTINGS = {"RandomRotation": "rotate", "RandomZoom": "zoom", "RandomTranslation": "shift"}
_OPTIMIZERS = {name.lower(): name for name in ("SGD", "RMSprop", "Adam", "AdamW")}
# By their names in lower case with no underscores, which makes a function and its class the same.
_LOSSES = {
    "categoricalcrossentropy": "categorical_crossentropy",
    "sparsecategoricalcrossentropy": "categorical_crossentropy",
    "binarycrossentropy": "binary_crossentropy",
    "meansquarederror": "mean_squared_error",
    "mse": "mean_squared_error",
    "meanabsoluteerror": "mean_absolute_error",
    "mae": "mean_absolute_error",
}


def _named(stored: object) -> tuple[str, dict[str, Any]]:
    """A loss or an optimizer is stored as a name, as a function, or as a class with its options."""
    name, options = (
        (stored.get("class_name"), stored.get("config")) if isinstance(stored, dict) else (stored, {})
    )
    if not isinstance(options, dict):
        name, options = options, {}
    return str(name).rpartition(">")[2].lower().replace("_", ""), options


def training_of(compiled: dict[str, Any]) -> Training:
    """A setting that we do not have keeps our default: the trained model's answers do not depend on it."""
    name, options = _named(compiled.get("optimizer") or compiled.get("optimizer_config"))
    found: dict[str, object] = {"loss": _LOSSES.get(_named(compiled.get("loss"))[0], "auto")}
    if name in _OPTIMIZERS:
        found["optimizer"] = _OPTIMIZERS[name]
        found["learning_rate"] = options.get(
            "learning_rate", options.get("lr", 0.01 if name == "sgd" else None)
        )
        if own := {"sgd": "momentum", "adamw": "weight_decay"}.get(name):
            found[own] = options.get(own)
    usable: dict[str, object] = {}
    for setting, value in found.items():
        with suppress(msgspec.ValidationError):
            one = {setting: tidy(value) if isinstance(value, float) else value}
            msgspec.convert(one, Training)
            usable |= one
    return msgspec.convert(usable, Training)


def only_augments(entry: Entry) -> bool:
    """Whether it passes its input on unchanged outside training. RandomCrop does not: it crops then too."""
    is_random = entry.kind.startswith("Random") and entry.kind not in ("RandomCrop", "RandomFourierFeatures")
    return entry.kind not in KINDS and (
        is_random or entry.kind in ("GaussianNoise", "ActivityRegularization")
    )


def augmented(augmentation: Augmentation, entry: Entry, dropped: list[str]) -> Augmentation:
    """Add what such a layer does. If we cannot do the same, it is named in `dropped`."""
    options = entry.options
    change: dict[str, object] = {}
    is_same = False
    if entry.kind == "RandomFlip":
        change = {"flip": augmentation.flip or "horizontal" in options["mode"]}
        is_same = options["mode"] == "horizontal"
    elif name := _SETTINGS.get(entry.kind):
        amounts = [options.get(option) for option in ("factor", "height_factor", "width_factor")]
        ranges = [each if isinstance(each, list) else [-each, each] for each in amounts if each is not None]
        most = tidy(max(abs(end) for ends in ranges for end in ends))
        change = {name: round(most * 360) if name == "rotate" else most}
        is_same = all((tidy(low), tidy(high)) == (-most, most) for low, high in ranges)
    try:
        msgspec.convert(change, Augmentation)
    except msgspec.ValidationError:
        change, is_same = {}, False
    if not is_same:
        dropped.append(entry.kind)
    return replace(augmentation, **change)
