"""Leaky ReLU with a slope of one's own choosing."""

from typing import Annotated

from core.i18n import N_, number
from core.project.layers.base import BaseLayer, Shape
from core.settings import setting


class LeakyReLU(BaseLayer, frozen=True, kw_only=True):
    help = N_("Keeps positive numbers, and lets the share that you choose of each negative number through.")
    symbol = "leaky"
    per_sample = True
    negative_slope: Annotated[
        float, setting(N_("Slope"), N_("What negative numbers are multiplied by."), high=1, step=0.05)
    ] = 0.3

    def summary(self) -> str:
        return number(self.negative_slope, "g")

    def is_causal(self, shape: Shape) -> bool:
        return True
