"""Settings that several kinds of layer have."""

from typing import Annotated

from core.i18n import N_
from core.project.activations import ACTIVATIONS
from core.settings import setting

ActivationName = Annotated[
    str,
    setting(
        N_("Activation"),
        N_("The function applied to each result. Without a bend in it, extra layers add nothing."),
        choices={name: activation.label for name, activation in ACTIVATIONS.items()},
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
