"""Rescaling by the statistics of one position of one sample."""

from typing import Annotated, ClassVar

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import TRANSFORMERS
from core.settings import setting


class LayerNormalization(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Rescales the numbers at each position to a steady mean and spread. "
        "Unlike BatchNormalization, it looks at no other position and no other sample."
    )
    group = TRANSFORMERS
    short_name = "LayerNorm"
    symbol = "norm"
    per_sample = True
    keras_defaults: ClassVar[Options] = {"epsilon": 0.001, "center": True, "scale": True}
    epsilon: Annotated[
        float,
        setting(
            N_("Epsilon"),
            N_("Added to the variance, so that nothing is divided by 0."),
            low=1e-12,
            high=1,
            step=0,
            advanced=True,
        ),
    ] = 0.001

    def is_causal(self, shape: Shape) -> bool:
        return True

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"gamma": shape[-1:], "beta": shape[-1:]}
