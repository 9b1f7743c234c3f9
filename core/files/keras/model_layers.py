"""One layer of a Keras config as one of ours. What we cannot do the same way is named and refused."""

import math
from dataclasses import dataclass
from typing import Any, NoReturn

import msgspec

from core.files.keras.model_file import Refused
from core.files.keras.model_versions import modern
from core.i18n import _
from core.project.activations import LEAK
from core.project.layers import KINDS, Activation, Layer, LeakyReLU
from core.settings import settings_of

_CODE = {"Lambda", "__lambda__", "TFOpLambda", "SlicingOpLambda", "TFSMLayer", "TorchModuleWrapper"}
# These change neither what the trained layer computes nor how it goes on learning.
_HARMLESS = {"name", "dtype", "trainable", "seed", "batch_input_shape", "renorm_momentum", "synchronized"}
_HARMLESS |= {"implementation", "unroll", "input_length"}
_SHOWN = 60
# An option of the call, which self-attention's entry has among those of the layer.
CAUSAL = "use_causal_mask"
# These act only while the layer learns, so its answers are the same without them.
_TRAINING_ONLY = ("_regularizer", "_constraint", "noise_shape", "dropout")
_PENALTIES = ("L1", "L2", "L1L2")
_DROPOUTS = ("SpatialDropout1D", "SpatialDropout2D", "GaussianDropout", "AlphaDropout")
_INITIALIZERS = {
    "henormal": "he_normal",
    "heuniform": "he_normal",
    "randomnormal": "random_normal",
    "randomuniform": "random_normal",
    "truncatednormal": "random_normal",
    "zeros": "zeros",
}
# Keras's own `threshold` is another function than ours.
_ACTIVATION_NAMES = {"softmax_v2": "softmax", "silu": "swish", "threshold": "", None: "linear"}


@dataclass(frozen=True)
class Entry:
    """A layer as the file describes it."""

    kind: str
    options: dict[str, Any]
    # Whether the file calls it as layer(x, x).
    takes_input_twice: bool = False

    def refuse(self, option: str) -> NoReturn:
        value = self.options.get(option)
        shown = value.get("class_name", value) if isinstance(value, dict) else value
        cause = _("Its {kind} layer has {option}={value}, which LayerLab does not have.")
        raise Refused(cause.format(kind=self.kind, option=option[:_SHOWN], value=str(shown)[:_SHOWN]))


def refuse_code(config: object) -> None:
    """Look everywhere, since an activation, a loss or a metric can be code too."""
    waiting = [config]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            if isinstance(item.get("class_name"), str) and item["class_name"] in _CODE:
                cause = _("It contains program code, such as a Lambda layer. LayerLab never runs that.")
                raise Refused(cause)
            waiting.extend(item.values())
        elif isinstance(item, list):
            waiting.extend(item)


def entry_of(stored: dict[str, Any]) -> Entry:
    kind, module = stored["class_name"], stored.get("module", "keras")
    if not str(module).startswith(("keras", "tf_keras", "tensorflow")):
        cause = _("Its {kind} layer was programmed by its author, and LayerLab never runs code from a file.")
        raise Refused(cause.format(kind=kind[:_SHOWN]))
    options = stored["config"]
    if kind == "Functional" and (inner := _on_itself(options)):
        return inner
    if kind == "MultiHeadAttention" and (call := _self_call(stored)) is not None:
        options = options | call
    return Entry(*modern(kind[:_SHOWN], options))


def _self_call(stored: dict[str, Any]) -> dict[str, bool] | None:
    """Whether it is causal, if the layer is called once, as layer(x, x), and with no other option."""
    # Keras 3 records a call as a dict.
    calls = [node for node in stored.get("inbound_nodes", ()) if "args" in node]
    if len(calls) != 1:
        return None
    options = {name: value for name, value in calls[0]["kwargs"].items() if value}
    inputs = [
        *calls[0]["args"],
        *(options.pop(role) for role in ("query", "value", "key") if role in options),
    ]
    is_causal = bool(options.pop(CAUSAL, False))
    is_on_itself = len(inputs) in (2, 3) and all(each == inputs[0] for each in inputs)
    return {CAUSAL: is_causal} if is_on_itself and not options else None


def _on_itself(model: dict[str, Any]) -> Entry | None:
    """The layer inside `keras.Model(x, layer(x, x))`, which is how self-attention fits in a Sequential."""
    if [layer["class_name"] == "InputLayer" for layer in model["layers"]] != [True, False]:
        return None
    inner = model["layers"][1]
    if _self_call(inner) is None:
        return None
    entry = entry_of(inner)
    trainable = model.get("trainable", True) and entry.options.get("trainable", True)
    return Entry(entry.kind, entry.options | {"trainable": trainable}, takes_input_twice=True)


def unsupported(entry: Entry) -> Refused:
    cause = _("It has a {kind} layer where LayerLab cannot use one. LayerLab’s layers are: {kinds}.")
    return Refused(cause.format(kind=entry.kind, kinds=", ".join(KINDS)))


