"""The pretrained network in a training script: a file beside it, whose features are computed once."""

from core.export.syntax import Lines, call, comment, splits_of
from core.i18n import _
from core.project.layers.pretrained import FEATURES
from core.project.project import Project

FILE = "pretrained.keras"
NAME = "pretrained"


def load(path: str) -> Lines:
    """`path` is code that gives the file's path."""
    why = _("MobileNetV3, frozen. It takes raw pixels, and scales them in its own way.")
    return [*comment(why), f"{NAME} = keras.models.load_model({path})"]


def compute_features(project: Project) -> Lines:
    why = _(
        "The pretrained network never changes, so each photo goes through it just once. From here on, "
        "model is the layers after it. whole_model shares them, and takes photos."
    )
    features = call("keras.Input", shape=(FEATURES,))
    return [
        *comment(why),
        "whole_model = model",
        f"model = keras.Sequential([{features}, *whole_model.layers[1:]])",
        *(f"x_{name} = {NAME}.predict(x_{name}, verbose=0)" for name in splits_of(project)),
    ]
