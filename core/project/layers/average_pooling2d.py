"""Pooling that takes the mean."""

from core.i18n import N_
from core.project.layers.pooling import Pooling


class AveragePooling2D(Pooling, frozen=True, kw_only=True):
    help = N_(
        "Shrinks a picture by taking the mean of each small patch. "
        "It is gentler than MaxPooling2D: it blurs where that one picks."
    )
    short_name = "AvgPool"
    arithmetic = "mean"
