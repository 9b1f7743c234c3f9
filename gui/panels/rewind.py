"""The slider under the tabs that takes every view back to an earlier moment of the run."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from core.i18n import _, number
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import button, configured, describe, label, row


class Rewind(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        configured(self, objectName="rewind-bar")
        self._lab, self._document = lab, lab.document
        self._slider = configured(QSlider(Qt.Orientation.Horizontal), objectName="rewind")
        describe(self._slider, _("Rewind"), _("Drag this, or along a curve, to see the network as it was."))
        self._slider.valueChanged.connect(self._slide)
        self._when = label(look="small")
        self._when.setMinimumWidth(theme.px(84))
        self._resume = button(
            _("Continue from here"), lab.training.resume, "link", "continue", "continue-from-here"
        )
        self.setLayout(row(label(_("Rewind"), "small"), (self._slider, 1), self._when, self._resume))
        lab.document.timeline.weights_changed.connect(self._redraw)
        lab.document.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        snapshots, moment = self._document.timeline.snapshots, self._document.timeline.moment
        self.setEnabled(len(snapshots) > 1)
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(max(1, len(snapshots) - 1))
            self._slider.setValue(snapshots.index(moment) if moment else self._slider.maximum())
        self._when.setText(
            _("epoch {epoch}").format(epoch=number(round(moment.epoch, 2), ",g")) if moment else _("now")
        )
        self._resume.setEnabled(moment is not None and self._lab.training.can_continue)

    def _slide(self, index: int) -> None:
        snapshots = self._document.timeline.snapshots
        self._document.timeline.rewind(snapshots[index].epoch if index < len(snapshots) else None)
