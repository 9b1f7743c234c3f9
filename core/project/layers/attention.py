"""Self-attention, as a Transformer block holds it."""

from core.i18n import N_
from core.project.layers.base import BaseLayer, Options, Shape


class MultiHeadAttention(BaseLayer, frozen=True, kw_only=True):
    help = N_("Each position compares its query with the others’ keys, and gathers their values.")
    short_name = "Attention"
    needs_sequence = True
    takes_input_twice = True
    per_sample = True
    num_heads: int = 1
    key_dim: int = 1
    causal: bool = False

    def summary(self) -> str:
        return f"{self.num_heads} × {self.key_dim}"

    def is_causal(self, shape: Shape) -> bool:
        return self.causal

    def scratch_values(self, shape: Shape) -> int:
        """Every head scores each position against each other one."""
        return self.num_heads * shape[0] ** 2 + 3 * shape[0] * shape[-1]

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        heads, width = (self.num_heads, self.key_dim), shape[-1]
        shapes: dict[str, Shape] = {}
        for role in ("query", "key", "value"):
            shapes |= {f"{role}/kernel": (width, *heads), f"{role}/bias": heads}
        return shapes | {"attention_output/kernel": (*heads, width), "attention_output/bias": (width,)}

    def keras_options(self) -> Options:
        return {"num_heads": self.num_heads, "key_dim": self.key_dim}

    def call_options(self) -> Options:
        return {"use_causal_mask": True} if self.causal else {}
