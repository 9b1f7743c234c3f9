"""Made-up texts and series with a class each, and small networks that hold every kind for them."""

import numpy as np

from core.data.identity import Identity
from core.data.sources.source import BaseSource, Description, Meaning, Samples
from core.data.splits import Splits
from core.project.data import Data
from core.project.layers import (
    GRU,
    LSTM,
    Conv1D,
    Dense,
    Dropout,
    Embedding,
    Flatten,
    GlobalAveragePooling1D,
    GlobalMaxPooling1D,
    LayerNormalization,
    MaxPooling1D,
    Positions,
    SimpleRNN,
    Transformer,
)
from core.project.project import Project
from tests.core.engine.projects import THREE, stacked


class MadeUp(BaseSource, frozen=True, kw_only=True):
    name: str = "iris"
    # With none, it is a series of two channels.
    tokens: int = 0
    length: int = 7
    kind = "greys"
    description = Description("Made up", "", "", {"scaling": "none"})

    @property
    def meaning(self):
        shape = (self.length,) if self.tokens else (self.length, 2)
        return Meaning(shape=shape, classes=tuple("abc"), vocabulary=tuple(map(str, range(self.tokens))))

    def training_size(self, settings, drawings):
        return 40

    def load(self, settings, drawings, shuffler):
        size, rows = (60, *self.shape), np.arange(60)
        inputs = shuffler.integers(0, self.tokens, size) if self.tokens else shuffler.standard_normal(size)
        identity = Identity(fingerprints=rows[:, None].astype(np.uint64) + 1, groups=rows)
        return Samples(inputs.astype(np.float32), rows % 3, identity, Splits(*np.split(rows, [40, 50])), "")


def on_made_up(*layers, tokens=0, **training):
    return stacked(Project(data=Data.of(MadeUp(tokens=tokens))), *layers, **training)


def on_names(*layers):
    """A next-character network: the layers, and then its output layer."""
    project = Project().with_source("brazil-towns").with_data(limit=40, context=8)
    return stacked(project, *layers, project.task.output_layer())


# Adam blows rounding noise up where the true gradient is 0, as for the bias of attention's keys.
# And Keras's own Adam squares each use of a token's vector apart, where it should square their sum.
_SGD = {"optimizer": "SGD", "learning_rate": 0.2}
SEQUENCES = {
    "recurrent": on_made_up(
        Embedding(output_dim=4),
        GRU(units=5, return_sequences=True),
        SimpleRNN(units=3, return_sequences=True),
        LSTM(units=4),
        THREE,
        tokens=300,
        **_SGD,
    ),
    "convolutions": on_made_up(
        Conv1D(filters=4, l2=0.01),
        MaxPooling1D(padding="same"),
        Conv1D(filters=3, kernel_size=2, padding="same", strides=2, activation="tanh", use_bias=False),
        Dropout(),
        Conv1D(filters=5, kernel_size=1, padding="valid"),
        GlobalMaxPooling1D(),
        THREE,
        **_SGD,
    ),
    "attention": on_made_up(
        Embedding(output_dim=6),
        Positions(),
        Transformer(num_heads=2, dropout=0.2),
        Transformer(num_heads=3, causal=False, expansion=1, hidden_activation="gelu"),
        LayerNormalization(),
        GlobalAveragePooling1D(),
        THREE,
        tokens=9,
        **_SGD,
    ),
    "locked": on_made_up(
        LSTM(units=4, return_sequences=True),
        GRU(units=4, return_sequences=True, trainable=False),
        Transformer(num_heads=1, trainable=False),
        Dense(units=2, activation="tanh"),
        Flatten(),
        THREE,
        **_SGD,
    ),
}
