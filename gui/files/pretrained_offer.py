"""What the pretrained network would add, with the buttons that get it. It is hidden once that is here."""

from PySide6.QtWidgets import QBoxLayout, QFrame, QProgressBar

from core.data.pretrained.weights_file import MEGABYTES
from core.i18n import _
from gui.files.dialogs import Dialogs
from gui.state.pretrained_file import PretrainedFile
from gui.widgets.basics import button, column, configured, describe, label, row


class PretrainedOffer(QFrame):
    def __init__(self, file: PretrainedFile, dialogs: Dialogs, narrow: bool = False) -> None:
        """`narrow` puts the buttons under each other."""
        super().__init__()
        configured(self, objectName="pretrained-offer")
        self.setProperty("tone", "info")
        self._file, self._dialogs = file, dialogs
        self._is_wanted, self._is_needed = True, False
        self.headline, self.cause = label(look="strong", wrap=True), label(wrap=True)
        size = _("Download ({size} MB)").format(size=MEGABYTES)
        self._download = button(size, file.download, name="download-pretrained")
        describe(self._download, size, _("From the Hugging Face model hub. Nothing of yours is sent."))
        self._choose = button(_("From a folder…"), self._choose_folder, "link", name="copy-pretrained")
        self._bar = configured(QProgressBar(), textVisible=False, maximum=1000, accessibleName=_("Progress"))
        self._cancel = button(_("Cancel"), file.cancel, name="cancel-pretrained")
        buttons = row(self._download, self._choose, (self._bar, 20), self._cancel, None, gap=4)
        if narrow:
            buttons.setDirection(QBoxLayout.Direction.TopToBottom)
        self.setLayout(column(self.headline, self.cause, buttons, gap=4, margin=8))
        file.changed.connect(self._redraw)
        self.hide()

    def offer(self, is_wanted: bool, is_needed: bool = False) -> None:
        """It `is_needed` by a network that starts with it already."""
        self._is_wanted, self._is_needed = is_wanted, is_needed
        self._redraw()

    def _choose_folder(self) -> None:
        if folder := self._dialogs.folder(_("Choose a folder that has the pretrained network")):
            self._file.copy_from(folder)

    def _redraw(self) -> None:
        share, problem = self._file.share, self._file.problem
        if problem:
            headline, cause = problem.headline, problem.cause
        elif self._is_needed:
            headline = _("The pretrained network is not on this computer.")
            cause = _("This network cannot train or answer without it.")
        else:
            headline = _("Start from a network that already sees")
            cause = _("It learns your classes in seconds, from about ten photos of each.")
        self.headline.setText(headline)
        self.cause.setText(cause)
        self._bar.setValue(round(1000 * (share or 0)))
        for widget in (self._download, self._choose):
            widget.setVisible(share is None)
        for other in (self._bar, self._cancel):
            other.setVisible(share is not None)
        self.setVisible(self._is_wanted and (share is not None or bool(problem) or not self._file.is_present))
