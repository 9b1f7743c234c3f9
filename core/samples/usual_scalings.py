"""The ways in which people usually scale their data before Keras sees it. A model's file records none."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from core.data import preparation
from core.data.hand_made import derive
from core.data.preparation import Preparation
from core.i18n import N_
from core.samples.dataset import Dataset

# (offset, spread) of each colour, in grey levels.
_IMAGENET = (255 * np.array([0.485, 0.456, 0.406]), 255 * np.array([0.229, 0.224, 0.225]))
_COLUMNS = {
    "standard": N_("standardised columns"),
    "min-max": N_("columns from 0 to 1"),
    "none": N_("unscaled columns"),
}


@dataclass(frozen=True)
class UsualScaling:
    # As the command line's --scaling has it.
    name: str
    # In English; `_` translates it.
    label: str
    # The `Data.scaling` that comes nearest, or nothing to keep the project's.
    setting: str
    preparation: Preparation


def usual_scalings(dataset: Dataset, own: Preparation, scales_itself: bool) -> list[UsualScaling]:
    """The commonest first. `own` is the model's preparation, of which only the scaling of inputs changes."""
    is_picture = dataset.inputs.ndim == 4

    def scaling(name: str, label: str, setting: str, offset: object, factor: object) -> UsualScaling:
        offsets, factors = (
            tuple(np.full(len(own.offset), each, float).tolist()) for each in (offset, factor)
        )
        return UsualScaling(name, label, setting, replace(own, offset=offsets, factor=factors))

    def measured(name: str, label: str) -> UsualScaling:
        inputs = derive(dataset.inputs, own.derived)
        fitted = preparation.fit(inputs, dataset.train, name, fills_missing=not is_picture)
        return scaling(name, label, name, fitted.offset, fitted.factor)

    if dataset.task.source.vocabulary:
        return [UsualScaling("none", N_("unscaled tokens"), "none", own)]
    if scales_itself:
        inside = UsualScaling("none", N_("the scaling that is inside it"), "", own)
        label = N_("pixels ÷ 255, and then the scaling that is inside it")
        twice = scaling("min-max", label, "", np.multiply(own.offset, 255), np.divide(own.factor, 255))
        return [inside, twice] if is_picture else [inside]
    if not is_picture:
        return [measured(name, label) for name, label in _COLUMNS.items()]
    found = [
        scaling("min-max", N_("pixels from 0 to 1"), "min-max", 0, 1 / 255),
        scaling("none", N_("pixels from 0 to 255"), "none", 0, 1),
        scaling("centred", N_("pixels from −1 to 1"), "standard", 127.5, 1 / 127.5),
        scaling("half-centred", N_("pixels from −0.5 to 0.5"), "standard", 127.5, 1 / 255),
        measured("standard", N_("standardised pixels")),
    ]
    if len(own.offset) == 3:
        offset, spread = _IMAGENET
        found.append(
            scaling("imagenet", N_("pixels standardised as for ImageNet"), "standard", offset, 1 / spread)
        )
    return found
