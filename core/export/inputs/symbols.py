"""Drawings of any classes, which the predict file finds on their page."""

from typing import ClassVar

from core.export.inputs.greys import GreysWriter
from core.export.syntax import INDENT, Lines, Uses, comment
from core.i18n import _


class SymbolsWriter(GreysWriter):
    reads = "drawings"
    uses: ClassVar[Uses] = {
        "core.data.handwriting.digits": ["PAGE_DETAIL", "from_picture"],
        "core.data.images.pixels": ["upright_picture"],
    }

    def read(self) -> Lines:
        steps = _("As in LayerLab, the drawing is found, cropped and centred. A blank page gives None.")
        return [
            *comment(steps),
            *self._open("PAGE_DETAIL"),
            "drawing = from_picture(picture)",
            "if drawing is None:",
            f"{INDENT}return None",
            "x = drawing.picture",
        ]
