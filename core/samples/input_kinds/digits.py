"""Handwritten digits: drawn with a pen, or found on a page."""

from core.i18n import N_
from core.samples.input_kinds.drawn import DrawnPictures


class Digits(DrawnPictures):
    reads_digits = True
    invitation = N_("Draw a digit here, or drop a picture of one")
