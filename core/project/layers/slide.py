"""How a window moves over a picture, by Keras's rules."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Array

# (top, left, size) in pixels. It may reach past the picture, into the padding.
Square = tuple[int, int, int]


@dataclass(frozen=True)
class Slide:
    size: int = 1
    stride: int = 1
    padding: str = "valid"

    def places(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        """How many the window takes down and across a picture."""
        lost = self.size - 1 if self.padding == "valid" else 0
        return tuple(math.ceil((side - lost) / self.stride) for side in shape[:2])

    def border(self, side: int) -> tuple[int, int]:
        """The padding before and after. An odd pixel goes after."""
        needed = (math.ceil(side / self.stride) - 1) * self.stride + self.size - side
        total = max(0, needed) if self.padding == "same" else 0
        return total // 2, total - total // 2

    def square(self, shape: tuple[int, ...], row: int, column: int) -> Square:
        top, left = (
            row * self.stride - self.border(shape[0])[0],
            column * self.stride - self.border(shape[1])[0],
        )
        return top, left, self.size

    def patches(self, picture: Array, outside: float = 0.0) -> Array:
        """Every window: rows × columns × channels × size × size."""
        borders = (*map(self.border, picture.shape[:2]), (0, 0))
        padded = np.pad(picture, borders, constant_values=outside)
        return sliding_window_view(padded, (self.size, self.size), (0, 1))[:: self.stride, :: self.stride]
