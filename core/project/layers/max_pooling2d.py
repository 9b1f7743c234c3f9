"""Pooling that keeps the largest value."""

from core.i18n import N_
from core.project.layers.pooling import Pooling


class MaxPooling2D(Pooling, frozen=True, kw_only=True):
    help = N_(
        "Shrinks a picture by keeping the largest value of each small patch. "
        "The network gets faster, and cares less about exactly where a pattern is."
    )
    short_name = "MaxPool"
    arithmetic = "largest"
