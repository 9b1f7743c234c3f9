"""Rescaling by the statistics of the batch."""

from typing import Annotated, ClassVar

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import TRAINING_AIDS
from core.settings import setting


class BatchNormalization(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Rescales each channel to a steady mean and spread, measured on the batch. "
        "Deep networks then train faster and bear higher learning rates."
    )
    group = TRAINING_AIDS
    short_name = "BatchNorm"
    symbol = "norm"
    arithmetic = "normalized"
    keras_defaults: ClassVar[Options] = {"epsilon": 0.001, "center": True, "scale": True}
    momentum: Annotated[
        float,
        setting(
            N_("Momentum"),
            N_("How slowly the remembered mean and spread follow the batches."),
            high=0.999,
            step=0.01,
            advanced=True,
        ),
    ] = 0.9  # Keras's 0.99 needs hundreds of steps to settle, which is more than many runs here take.
    epsilon: Annotated[
        float,
        setting(
            N_("Epsilon"),
            N_("Added to the variance, so that nothing is divided by 0."),
            low=1e-9,
            high=1,
            step=0,
            advanced=True,
        ),
    ] = 0.001

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"gamma": shape[-1:], "beta": shape[-1:]}

    def statistic_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"moving_mean": shape[-1:], "moving_variance": shape[-1:]}
