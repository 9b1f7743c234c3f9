"""Keeping the networks used last, because tracing one again takes far longer than a small run."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Kept = TypeVar("Kept")
_MOST_KEPT = 12
_MOST_PARAMETERS_KEPT = 10_000_000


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
