"""Traced functions: calling them with little overhead, and keeping the recent ones for reuse."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

from core.engine.libraries import tf

Tensor = Any
Key = TypeVar("Key", bound=Hashable)
Kept = TypeVar("Kept")
_MOST_KEPT = 24
_MOST_PARAMETERS_KEPT = 10_000_000


def trace(function: Callable[..., Any], signature: Sequence[Any], xla: bool = False) -> Callable[..., Any]:
    """`function` returns a list of tensors. Its traced form takes those of `signature`, flattened.

    The usual call of a `tf.function` checks its arguments for longer than a small network takes to learn
    from them, so this one goes straight to the graph.
    """
    traced = tf.function(function, autograph=False, jit_compile=xla).get_concrete_function(*signature)
    variables = traced.captured_inputs
    return lambda *tensors: traced.inference_fn.call_flat(*tensors, *variables)


def trace_for_cores(function: Callable[..., Any], signature: Sequence[Any], cores: int) -> Callable[..., Any]:
    """Like `trace`, but each operation keeps to one core, and independent ones run side by side.

    Only a session can have threads of its own. It has its own variables too, so `function` must assign
    each one before reading it.
    """
    traced = tf.function(function, autograph=False).get_concrete_function(*signature)
    by_handle = {id(variable.handle): variable for variable in traced.variables}
    variables = [by_handle[id(handle)] for handle in traced.captured_inputs]
    with tf.Graph().as_default() as graph:
        specs = filter(None, tf.nest.flatten(signature))
        given = [tf.compat.v1.placeholder(spec.dtype, spec.shape) for spec in specs]
        handles = [
            tf.raw_ops.VarHandleOp(dtype=variable.dtype, shape=variable.shape, shared_name=str(number))
            for number, variable in enumerate(variables)
        ]
        results = traced.inference_fn.call_flat(*given, *handles)
    threads = tf.compat.v1.ConfigProto(
        intra_op_parallelism_threads=1, inter_op_parallelism_threads=cores, device_count={"GPU": 0}
    )
    run = tf.compat.v1.Session(graph=graph, config=threads).make_callable(results, given)
    return lambda *tensors: [tf.constant(result) for result in run(*(memoryview(each) for each in tensors))]


class Recent(Generic[Key, Kept]):
    """A cache of the things used last. Each holds copies of its weights, so it keeps fewer large ones."""

    def __init__(self, make: Callable[[Key], Kept], parameters: Callable[[Key], int]) -> None:
        self._make, self._parameters = make, parameters
        self._kept: dict[Key, Kept] = {}

    def __call__(self, key: Key) -> Kept:
        if key in self._kept:
            self._kept[key] = self._kept.pop(key)
            return self._kept[key]
        room = _MOST_PARAMETERS_KEPT - self._parameters(key)
        while self._kept and (len(self._kept) >= _MOST_KEPT or sum(map(self._parameters, self._kept)) > room):
            del self._kept[next(iter(self._kept))]
        self._kept[key] = self._make(key)
        return self._kept[key]

    def clear(self) -> None:
        self._kept.clear()
