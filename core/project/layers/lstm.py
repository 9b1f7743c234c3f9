"""Long short-term memory."""

from typing import ClassVar

from core.i18n import N_
from core.project.layers.base import Options
from core.project.layers.recurrent import Recurrent


class LSTM(Recurrent, frozen=True, kw_only=True):
    help = N_(
        "Reads a sequence one position at a time, and keeps a memory beside its state. "
        "Three gates choose what to write into the memory, what to forget and what to show."
    )
    symbol = "lstm"
    cell = "lstm_cell"
    # The input gate, the forget gate, the candidate and the output gate.
    sums = 4
    keras_defaults: ClassVar[Options] = Recurrent.keras_defaults | {
        "recurrent_activation": "sigmoid",
        "unit_forget_bias": True,
    }
