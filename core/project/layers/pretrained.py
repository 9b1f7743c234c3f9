"""A network that has already learned to see, frozen, as the first card of a stack."""

from typing import Annotated

from msgspec import Meta

from core.data.pretrained.weights_file import SHA256
from core.i18n import N_
from core.project.layers.base import BaseLayer, Shape
from core.project.layers.groups import PICTURES

FEATURES = 1280


class Pretrained(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "MobileNetV3 has already learned to see, from 1.3 million photos. It turns each photo into "
        "1,280 features and never changes, so only the layers after it have to learn."
    )
    group = PICTURES
    needs_picture = True
    is_encoder = True
    per_sample = True
    symbol = "features"
    fixed_parameters = 4_189_832
    trainable: bool = False
    # Names its weights, which no project or run holds.
    sha256: Annotated[str, Meta(pattern=rf"^{SHA256}\Z")] = SHA256

    def summary(self) -> str:
        return "MobileNetV3"

    def output_shape(self, shape: Shape) -> Shape:
        return (FEATURES,)
