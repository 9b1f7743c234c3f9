"""Mistakes with the layers that make a picture out of a row, or enlarge one."""

import math
from collections.abc import Callable

from core.i18n import _, number
from core.project.layers import Conv2DTranspose, Dense, Reshape, UpSampling2D, shape_text
from core.project.layers.reshape import LARGEST_SIDE
from core.project.mistake import Mistake
from core.project.project import Project
from core.project.stages import Stage, output_shape

# A picture may grow to this many times the side of the data's own.
_MOST_GROWTH = 4


def first_decoder_mistake(
    project: Project, working: list[Stage], fits_in_memory: Callable[[Project], bool]
) -> Mistake | None:
    """`working` are the layers before the first that cannot take its input."""
    for index, layer in enumerate(project.layers[: len(working) + 1]):
        works = index < len(working)
        if isinstance(layer, Reshape) and len(project.source.shape) != 3:
            headline, cause = _("Reshape has no use here."), _("It makes pictures, and this data has none.")
            fixed = project.remove(index)
            return Mistake("needless-reshape", index, headline, cause, _("Remove this layer"), fixed)
        if isinstance(layer, Reshape) and not works:
            return _left_over(project, index, layer, fits_in_memory)
        enlarges = isinstance(layer, UpSampling2D | Conv2DTranspose)
        if enlarges and works and working[index].output[0] > _MOST_GROWTH * project.source.shape[0]:
            cause = _("Here it is {found}, and the data’s pictures are {wanted}.").format(
                found=shape_text(working[index].output[:2]), wanted=shape_text(project.source.shape[:2])
            )
            headline, fixed = _("The picture has grown too large."), project.remove(index)
            return Mistake("outgrown", index, headline, cause, _("Remove this layer"), fixed)
        if enlarges and not works and len(project.source.shape) == 3:
            return _no_reshape(project, index)
    return None


def _left_over(
    project: Project, index: int, layer: Reshape, fits_in_memory: Callable[[Project], bool]
) -> Mistake:
    shape, pixels = output_shape(project), layer.height * layer.width
    count, headline = math.prod(shape), _("The numbers do not fill the picture.")
    cause = _("{count} numbers arrive, and {shape} takes {pixels} or a multiple of that.").format(
        count=number(count), shape=shape_text((layer.height, layer.width)), pixels=number(pixels)
    )
    if len(shape) == 1 and isinstance(project.layers[index - 1], Dense):
        units = max(1, count // pixels) * pixels
        fixed = project.with_layer(index - 1, units=units)
        if fits_in_memory(fixed):
            label = _("Give Dense {units} units").format(units=number(units))
            return Mistake("left-over", index, headline, cause, label, fixed)
    side = _largest_square(count, min(layer.height, layer.width))
    label = _("Reshape to {shape}").format(shape=shape_text((side, side, count // side**2)))
    return Mistake(
        "left-over", index, headline, cause, label, project.with_layer(index, height=side, width=side)
    )


def _largest_square(count: int, most: int) -> int:
    """The side of the largest square pictures that `count` numbers fill with none left over."""
    return max(side for side in range(1, most + 1) if count % side**2 == 0)


def _no_reshape(project: Project, index: int) -> Mistake:
    """The fix leaves room for doubling the picture twice, as most decoders do."""
    headline = _("{kind} needs a picture.").format(kind=project.layers[index].kind)
    cause = _("It gets a row of numbers, which Reshape can fold into a small picture.")
    height, width = (min(max(1, side // 4), LARGEST_SIDE) for side in project.source.shape[:2])
    fixed = project.insert(index, Reshape(height=height, width=width))
    return Mistake("no-reshape", index, headline, cause, _("Add Reshape"), fixed)
