"""In the sidebar, in the place of the user's network, while LayerLab's reader is the one that answers."""

from core.i18n import _, number
from core.project.stages import parameters
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, button, column, label, row, scrolling, step_heading
from gui.widgets.diagram.nodes import nodes_of
from gui.widgets.layer_card import Heading
from gui.widgets.view import View


class ReaderLayers(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.setObjectName("reader-layers")
        self._reader = lab.reader
        self._layers, self._totals = column(gap=6), Line(look="small")
        self._layers.setContentsMargins(0, 0, theme.px(6), 0)
        about = label(
            _("It comes trained, and it is the one that answers now. Train starts your own network."),
            "muted",
            wrap=True,
        )
        own = button(_("Show my network"), lambda: lab.reader.choose(own=True), name="show-own-network")
        heading = row(step_heading(2, _("LayerLab’s reader")), None)
        self.setLayout(column(heading, about, (scrolling(self._layers), 1), self._totals, own, margin=12))
        self.follow(self._fill, lab.reader.changed)

    def _fill(self) -> None:
        weights = self._reader.shipped
        if weights is None or self._layers.count():
            return
        for node in nodes_of(weights.project):
            heading = Heading()
            self._layers.addWidget(heading)
            heading.show_node(node)
        self._layers.addStretch(1)
        self._totals.setText(_("Parameters: {total}").format(total=number(parameters(weights.project))))
