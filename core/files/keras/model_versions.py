"""The ways in which older versions of Keras spell a layer."""

from typing import Any

_KINDS = {"Model": "Functional", "Convolution2D": "Conv2D"}
# Keras 1's names for the options that it shares with later versions.
_OPTIONS = {
    "nb_filter": "filters",
    "subsample": "strides",
    "border_mode": "padding",
    "bias": "use_bias",
    "p": "rate",
    "W_regularizer": "kernel_regularizer",
    "b_regularizer": "bias_regularizer",
    "W_constraint": "kernel_constraint",
    "b_constraint": "bias_constraint",
    "dim_ordering": "data_format",
    "alpha": "negative_slope",
}
_DATA_FORMATS = {"tf": "channels_last", "th": "channels_first", "default": None}
_UNUSED = ("init", "beta_init", "gamma_init", "input_dtype")


def modern(kind: str, stored: Any) -> tuple[str, dict[str, Any]]:
    """A layer's class and options as Keras 3 would write them."""
    # Before Keras 2.2.3, a Sequential model's config was just its list of layers.
    if isinstance(stored, list):
        return kind, {"layers": stored}
    options = {_OPTIONS.get(name, name): value for name, value in stored.items() if name not in _UNUSED}
    if kind == "Dense" and "output_dim" in options:
        options["units"] = options.pop("output_dim")
        options.pop("input_dim", None)
    if "nb_row" in options:
        options["kernel_size"] = [options.pop("nb_row"), options.pop("nb_col")]
    if "dim_ordering" in stored:
        options["data_format"] = _DATA_FORMATS[stored["dim_ordering"]]
    penalty = options.get("kernel_regularizer")
    if isinstance(penalty, dict) and "class_name" not in penalty:
        options["kernel_regularizer"] = {"class_name": "L1L2", "config": penalty}
    return _KINDS.get(kind, kind), options


def without_tuples(stored: dict[str, Any]) -> object:
    """For `json.loads`. Some versions mark a tuple by wrapping it."""
    if stored.get("class_name") == "__tuple__":
        return stored["items"] if "items" in stored else stored["config"]
    return stored
