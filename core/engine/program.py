"""A traced function in a TensorFlow session of its own. NumPy arrays go in and come out.

The session owns the function's machine code, kernels and threads, and frees them when it is dropped.
Called eagerly, a function would leave them with the process for good. Nothing but a session reaches a GPU.
"""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from core.arrays import Array
from core.engine.libraries import tf

Tensor = Any


@dataclass(frozen=True)
class Placement:
    # "CPU", or a name such as "GPU:0".
    device: str = "CPU"
    xla: bool = False
    # How many operations may run side by side, and how many threads share one. 0 is one for each core.
    side_by_side: int = 1
    threads_each: int = 0


class Program:
    def __init__(
        self,
        function: Callable[..., list[Tensor]],
        signature: Sequence[Any],
        placement: Placement,
        variables: Sequence[Any] = (),
    ) -> None:
        """`function` may change the Keras `variables`. Any other variable that it uses starts as zeros."""
        traced = tf.function(function, autograph=False, jit_compile=placement.xla)
        concrete = traced.get_concrete_function(*signature)
        state = [variable.value for variable in variables]
        with tf.Graph().as_default() as graph, tf.device(f"/{placement.device}"):
            given, results = _call_in_graph(concrete, signature, state)
        session = tf.compat.v1.Session(graph=graph, config=_config(placement))
        weakref.finalize(self, session.close)
        # A session passes over a card that is too old, and would then run on the CPU without a word.
        if not any(f"/device:{placement.device}" in device.name for device in session.list_devices()):
            raise tf.errors.NotFoundError(None, None, f"TensorFlow cannot use {placement.device}")
        self._run: Callable[..., list[Array]] = _callable(session, given, results)

    def __call__(self, *arrays: Array) -> list[Array]:
        """Takes the signature's arrays and then the variables'. Gives the results and then the variables'."""
        return self._run(*arrays)


def _call_in_graph(concrete: Any, signature: Sequence[Any], state: list[Any]) -> tuple[list[Tensor], ...]:
    """The placeholders and the results. A session cannot see eager variables, so it gets its own."""
    placeholder = tf.compat.v1.placeholder
    arguments = tf.nest.map_structure(lambda spec: spec and placeholder(spec.dtype, spec.shape), signature)
    values = {id(variable.handle): placeholder(variable.dtype, variable.shape) for variable in state}
    handles: dict[int, Tensor] = {}
    assigned = []
    for variable in (*state, *concrete.variables):
        if (key := id(variable.handle)) not in handles:
            name = str(len(handles))
            handles[key] = tf.raw_ops.VarHandleOp(
                dtype=variable.dtype, shape=variable.shape, shared_name=name
            )
            value = values[key] if key in values else tf.zeros(variable.shape, variable.dtype)
            assigned.append(tf.raw_ops.AssignVariableOp(resource=handles[key], value=value))
    captured = concrete.captured_inputs
    concrete.set_external_captures(
        [handles[id(each)] if id(each) in handles else tf.constant(each.numpy()) for each in captured]
    )
    with tf.control_dependencies(assigned):
        results = concrete(*arguments)
    with tf.control_dependencies(results):
        after = [tf.raw_ops.ReadVariableOp(resource=handles[id(v.handle)], dtype=v.dtype) for v in state]
    given = [tensor for tensor in tf.nest.flatten(arguments) if tensor is not None]
    return [*given, *values.values()], [*results, *after]


def _config(placement: Placement) -> Any:
    kind, _colon, number = placement.device.partition(":")
    config = tf.compat.v1.ConfigProto(
        device_count={"GPU": 0} | {kind: int(number or 0) + 1},
        # XLA's code is one operation, which the caller's thread runs soonest.
        inter_op_parallelism_threads=-1 if placement.xla else placement.side_by_side,
        intra_op_parallelism_threads=placement.threads_each,
        use_per_session_threads=not placement.xla,
        allow_soft_placement=True,
    )
    config.gpu_options.allow_growth = True
    rewriting = config.graph_options.rewrite_options
    rewriting.disable_meta_optimizer = placement.xla
    # A second pass over the graph delays the first step, and makes none faster.
    rewriting.meta_optimizer_iterations = rewriting.ONE
    return config


def _callable(session: Any, given: list[Tensor], results: list[Tensor]) -> Any:
    """The public way checks its arguments for longer than a small network takes to learn from them."""
    try:
        from tensorflow.core.protobuf.config_pb2 import CallableOptions

        names = CallableOptions(feed=[each.name for each in given], fetch=[each.name for each in results])
        return session._make_callable_from_options(names)
    except (ImportError, AttributeError):
        return session.make_callable(results, given)
