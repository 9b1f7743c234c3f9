"""A model's config as earlier versions of Keras 3 can read it."""

import inspect
import json
from typing import Any

from core.engine.libraries import keras
from core.project.layers import KINDS
from core.settings import settings_of

_INSIDE_BLOCKS = ("EinsumDense", "MultiHeadAttention")


def for_older_keras(config: str | bytes) -> str:
    """Keras writes out every option, and refuses one that it does not know, even at its default."""
    return json.dumps(json.loads(config, object_hook=_without_defaults))


def _without_defaults(stored: dict[str, Any]) -> dict[str, Any]:
    name = str(stored.get("class_name"))
    # The layers that scale inputs and answers are the same in every version.
    kind = getattr(keras.layers if name in (*KINDS, *_INSIDE_BLOCKS) else keras.initializers, name, None)
    if kind is None:
        return stored
    parameters = inspect.signature(kind.__init__).parameters
    # Our own settings stay, for whoever reads the file.
    shown = settings_of(KINDS[name]) if name in KINDS else {}

    def is_needed(option: str, value: object) -> bool:
        default = parameters[option].default if option in parameters else None
        return option in shown or value != default

    return stored | {
        "config": {option: value for option, value in stored["config"].items() if is_needed(option, value)}
    }
