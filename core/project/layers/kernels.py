"""How the layers with a kernel and a bias describe them to Keras."""

from core.project.layers.base import KerasObject, Options

_PENALTIES = ("l1", "l2")
# Keras's class for each initializer that draws random numbers.
_RANDOM = {"glorot_uniform": "GlorotUniform", "he_normal": "HeNormal", "random_normal": "RandomNormal"}
THRESHOLD_BIAS = KerasObject("initializers", "Constant", {"value": -1.0})


def with_penalty(options: Options) -> Options:
    """Our settings `l1` and `l2` are one regularizer to Keras."""
    others = {name: value for name, value in options.items() if name not in _PENALTIES}
    penalties = {name: options[name] for name in _PENALTIES if options[name]}
    if not penalties:
        return others
    class_name = "".join(penalties).upper()
    return others | {"kernel_regularizer": KerasObject("regularizers", class_name, penalties)}


def starting_weights(initializer: str, activation: str, seed: int) -> Options:
    if activation == "threshold":
        return {"kernel_initializer": "zeros", "bias_initializer": THRESHOLD_BIAS}
    if initializer not in _RANDOM:
        return {}
    return {"kernel_initializer": KerasObject("initializers", _RANDOM[initializer], {"seed": seed})}
