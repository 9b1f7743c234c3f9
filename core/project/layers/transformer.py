"""The block that GPT repeats: attention, then a feed-forward network, each with a norm and a skip."""

from typing import Annotated

from core.i18n import N_, _, ngettext
from core.project.layers.attention import MultiHeadAttention
from core.project.layers.base import BaseLayer, Route, Shape
from core.project.layers.block import Block
from core.project.layers.dense import Dense
from core.project.layers.dropout import Dropout
from core.project.layers.fields import HiddenActivationName
from core.project.layers.groups import TRANSFORMERS
from core.project.layers.layer_normalization import LayerNormalization
from core.settings import setting


class Transformer(Block, frozen=True, kw_only=True):
    help = N_(
        "Attention lets each position gather from the others, and two Dense layers then work on what it got. "
        "GPT is a stack of these blocks."
    )
    group = TRANSFORMERS
    needs_sequence = True
    has_skip = True
    num_heads: Annotated[
        int,
        setting(
            N_("Heads"),
            N_("How many things a position can attend to at once. The heads share the width equally."),
            low=1,
            high=64,
        ),
    ] = 4
    causal: Annotated[
        bool, setting(N_("Causal"), N_("Lets each position attend only to itself and to those before it."))
    ] = True
    expansion: Annotated[
        int,
        setting(
            N_("Expansion"),
            N_("How many times wider than the input the first Dense layer is."),
            low=1,
            high=8,
            advanced=True,
        ),
    ] = 4
    hidden_activation: HiddenActivationName = "relu"
    dropout: Annotated[
        float,
        setting(
            N_("Dropout"),
            N_("The share of each half’s results that is switched off in training."),
            high=0.95,
            step=0.05,
            zero=N_("off"),
            advanced=True,
        ),
    ] = 0.0

    def summary(self) -> str:
        heads = ngettext("{count} head", "{count} heads", self.num_heads).format(count=self.num_heads)
        return heads if self.causal else f"{heads} · {_('not causal')}"

    def routes(self, shape: Shape) -> dict[Route, list[BaseLayer]]:
        width = shape[-1]
        attention = MultiHeadAttention(
            num_heads=self.num_heads, key_dim=max(1, width // self.num_heads), causal=self.causal
        )
        feed_forward = [
            Dense(units=self.expansion * width, activation=self.hidden_activation),
            Dense(units=width, activation="linear"),
        ]
        dropout = [Dropout(rate=self.dropout)] if self.dropout else []
        return {
            "main": [LayerNormalization(), attention, *dropout],
            "second": [LayerNormalization(), *feed_forward, *dropout],
        }