def our_layer(entry: Entry, rank: int, dropped: list[str]) -> Layer:
    """`rank` is the number of axes that one sample has when it reaches the layer.

    What we lack, but only training would use, is named in `dropped`.
    """
    if entry.options.get("axis", -1) not in (-1, rank, [-1], [rank]):
        entry.refuse("axis")
    if activation := _standalone_activation(entry):
        return Activation(activation=activation)
    if entry.kind in ("ReLU", "LeakyReLU"):
        return LeakyReLU(negative_slope=tidy(_slope(entry)))
    if entry.kind in _DROPOUTS:
        dropped.append(entry.kind)
        entry = Entry("Dropout", {"rate": entry.options["rate"]})
    kind = KINDS.get(entry.kind)
    if kind is None or kind.takes_input_twice != entry.takes_input_twice:
        raise unsupported(entry)
    # A config that leaves an option out means Keras's default, which need not be ours.
    entry = Entry(entry.kind, kind.keras_defaults | entry.options)
    settings, fields = settings_of(kind), {"trainable": entry.options.get("trainable", True)}
    others = []
    own: dict[str, object]
    for option, value in entry.options.items():
        if (
            option == "kernel_regularizer"
            and "l2" in settings
            and value
            and value["class_name"] in _PENALTIES
        ):
            own = {name: tidy(value["config"].get(name, 0)) for name in ("l1", "l2")}
        elif option.endswith(_TRAINING_ONLY) and option not in settings:
            dropped += [option] if value else []
            continue
        elif option == "kernel_initializer" and option in settings:
            own = {option: _initializer(value)}
        elif option in settings:
            own = {option: _value(entry, option)}
        else:
            others.append(option)
            continue
        try:
            msgspec.convert(own, kind)
        except msgspec.ValidationError:
            entry.refuse(option)
        fields |= own
    layer = msgspec.convert(fields, kind).simplified()
    for option in others:
        if not _needs_no_setting(layer, option, entry.options[option]):
            entry.refuse(option)
    return layer


def _needs_no_setting(layer: Layer, option: str, value: object) -> bool:
    """An option that we do not offer must have the value that our layer would give it, or else be off."""
    if option in _HARMLESS or option == "axis" or option.endswith("_initializer"):
        return True
    # It must be the size of the data's vocabulary, which is found later.
    if option == "input_dim" and layer.needs_tokens:
        return True
    if option == "data_format" and value is None:
        return True
    # BatchNormalization without them is the same with gamma at 1 and beta at 0.
    if layer.kind == "BatchNormalization" and option in ("scale", "center"):
        return True
    ours = layer.keras_defaults | layer.keras_options()
    return _single(value) == _single(ours[option]) if option in ours else value in (None, False)


def _initializer(stored: Any) -> str:
    """The nearest that we have. It changes no answer of a trained model, so none is refused."""
    name = stored.get("class_name") if isinstance(stored, dict) else stored
    return _INITIALIZERS.get(str(name).replace("_", "").lower(), "glorot_uniform")


def _single(value: object) -> object:
    """Keras stores a square's side twice, and a border's four times."""
    if isinstance(value, list | tuple) and value and all(each == value[0] for each in value):
        return _single(value[0])
    return value


def _standalone_activation(entry: Entry) -> str:
    options = entry.options
    if entry.kind == "Softmax":
        return "softmax"
    if entry.kind == "ELU" and options.get("negative_slope", 1) == 1:
        return "elu"
    if entry.kind not in ("ReLU", "LeakyReLU"):
        return ""
    if not _slope(entry):
        return "relu"
    return "leaky_relu" if math.isclose(_slope(entry), LEAK, rel_tol=1e-6) else ""


def _slope(entry: Entry) -> float:
    options = entry.options
    if options.get("max_value") is not None:
        entry.refuse("max_value")
    if options.get("threshold"):
        entry.refuse("threshold")
    slope: float = options.get("negative_slope", 0)
    if not 0 <= slope <= 1:
        entry.refuse("negative_slope")
    return slope


def activation_apart(entry: Entry) -> list[Entry]:
    """Dense(activation=LeakyReLU(0.1)) as the two layers that it stands for."""
    activation = entry.options.get("activation")
    if not isinstance(activation, dict) or activation.get("class_name") == "function":
        return [entry]
    own = entry_of(activation)
    if _standalone_activation(own):
        return [entry]
    return [Entry(entry.kind, entry.options | {"activation": "linear"}), own]


def _value(entry: Entry, option: str) -> object:
    value = entry.options[option]
    if option == "activation" and isinstance(value, dict):
        # A layer, or a function of Keras's or TensorFlow's own, can stand in for an activation's name.
        if value.get("class_name") != "function":
            return _standalone_activation(entry_of(value))
        is_theirs = str(value.get("module")).startswith(("keras.", "tensorflow."))
        value = value.get("config") if is_theirs else ""
    if option == "activation":
        return _ACTIVATION_NAMES.get(value, value)
    return 0 if value is None else _single(value)


def tidy(value: float) -> float:
    """Keras stores 0.001 as 0.0010000000474974513."""
    return float(f"{value:.7g}")
