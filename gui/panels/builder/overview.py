"""What takes the place of the tabs' pages while the user builds: the palette, and the whole network."""

from PySide6.QtGui import QImage, QResizeEvent

from core.i18n import _
from gui.panels.builder.palette import Palette
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import (
    Line,
    button,
    card,
    column,
    configured,
    describe,
    figure,
    frame,
    label,
    row,
    rule,
    scrolling,
)
from gui.widgets.diagram.diagram import Diagram
from gui.widgets.diagram.layout import DiagramLayout
from gui.widgets.diagram.nodes import nodes_of
from gui.widgets.legend import Legend
from gui.widgets.restraints import set_shown
from gui.widgets.view import View

_ROOM_FOR_HINT, _ROOM_FOR_LEGEND = 640, 260
_PALETTE_SHARE = 1 / 3


class Overview(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        configured(self, objectName="overview")
        self._lab = lab
        self.kinds, self.diagram = Palette(), Diagram()
        self._kinds_area = scrolling(column(self.kinds))
        self._offered = frame(column(self._kinds_area, rule()))
        self._hint = Line(look="small")
        self._hint.setAlignment(paint.RIGHT)
        self._legend, self._scale = diagram_legend(), label(look="small", wrap=True)
        done = button(_("Close"), lab.building.end, "link", name="done-building")
        describe(done, _("Close"), _("Give the room back to the results"))
        heading = row((Line(_("The whole network"), "title"), 2), (self._hint, 5), done, gap=12)
        drawing = frame(column((self.diagram, 1), self._legend, self._scale, gap=2))
        self.setLayout(
            column(card(heading, self._offered, (figure(drawing, _("The whole network")), 1), gap=6))
        )
        self.kinds.arranged.connect(self._fit_palette)
        self.diagram.rescaled.connect(self._explain_scale)
        self.follow(self._redraw, lab.document.changed, lab.data.changed, lab.building.changed)

    def allow(self, editing: bool, adding: bool) -> None:
        self.diagram.setEnabled(editing)
        set_shown(self._offered, adding, by="lesson")

    def _redraw(self) -> None:
        project, building = self._lab.document.project, self._lab.building
        self.kinds.offer_for(project.source.layer_shape)
        set_shown(self._offered, building.shows_palette)
        self.diagram.show_network(nodes_of(project), self._sample(), building.selected)
        if building.shows_palette:
            self._hint.setText(_("Click a kind to add it, or drag it into place."))
        else:
            self._hint.setText(_("Click a layer to edit it, or drag it to move it."))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hint.setVisible(self.width() > theme.px(_ROOM_FOR_HINT))
        self._legend.setVisible(self.width() > theme.px(_ROOM_FOR_LEGEND))
        self._fit_palette()

    def _fit_palette(self) -> None:
        """Past its share it scrolls, so that it never crowds the network out."""
        most = round(_PALETTE_SHARE * self.height() / theme.now.scale)
        self._kinds_area.setFixedHeight(min(self.kinds.sizeHint().height(), most))

    def _sample(self) -> QImage | None:
        dataset = self._lab.data.dataset
        if dataset and dataset.inputs.ndim == 4:
            return paint.image_of(dataset.inputs[dataset.train[0]])
        return None

    def _explain_scale(self) -> None:
        self._scale.setText(scale_text(self.diagram.drawn))


def diagram_legend() -> Legend:
    legend = Legend()
    legend.show_lines(
        [(_("with weights"), theme.now.accent, "solid"), (_("no weights"), theme.now.muted, "solid")]
    )
    return legend


def scale_text(drawn: DiagramLayout) -> str:
    axes = {len(cell.node.drawn_shape) for cell in drawn.cells if cell.node.drawn_shape}
    sentences = []
    if 2 in axes:
        sentences.append(_("A sequence runs from top to bottom; width is the numbers at each position."))
    if 3 in axes:
        sentences.append(_("Pictures are to scale; depth is channels."))
    if 1 in axes and drawn.scale.is_logarithmic:
        sentences.append(_("Rows are on a log scale."))
    elif 1 in axes:
        sentences.append(_("Each dot is one number."))
    return " ".join(sentences)
