"""Inputs switched off at random, in training only."""

from typing import Annotated

from core.i18n import N_, number
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import TRAINING_AIDS
from core.settings import setting


class Dropout(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Switches off a random share of its inputs at each training step. "
        "The network cannot lean on any one of them, so it memorises less."
    )
    group = TRAINING_AIDS
    arithmetic = "copy"
    rate: Annotated[
        float, setting(N_("Rate"), N_("The share of inputs switched off."), high=0.95, step=0.05)
    ] = 0.25

    def summary(self) -> str:
        return number(self.rate, "g")

    def is_causal(self, shape: Shape) -> bool:
        return True

    def seeded_options(self, seed: int) -> Options:
        return {"seed": seed}
