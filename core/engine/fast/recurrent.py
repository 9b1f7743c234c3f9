"""Recurrent layers with all that need not wait for the state taken out of the loop over positions.

Before the loop, one product weighs the inputs of every position. After the loop back, one product gives the
recurrent kernel's gradient. Only the state's own product and the gates are left inside.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from core.engine.fast.fusion import apart
from core.engine.fast.products import product, rows
from core.engine.libraries import tf
from core.engine.program import Tensor

Tensors = list[Tensor]
# How a cell hands its gates on. Going forward that is `apart`, which has no gradient.
Hold = Callable[[Tensors], Tensors]


class _CellRule(NamedTuple):
    # From each gate's weighted sums, of the input and of the state, and the states, to the next states.
    step: Callable[[Tensors, Tensors, Tensors, Hold], Tensors]
    states: int
    # Whether it only ever adds the two sums of a gate, which then have the same gradient.
    adds_sums: bool


def _simple(from_input: Tensors, from_state: Tensors, states: Tensors, hold: Hold) -> Tensors:
    return [tf.tanh(from_input[0] + from_state[0])]


def _gru(from_input: Tensors, from_state: Tensors, states: Tensors, hold: Hold) -> Tensors:
    update, reset = hold([tf.sigmoid(from_input[gate] + from_state[gate]) for gate in (0, 1)])
    (candidate,) = hold([tf.tanh(from_input[2] + reset * from_state[2])])
    return [candidate + update * (states[0] - candidate)]


def _lstm(from_input: Tensors, from_state: Tensors, states: Tensors, hold: Hold) -> Tensors:
    sums = list(map(tf.add, from_input, from_state))
    write, forget, show = hold([tf.sigmoid(sums[gate]) for gate in (0, 1, 3)])
    (candidate,) = hold([tf.tanh(sums[2])])
    (memory,) = hold([forget * states[1] + write * candidate])
    return [show * tf.tanh(memory), memory]


CELLS = {
    "SimpleRNN": _CellRule(_simple, 1, True),
    "GRU": _CellRule(_gru, 1, False),
    "LSTM": _CellRule(_lstm, 2, True),
}


def recur(layer: Any, x: Tensor) -> Tensor:
    kernel, recurrent_kernel, bias = (tf.convert_to_tensor(each.value) for each in layer.cell.weights)
    # Only a GRU has a second row of biases, for the state.
    input_bias, state_bias = tf.unstack(bias) if bias.shape.rank == 2 else (bias, None)
    from_inputs = product(tf.transpose(x, [1, 0, 2]), kernel) + input_bias
    cell = CELLS[type(layer).__name__]
    along_positions = tf.custom_gradient(lambda *given: _along_positions(cell, *given))
    outputs = along_positions(from_inputs, recurrent_kernel, *([] if state_bias is None else [state_bias]))
    return tf.transpose(outputs, [1, 0, 2]) if layer.return_sequences else outputs[-1]


def _along_positions(
    cell: _CellRule, from_inputs: Tensor, kernel: Tensor, *bias: Tensor
) -> tuple[Tensor, Any]:
    """The outputs as positions × samples × units, and backpropagation through time as their gradient."""
    length, (units, width) = from_inputs.shape[0], kernel.shape
    gates = partial(tf.split, num_or_size_splits=width // units, axis=1)
    zeros = [tf.zeros_like(from_inputs[0, :, :units])] * cell.states

    def step(position: Tensor, states: Tensors) -> tuple[Tensors, Tensors]:
        from_state = sum(bias, start=tf.matmul(states[0], kernel))
        following = apart(
            cell.step(gates(tf.gather(from_inputs, position)), gates(from_state), states, apart)
        )
        return following, [from_state, *following]

    from_states, *after = _scan(step, length, zeros, [from_inputs[0], *zeros])

    def backward(of_outputs: Tensor) -> Tensors:
        before = [tf.concat([zeros[0][None], each[:-1]], 0) for each in after]
        (transposed,) = apart([tf.transpose(kernel)])

        def step_back(position: Tensor, carried: Tensors) -> tuple[Tensors, Tensors]:
            here = [tf.gather(each, position) for each in (of_outputs, from_inputs, from_states, *before)]
            given = (gates(here[1]), gates(here[2]), here[3:])
            arriving = [carried[0] + here[0], *carried[1:]]
            following = cell.step(*given, list)
            found = tf.gradients(following, tf.nest.flatten(given), arriving, unconnected_gradients="zero")
            of_input, of_state, (direct, *others) = tf.nest.pack_sequence_as(given, apart(found))
            different = [of_state] if cell.adds_sums else [of_input, of_state]
            of_sums = apart([tf.concat(each, 1) for each in different])
            return [direct + tf.matmul(of_sums[-1], transposed), *others], of_sums

        like = [from_inputs[0]] * (1 if cell.adds_sums else 2)
        of_sums = _scan(step_back, length, zeros, like, backwards=True)
        of_kernel = tf.matmul(rows(before[0]), rows(of_sums[-1]), transpose_a=True)
        return [of_sums[0], of_kernel, *(tf.reduce_sum(rows(of_sums[-1]), 0) for _bias in bias)]

    return after[0], backward


def _scan(
    step: Callable[[Tensor, Tensors], tuple[Tensors, Tensors]],
    length: int,
    start: Tensors,
    like: Tensors,
    backwards: bool = False,
) -> Tensors:
    """`step` gives what to carry on, and what to keep. The kept tensors are `like` these, and get stacked."""

    def body(done: Tensor, carried: Tensors, kept: list[Any]) -> tuple[Any, ...]:
        position = length - 1 - done if backwards else done
        carried, new = step(position, carried)
        return done + 1, carried, [each.write(position, value) for each, value in zip(kept, new, strict=True)]

    empty = [tf.TensorArray(each.dtype, length, element_shape=each.shape) for each in like]
    _done, _carried, kept = tf.while_loop(
        lambda done, *_rest: done < length, body, (0, start, empty), parallel_iterations=1
    )
    return [each.stack() for each in kept]
