"""The parts of the window that a lesson may name. Controls go by their widgets' object names."""

from typing import get_args

from core.data.sources import Source
from core.i18n import N_
from core.project.data import Data
from core.project.layers import KINDS
from core.project.training import Augmentation, Training
from core.settings import settings_of

TABS = ("data", "train", "try", "results", "runs", "inside", "code")
# The parts of the Inside tab. Each one's button is called inside-NAME.
INSIDE_PARTS = (
    *("perceptron", "network", "pretrained", "tokens", "embeddings", "recurrence", "attention"),
    *("matrices", "representation", "step", "surface", "gradients", "convolution"),
)
_SETTINGS = {
    name
    for kind in (Data, *get_args(Source), Training, Augmentation, *KINDS.values())
    for name in settings_of(kind)
}
# What can be hidden or locked.
CONTROLS = (
    *("data-step", "dataset", "own-data", "suggest", "inputs"),
    *("network-step", "add-layer", "keep-weights"),
    *(f"add-{kind}" for kind in KINDS),
    *(f"layer-{tool}" for tool in ("advanced", "lock", "up", "down", "duplicate", "delete")),
    *("training-step", "advanced", "train", "continue", "step", "reset", "speed"),
    *("score-test", "cross-validate", "digit-reader", "open-reader"),
    *(f"page-{tab}" for tab in TABS),
    *(f"setting-{name}" for name in sorted(_SETTINGS)),
)
# The tick boxes and choices that are no part of a project, each with its label and its usual state.
SWITCHES: dict[str, tuple[str, bool | None]] = {
    "step-crop": (N_("Crop"), True),
    "step-scale": (N_("Scale"), True),
    "step-centre": (N_("Centre"), True),
    "score-test": (N_("Test"), False),
    # It follows the size of the window until somebody says otherwise.
    "show-neurons": (N_("Neurons"), None),
}
# The buttons that a lesson can press, and ask to have pressed.
BUTTONS = (
    *("step-forward", "step-loss", "step-backward", "step-update", "step-next"),
    *("surface-race", "add-character", "write-again"),
)
