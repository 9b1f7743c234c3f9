"""The arithmetic behind one pixel of a map: a window on the picture before, under a kernel or pooled."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.i18n import N_
from core.inside.look import Look
from core.inside.neuron import bias_of, own_scaling
from core.project.layers.slide import Slide, Square

TEXTBOOK_EDGE = np.repeat([[10.0, 10, 10, 0, 0, 0]], 6, axis=0)
KERNELS = {
    N_("Vertical edges"): np.array([[1, 0, -1]] * 3, float),
    N_("Horizontal edges"): np.array([[1, 0, -1]] * 3, float).T,
    N_("Sobel"): np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]], float),
    N_("Outline"): np.array([[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]], float),
    N_("Sharpen"): np.array([[0, -1, 0], [-1, 5, -1], [0, -1, 0]], float),
    N_("Blur"): np.array([[0.05, 0.1, 0.05], [0.1, 0.4, 0.1], [0.05, 0.1, 0.05]]),
    N_("No change"): np.array([[0, 0, 0], [0, 1, 0], [0, 0, 0]], float),
}


@dataclass(frozen=True, eq=False)
class KernelWindow:
    square: Square
    # The map of the picture before that is written out. Pooling ignores padding, which is NaN in its patch.
    channel: int
    patch: Array
    # None where the largest value is kept.
    kernel: Array | None
    # What all the other channels add.
    others: float | None = None
    bias: float | None = None

    @property
    def own(self) -> float:
        return float(
            np.fmax.reduce(self.patch, None) if self.kernel is None else np.nansum(self.patch * self.kernel)
        )

    @property
    def total(self) -> float:
        return self.own + (self.others or 0.0) + (self.bias or 0.0)


def convolved(picture: Array, kernel: Array, slide: Slide) -> Array:
    """One grey picture under one kernel."""
    return np.asarray(np.einsum("rcij,ij->rc", slide.patches(picture[..., None])[:, :, 0], kernel))


def window_on(picture: Array, kernel: Array, slide: Slide, row: int, column: int) -> KernelWindow:
    patch = slide.patches(picture[..., None])[row, column, 0]
    return KernelWindow(slide.square(picture.shape, row, column), 0, patch, kernel)


def window_of(
    look: Look, depth: int, unit: int, row: int, column: int, channel: int | None = None
) -> KernelWindow:
    """For pictures whose arithmetic is known. Without `channel`, the one that adds most is written out."""
    before, kernel = look.outputs[depth - 1], look.kernel(depth)
    slide = look.project.layers[depth - 1].slide
    square = slide.square(before.shape, row, column)
    if kernel is not None:
        patches = slide.patches(before)[row, column].astype(float)
        # A Dense layer on a picture is a 1×1 convolution.
        kernels = kernel[..., unit].reshape(slide.size, slide.size, -1).transpose(2, 0, 1)
        added = (patches * kernels).sum(axis=(1, 2))
        shown = int(np.abs(added).argmax()) if channel is None else channel
        others = float(np.delete(added, shown).sum()) if len(added) > 1 else None
        return KernelWindow(square, shown, patches[shown], kernels[shown], others, bias_of(look, depth, unit))
    patch = slide.patches(before[..., [unit]], np.nan)[row, column, 0].astype(float)
    if look.arithmetic(depth) == "largest":
        return KernelWindow(square, unit, patch, None)
    if look.arithmetic(depth) == "mean":
        return KernelWindow(square, unit, patch, np.isfinite(patch) / max(1, np.isfinite(patch).sum()))
    factor, shift = own_scaling(look, depth, unit)
    return KernelWindow(square, unit, patch, np.array([[factor]]), bias=shift)


def receptive_field(look: Look, depth: int, row: int, column: int) -> Square | None:
    """The part of the input that can change one pixel of a map, if each layer on the way tells."""
    if not all(look.arithmetic(each) for each in range(1, depth + 1)):
        return None
    size = 1
    for each in range(depth, 0, -1):
        slide = look.project.layers[each - 1].slide
        row, column, _size = slide.square(look.outputs[each - 1].shape, row, column)
        size = (size - 1) * slide.stride + slide.size
    return row, column, size
