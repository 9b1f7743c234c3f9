"""From token numbers to vectors."""

from typing import Annotated, ClassVar, Self

from msgspec.structs import replace

from core.i18n import N_, number
from core.project.layers.base import BaseLayer, Options, Shape
from core.project.layers.groups import SEQUENCES
from core.settings import setting


class Embedding(BaseLayer, frozen=True, kw_only=True):
    help = N_(
        "Looks up a learned vector for each token of a text. "
        "It comes first, and tokens that are used alike end up with vectors that are alike."
    )
    group = SEQUENCES
    symbol = "embed"
    needs_tokens = True
    per_sample = True
    keras_defaults: ClassVar[Options] = {"mask_zero": False}
    output_dim: Annotated[
        int, setting(N_("Vector size"), N_("How many numbers stand for each token."), low=1, high=2048)
    ] = 32
    # The size of the vocabulary. It is no setting: `stages` takes it from the data.
    input_dim: int = 0

    def summary(self) -> str:
        return number(self.output_dim)

    def for_vocabulary(self, size: int) -> Self:
        return replace(self, input_dim=size)

    def is_causal(self, shape: Shape) -> bool:
        return True

    def output_shape(self, shape: Shape) -> Shape:
        return (*shape, self.output_dim)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"embeddings": (self.input_dim, self.output_dim)}

    def keras_options(self) -> Options:
        return {"input_dim": self.input_dim} | super().keras_options()
