"""The way through a block, for everything that runs one: building, the shortcuts and Inside."""

from collections.abc import Callable
from typing import Any

from core.engine.libraries import tf
from core.project.layers import Layer, Shape
from core.project.layers.base import BlockPart
from core.project.layers.block import by_route


def _sum(both: list[Any]) -> Any:
    main, skip = both
    return main + tf.cast(skip, main.dtype)


def through_block(
    block: Layer,
    shape: Shape,
    x: Any,
    through: Callable[[list[BlockPart], Any], Any],
    add: Callable[[list[Any]], Any] = _sum,
) -> Any:
    """`through` sends a tensor through some parts, one after the other."""
    parts = block.parts(shape)
    main, skip, after, second = by_route(parts)
    y = through(main, x)
    if block.has_skip:
        y = add([y, through(skip, x)])
    y = through(after, y)
    return add([through(second, y), y]) if second else y
