"""The plainest recurrent layer."""

from core.i18n import N_
from core.project.layers.recurrent import Recurrent


class SimpleRNN(Recurrent, frozen=True, kw_only=True):
    help = N_(
        "Reads a sequence one position at a time, and mixes each input with its state so far. "
        "It soon forgets what came long before."
    )
    short_name = "RNN"
    symbol = "rnn"
    cell = "simple_rnn_cell"
    sums = 1
