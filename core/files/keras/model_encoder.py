"""Our own pretrained network inside a model's file, where it stands for one card."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

from core.arrays import Array
from core.files.keras.model_file import Refused, StoredLayer, take
from core.i18n import _

# What exports call the nested model.
ENCODER_NAME = "layerlab_mobilenetv3"
_FINGERPRINT = "dcfa53afb75a2b32e99fe06c95240f4b7da9041d03c6839f55ee5969c5a948c8"


def fingerprint(arrays: Iterable[Array]) -> str:
    """Whatever their order, which differs between Keras's formats."""
    digests = sorted(hashlib.sha256(array.astype("<f4").tobytes()).digest() for array in arrays)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def config_without_encoder(config: dict[str, Any]) -> dict[str, Any] | None:
    """None unless the model is a stack that starts with it."""
    if config["class_name"] != "Sequential" or not isinstance(config["config"], dict):
        return None
    layers = config["config"]["layers"]
    if [layer["config"].get("name") for layer in layers[1:2]] != [ENCODER_NAME]:
        return None
    if layers[0]["class_name"] != "InputLayer":
        return None
    return config | {"config": config["config"] | {"layers": [layers[0], *layers[2:]]}}


def weights_without_encoder(weights: list[StoredLayer]) -> list[StoredLayer]:
    others = list(weights)
    encoder = take(others, "Functional")
    if encoder is None or fingerprint(_arrays(encoder)) != _FINGERPRINT:
        raise Refused(_("Its pretrained network does not have the weights that LayerLab’s has."))
    return others


def _arrays(layer: StoredLayer) -> Iterator[Array]:
    yield from layer.arrays
    for inner in layer.inner:
        yield from _arrays(inner)
