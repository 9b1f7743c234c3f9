"""A large value that many projects hold, and that a project file stores only once."""

from typing import Generic, TypeVar

Value = TypeVar("Value", covariant=True)


class Shared(Generic[Value]):
    """Two are equal when they hold the very same value, so comparing projects never compares arrays."""

    __slots__ = ("__weakref__", "value")

    def __init__(self, value: Value) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shared) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)
