"""Settings that several kinds of layer have."""

from typing import Annotated

from core.i18n import N_
from core.project.activations import ACTIVATIONS
from core.settings import setting

_ACTIVATION = (
    N_("Activation"),
    N_("The function applied to each result. Without a bend in it, extra layers add nothing."),
)
_ALL = {name: activation.label for name, activation in ACTIVATIONS.items()}
_HIDDEN = {name: label for name, label in _ALL.items() if name not in ("softmax", "threshold")}
ActivationName = Annotated[str, setting(*_ACTIVATION, choices=_ALL)]
HiddenActivationName = Annotated[str, setting(*_ACTIVATION, choices=_HIDDEN)]
Initializer = Annotated[
    str,
    setting(
        N_("Initializer"),
        N_(
            "How the weights start. Glorot and He scale random numbers to the layer’s size; He suits ReLU. "
            "Zeros make all units alike. A threshold unit always starts from zeros."
        ),
        choices={
            "glorot_uniform": N_("Glorot"),
            "he_normal": N_("He (Kaiming)"),
            "random_normal": N_("small random"),
            "zeros": N_("zeros"),
        },
        advanced=True,
    ),
]
Padding = Annotated[
    str,
    setting(
        N_("Padding"),
        N_("“same” adds a border so that the picture keeps its size; “valid” adds none."),
        choices={"valid": N_("valid (shrinks)"), "same": N_("same (keeps size)")},
        advanced=True,
    ),
]
_PENALTY = {"high": 1, "step": 0, "zero": N_("off"), "advanced": True}
L1 = Annotated[float, setting(N_("L1 penalty"), N_("Pushes unhelpful weights to exactly 0."), **_PENALTY)]
L2 = Annotated[
    float, setting(N_("L2 penalty"), N_("Keeps weights small, which fights overfitting."), **_PENALTY)
]
UseBias = Annotated[
    bool, setting(N_("Bias"), N_("Adds one learned number to each unit or filter."), advanced=True)
]
