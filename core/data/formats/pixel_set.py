"""Pictures that came as numbers, in a table or in arrays."""

from core.data.images.image_set import ImageSet


class PixelSet(ImageSet, frozen=True, kw_only=True, eq=False):
    # The column or the array that gave the classes.
    target: str = ""
    # The name of a test file that came with it and has no answers.
    unlabelled: str = ""
