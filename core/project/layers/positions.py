"""A learned vector for each position, added to what is there.

Keras has no such layer, and a model must load without our code. So two of its plain layers make the table:
one turns every input into 1, and the other multiplies each of those ones by a weight of its own.
"""

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Route, Shape
from core.project.layers.block import Block
from core.project.layers.groups import TRANSFORMERS


class Rescaling(BaseLayer, frozen=True, kw_only=True):
    """Ones, in the shape of the input."""

    help = N_("Turns every number into 1.")
    short_name = "1"
    per_sample = True

    def is_causal(self, shape: Shape) -> bool:
        return True

    def keras_options(self) -> Options:
        return {"scale": 0.0, "offset": 1.0}


class EinsumDense(BaseLayer, frozen=True, kw_only=True):
    """One weight for each position (t) and channel (c)."""

    help = N_("Holds a learned vector for each position.")
    short_name = "Table"
    per_sample = True
    table: Shape = ()

    def is_causal(self, shape: Shape) -> bool:
        return True

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"kernel": shape}

    def keras_options(self) -> Options:
        # It starts as an Embedding does, so that neither drowns the other.
        return {"equation": "btc,tc->btc", "output_shape": self.table, "kernel_initializer": "random_uniform"}


class Positions(Block, frozen=True, kw_only=True):
    help = N_(
        "Adds a learned vector to each position: one for the first, one for the second, and so on. "
        "Attention needs it to tell in which order things came."
    )
    group = TRANSFORMERS
    needs_sequence = True
    has_skip = True

    def routes(self, shape: Shape) -> dict[Route, list[BaseLayer]]:
        return {"main": [Rescaling(), EinsumDense(table=shape)]}
