"""Knowing data again that another project file holds too, so that all that was worked out from it serves."""

from weakref import WeakSet

import msgspec
import numpy as np

from core.data.shared import Shared

_in_use: WeakSet[Shared[object]] = WeakSet()


def shared_with_earlier(value: object) -> Shared[object]:
    """An earlier result, if that is still in memory and holds the same. For one thread only."""
    description, arrays = _contents(value)
    for earlier in _in_use:
        earlier_description, earlier_arrays = _contents(earlier.value)
        if earlier_description == description and all(map(_has_same_bits, arrays, earlier_arrays)):
            return earlier
    _in_use.add(shared := Shared(value))
    return shared


def _contents(value: object) -> tuple[bytes, list[np.ndarray]]:
    arrays = []

    def outline(part: Shared[object] | np.ndarray) -> object:
        if isinstance(part, Shared):
            return part.value
        arrays.append(part)
        return part.shape, part.dtype.str

    return msgspec.json.encode(value, enc_hook=outline), arrays


def _has_same_bits(first: np.ndarray, second: np.ndarray) -> bool:
    """A gap is NaN, which as a number does not equal itself."""
    return np.array_equal(first.view(f"u{first.itemsize}"), second.view(f"u{second.itemsize}"))
