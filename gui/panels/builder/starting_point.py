"""Under the stack, for photos: one click between the pretrained network and one that starts from nothing."""

from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.project.project import Project
from core.samples.input_kinds.photos import can_use_pretrained, restarted, suits_pretrained
from gui.files.dialogs import Dialogs
from gui.files.pretrained_offer import PretrainedOffer
from gui.state.lab import Lab
from gui.widgets.basics import button, column, describe, label, row


class StartingPoint(QWidget):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__()
        self._document, self._file = lab.document, lab.pretrained
        self._switch = button("", self._change, "link", name="starting-point")
        self._offer = PretrainedOffer(lab.pretrained, dialogs)
        self._small = label(look="small", wrap=True)
        # The data for which the user asked for it, while it was not here yet.
        self._asked_for: Project | None = None
        self.setLayout(column(self._small, self._offer, row(self._switch, None), gap=4))
        lab.pretrained.arrived.connect(self._take_up)

    def redraw(self) -> None:
        project = self._document.project
        self.setVisible(project.has_encoder or can_use_pretrained(project))
        if project.has_encoder:
            text = _("Train from scratch instead")
            help = _("Replaces the layers with a small network that starts from nothing, to compare.")
        else:
            text = _("Use a pretrained network")
            help = _("It learns your classes in seconds, from about ten photos of each.")
        self._switch.setText(text)
        describe(self._switch, text, help)
        self._offer.offer(project.has_encoder or self._asked_for == project.data_only, project.has_encoder)
        self._small.setVisible(project.has_encoder and not suits_pretrained(project))
        self._small.setText(
            _("It sees best in colour photos of 224×224, and these pictures are much smaller.")
        )

    def _change(self) -> None:
        project = self._document.project
        if project.has_encoder or self._file.is_present:
            self._document.edit(restarted(project, not project.has_encoder), self._switch.text())
        else:
            self._asked_for = None if self._asked_for == project.data_only else project.data_only
            self.redraw()

    def _take_up(self) -> None:
        project, asked_for, self._asked_for = self._document.project, self._asked_for, None
        if asked_for == project.data_only and not project.has_encoder:
            self._change()
