"""How a Keras model was compiled and augmented, as our training settings."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from core.files.keras.model_layers import Entry, tidy
from core.project.training import Augmentation, Training

AUGMENTING = ("RandomFlip", "RandomRotation", "RandomZoom", "RandomTranslation")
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


def augmented(augmentation: Augmentation, entry: Entry) -> Augmentation:
    """Add what one of the AUGMENTING layers does."""
    options = entry.options
    if entry.kind == "RandomFlip":
        if options["mode"] != "horizontal":
            entry.refuse("mode")
        return replace(augmentation, flip=True)
    option = "factor" if entry.kind == "RandomRotation" else "height_factor"
    amount = _either_way(entry, option)
    if options.get("width_factor") is not None and _either_way(entry, "width_factor") != amount:
        entry.refuse("width_factor")
    name = {"RandomRotation": "rotate", "RandomZoom": "zoom", "RandomTranslation": "shift"}[entry.kind]
    change = {name: round(amount * 360) if name == "rotate" else amount}
    try:
        msgspec.convert(change, Augmentation)
    except msgspec.ValidationError:
        entry.refuse(option)
    return replace(augmentation, **change)


def _either_way(entry: Entry, option: str) -> float:
    value = entry.options[option]
    low, high = value if isinstance(value, list) else (-value, value)
    if low != -high:
        entry.refuse(option)
    return tidy(high)
