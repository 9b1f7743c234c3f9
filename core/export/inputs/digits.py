"""Handwritten digits, which the predict file finds on their page."""

from typing import ClassVar

from core.export.inputs.greys import GreysWriter
from core.export.syntax import INDENT, Lines, Uses, comment, literal
from core.i18n import _


class DigitsWriter(GreysWriter):
    reads = "digits"
    uses: ClassVar[Uses] = {
        "core.data.handwriting.digits": ["PAGE_DETAIL", "on_page"],
        "core.data.handwriting.whole_numbers": ["read_number"],
        "core.data.images.pixels": ["upright_picture"],
    }

    def read(self) -> Lines:
        steps = _("As in LayerLab, the digit is found, cropped and centred. A blank page gives None.")
        several = _(
            "A number of several digits gives one entry: its digits, and the chance that all are right."
        )
        background = _("Lines or faint marks were left out as background.")
        return [
            *comment(steps),
            *self._open("PAGE_DETAIL"),
            "writing = on_page(picture)",
            "if writing is None:",
            f"{INDENT}return None",
            "number = read_number(writing, lambda pictures: probabilities(model.predict_on_batch(pictures)))",
            "if number.left_out:",
            f"{INDENT}print({literal(_('Marks left out:'))}, len(number.left_out), file=sys.stderr)",
            "if number.has_background:",
            f"{INDENT}print({literal(background)}, file=sys.stderr)",
            *comment(several),
            "if len(number.digits) > 1:",
            f"{INDENT}return {{number.label: number.confidence}}",
            "x = number.digits[0].picture",
        ]
