"""Beside the suggested network: one click for a GRU, an LSTM or a Transformer that suits the same data."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.project.layers import GRU, LSTM, Layer, Transformer
from core.samples.input_kinds import input_kind, suggested
from gui.state.lab import Lab
from gui.widgets.basics import button, column, describe, label, row


class OtherNetworks(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._buttons = {
            kind: button(kind.__name__, partial(self._build, kind), "link", name=f"suggest-{kind.__name__}")
            for kind in (GRU, LSTM, Transformer)
        }
        for kind, each in self._buttons.items():
            describe(each, kind.__name__, _(kind.help))
        choices = row(*self._buttons.values(), None, gap=2)
        self.setLayout(column(label(_("Or suggest one with:"), "small", wrap=True), choices, gap=0))

    def show_choices(self) -> None:
        offered = input_kind(self._lab.document.project).other_networks
        for kind, each in self._buttons.items():
            each.setVisible(kind in offered)
        self.setVisible(bool(offered))

    def _build(self, kind: type[Layer]) -> None:
        document = self._lab.document
        self._lab.data.edit(
            "network",
            lambda project: suggested(project, kind),
            lambda made: document.edit(made, _("Suggest a network")),
            document.project.source.has_slow_meaning,
        )
