"""The pretrained network in a training script: a file beside it, whose features are computed once."""

from core.export.languages import Language
from core.export.syntax import Lines, comment, splits_of
from core.i18n import _
from core.project.layers.pretrained import FEATURES
from core.project.project import Project

FILE = "pretrained.keras"
NAME = "pretrained"


def load(path: str, language: Language) -> Lines:
    """`path` is code that gives the file's path."""
    why = _("MobileNetV3, frozen. It takes raw pixels, and scales them in its own way.")
    loading = language.pick(python="keras.models.load_model", r="load_model")
    return [*comment(why), language.assign(NAME, f"{loading}({path})")]


def compute_features(project: Project, language: Language) -> Lines:
    why = _(
        "The pretrained network never changes, so each photo goes through it just once. From here on, "
        "model is the layers after it. whole_model shares them, and takes photos."
    )
    head = language.pick(
        python=[f"model = keras.Sequential([keras.Input(shape=({FEATURES},)), *whole_model.layers[1:]])"],
        r=[
            f"model <- keras_model_sequential(input_shape = c({FEATURES}))",
            "for (layer in whole_model$layers[-1]) model$add(layer)",
        ],
    )
    return [
        *comment(why),
        language.assign("whole_model", "model"),
        *head,
        *(language.assign(f"x_{name}", language.predict(NAME, f"x_{name}")) for name in splits_of(project)),
    ]
