"""Small grey pictures that an autoencoder draws again."""

from typing import ClassVar

from core.data.preparation import Preparation
from core.export.inputs.greys import GreysWriter
from core.export.syntax import INDENT, Lines, Uses, comment, literal
from core.i18n import _
from core.samples.input_kinds.redrawn import redrawn_source


class RedrawnWriter(GreysWriter):
    reads = "pictures"
    uses: ClassVar[Uses] = {
        **GreysWriter.uses,
        "core.data.handwriting.digits": ["PAGE_DETAIL"],
        "core.data.handwriting.to_redraw": ["digit_to_redraw"],
    }

    def read(self) -> Lines:
        if not redrawn_source(self.project).shows_digits:
            return super().read()
        steps = _("As in LayerLab, the digit is found, cropped and centred. A blank page gives None.")
        return [
            *comment(steps),
            *self._open("PAGE_DETAIL"),
            "x = digit_to_redraw(picture)",
            "if x is None:",
            f"{INDENT}return None",
        ]

    def example(self, preparation: Preparation) -> Lines:
        return [
            f"drawn = predict(input({literal(_('Path of a picture:') + ' ')}))",
            "if drawn is not None:",
            f"{INDENT}keras.utils.array_to_img(drawn[..., None], scale=False).resize((280, 280), 0).show()",
        ]
