"""Kinds of layer that LayerLab does not offer, whose weights are unlike those of Dense."""

from typing import Annotated, ClassVar

from core.project.layers.base import BaseLayer
from core.settings import setting


class MultiHeadAttention(BaseLayer, frozen=True, kw_only=True):
    help = "Each position gathers from the others."
    takes_input_twice = True
    keras_defaults: ClassVar = {"use_bias": True, "attention_axes": 1}
    num_heads: Annotated[int, setting("Heads", "", low=1, high=8)] = 2
    key_dim: Annotated[int, setting("Key size", "", low=1, high=64)] = 3
    dropout: Annotated[float, setting("Dropout", "", high=0.9)] = 0.0

    def keras_options(self):
        return super().keras_options() | {"value_dim": self.key_dim}

    def weight_shapes(self, shape):
        head, shapes = (self.num_heads, self.key_dim), {}
        for part in ("query", "key", "value"):
            shapes |= {f"{part}/kernel": (shape[-1], *head), f"{part}/bias": head}
        return shapes | {"attention_output/kernel": (*head, shape[-1]), "attention_output/bias": shape[-1:]}


class PReLU(BaseLayer, frozen=True, kw_only=True):
    help = "A ReLU that learns its slope below 0."
    per_sample = True

    def weight_shapes(self, shape):
        return {"alpha": shape}
