"""A recurrent layer, one position after another. Keras hides the gates, so they are worked out here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.inside.sequence import Places, entering, places_at
from core.project.layers.recurrent import Recurrent
from core.project.project import Project
from core.runs.checkpoint import Checkpoint

# What a layer works out at one position, in that order. Each has one number for each unit.
Quantities = dict[str, Array]
# Those that go on to the next position. Both start at 0.
CARRIED = ("memory", "state")
# Those that lie between 0 and 1.
GATES = ("reset", "update", "forget", "input", "output")


def _sigmoid(x: Array) -> Array:
    return np.asarray((1 + np.tanh(x / 2)) / 2)


def _simple_rnn(from_input: Array, from_state: Array, before: Quantities) -> Quantities:
    return {"from_input": from_input, "from_state": from_state, "state": np.tanh(from_input + from_state)}


def _gru(from_input: Array, from_state: Array, before: Quantities) -> Quantities:
    input_update, input_reset, input_candidate = np.split(from_input, 3)
    state_update, state_reset, state_candidate = np.split(from_state, 3)
    reset = _sigmoid(input_reset + state_reset)
    candidate = np.tanh(input_candidate + reset * state_candidate)
    update = _sigmoid(input_update + state_update)
    state = update * before["state"] + (1 - update) * candidate
    return {"reset": reset, "candidate": candidate, "update": update, "state": state}


def _lstm(from_input: Array, from_state: Array, before: Quantities) -> Quantities:
    sums = np.split(from_input + from_state, 4)
    write, forget, candidate, show = _sigmoid(sums[0]), _sigmoid(sums[1]), np.tanh(sums[2]), _sigmoid(sums[3])
    memory = forget * before["memory"] + write * candidate
    return {
        "forget": forget,
        "input": write,
        "candidate": candidate,
        "memory": memory,
        "output": show,
        "state": show * np.tanh(memory),
    }


_STEPS: dict[str, Callable[[Array, Array, Quantities], Quantities]] = {
    "SimpleRNN": _simple_rnn,
    "GRU": _gru,
    "LSTM": _lstm,
}


@dataclass(frozen=True, eq=False)
class Unrolled:
    project: Project
    depth: int
    places: Places
    # Positions × channels.
    inputs: Array
    # Each is positions × units.
    quantities: Quantities

    @property
    def kind(self) -> str:
        return self.project.layers[self.depth - 1].kind

    @property
    def units(self) -> int:
        return int(self.quantities["state"].shape[1])

    def before(self, name: str, position: int, unit: int) -> float:
        """What the position before this one handed on."""
        return float(self.quantities[name][position - 1, unit]) if position else 0.0


def unroll(project: Project, checkpoint: Checkpoint, sample: Array, depth: int) -> Unrolled:
    """For the thread that owns Keras."""
    layer, places = project.layers[depth - 1], places_at(project, sample, depth)
    assert isinstance(layer, Recurrent)
    inputs = entering(project, checkpoint, sample, depth)[: len(places.names)]
    kernel, recurrent_kernel, bias = (
        checkpoint.variables[f"{layer.id}/{layer.cell}/{name}"]
        for name in ("kernel", "recurrent_kernel", "bias")
    )
    # Only a GRU has a second row of biases, which goes with the state.
    input_bias, state_bias = bias if bias.ndim == 2 else (bias, 0)
    before: Quantities = {name: np.zeros(layer.units, np.float32) for name in CARRIED}
    steps = []
    for from_input in inputs @ kernel + input_bias:
        before = _STEPS[layer.kind](from_input, before["state"] @ recurrent_kernel + state_bias, before)
        steps.append(before)
    quantities = {name: np.stack([step[name] for step in steps]) for name in steps[0]}
    return Unrolled(project, depth, places, inputs, quantities)
