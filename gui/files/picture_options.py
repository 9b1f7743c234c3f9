"""The question that comes before a folder of pictures is read."""

import re

from PySide6.QtWidgets import QComboBox, QDialog, QLayout

from core.data.images.image_set import LARGEST_SIZE, SMALLEST_SIZE
from core.i18n import _
from gui.files.dialogs import Dialogs
from gui.files.pretrained_offer import PretrainedOffer
from gui.state.pretrained_file import PretrainedFile
from gui.style import theme
from gui.widgets.basics import Choice, button, column, configured, label, row

_USUAL_SIDES = (28, 32, 48, 64, 96, 128, 224)
# “80”, “80×80”, “80 x 80” or “80 px”.
_TYPED_SIDE = re.compile(r"\s*(\d{1,4})\s*(?:[x×*]\s*\1)?\s*(?:px)?\s*", re.IGNORECASE)


class PictureOptions(QDialog):
    def __init__(self, pretrained: PretrainedFile, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        configured(self, objectName="picture-options", windowTitle=_("Load pictures"))
        sides = [(None, _("automatic size")), *((side, f"{side}×{side}") for side in _USUAL_SIDES)]
        self._limits = _("Choose a size from {least} to {most} pixels.").format(
            least=SMALLEST_SIZE, most=LARGEST_SIZE
        )
        self.side = Choice(_("Size"), sides, self._limits).fitted()
        self.side.setEditable(True)
        self.side.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.side.setCompleter(None)  # type: ignore[arg-type]
        self.colour = Choice(_("Colour"), [(True, _("in colour")), (False, _("in grey"))]).fitted()
        self._load = button(_("Load"), self.accept, "primary", name="load-pictures")
        self._load.setDefault(True)
        self._hint = label(look="small", wrap=True)
        offer = PretrainedOffer(pretrained, dialogs)
        self.setLayout(
            column(
                label(_("Classes come from sub-folders, file names or a table."), wrap=True),
                column(row(self.side, self.colour), self._hint, gap=4),
                offer,
                row(None, button(_("Cancel"), self.reject), self._load),
                gap=14,
                margin=18,
            )
        )
        self._hint.setFixedWidth(theme.px(420))
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        if typed := self.side.lineEdit():
            typed.selectAll()
        self._pretrained = pretrained
        self.side.editTextChanged.connect(self._check)
        pretrained.changed.connect(self._check)
        offer.offer(True)
        self._check()

    @property
    def size_chosen(self) -> int | None:
        """None leaves it to the reader."""
        typed = _TYPED_SIDE.fullmatch(self.side.currentText())
        return int(typed[1]) if typed else None

    def _check(self) -> None:
        is_automatic = self.side.currentText().strip() in ("", self.side.itemText(0))
        is_valid = is_automatic or SMALLEST_SIZE <= (self.size_chosen or 0) <= LARGEST_SIZE
        # Loading during a download would choose the small size that suits training from scratch.
        self._load.setEnabled(is_valid and self._pretrained.share is None)
        if not is_valid:
            self._hint.setText(self._limits)
        elif self._pretrained.is_present:
            self._hint.setText(_("Type any size. The pretrained network sees best at 224×224."))
        else:
            self._hint.setText(_("Type any size. Smaller pictures train much faster."))
