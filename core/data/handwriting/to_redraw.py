"""From a user's picture to the input of a network that draws digits again."""

from typing import TYPE_CHECKING

from core.arrays import Array
from core.data.handwriting.digits import from_picture
from core.data.images.pixels import fit_picture, light_on_black

if TYPE_CHECKING:
    from PIL.Image import Image


def digit_to_redraw(image: "Image") -> Array | None:
    """A picture of 28×28 is taken as it is, noise and all. In any other, the digit is found and centred."""
    if image.size == (28, 28):
        return light_on_black(fit_picture(image, (28, 28, 1)))
    prepared = from_picture(image)
    return prepared.picture if prepared else None
