"""On the Train tab, for points: the choice of inputs, and every neuron's map of the plane."""

import time

from core.data.hand_made import HAND_MADE, InputName
from core.data.sources.plane import PlaneSource
from core.i18n import _
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, column, label, row
from gui.widgets.legend import Legend
from gui.widgets.neuron_maps.faces import LayerFaces, blank_faces, faces_of
from gui.widgets.neuron_maps.inputs import InputSwitches
from gui.widgets.neuron_maps.maps import NeuronMaps
from gui.widgets.scatter import plane_bounds
from gui.widgets.view import View

# While the weights train, the maps are redrawn this far apart, which leaves the boundary its frame rate.
_LIVE_SECONDS = 0.2


class Neurons(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        self._inputs, self._about, self._legend = InputSwitches(), Line(look="small"), Legend()
        self._due = 0.0
        self._maps = NeuronMaps(self._inputs)
        self._inputs.switched.connect(self._switch)
        signs = theme.now.positive, theme.now.negative
        self._legend.show_lines(
            [(_("positive"), signs[0], "solid"), (_("negative"), signs[1], "dashed")],
            _("squares: outputs · lines: weights"),
        )
        header = row(label(_("Neurons"), "title"), (self._about, 1), gap=10)
        self.setLayout(column(header, (row(self._inputs, (self._maps, 1), gap=0), 1), self._legend, gap=4))
        self.follow(self._show_inputs, lab.data.changed, lab.document.changed)
        self.follow(self._ask, lab.data.changed, lab.document.changed, lab.document.timeline.weights_changed)

    def _switch(self, name: InputName) -> None:
        project = self._document.project
        if not isinstance(project.source, PlaneSource):
            return
        wanted = set(project.source.inputs) ^ {name}
        chosen = tuple(each for each in HAND_MADE if each in wanted)
        if chosen:
            self._document.edit(project.with_data(inputs=chosen), _("Choose the inputs"))
        else:
            self._show_inputs()
            self._about.setText(_("A network needs at least one input."))

    def _show_inputs(self) -> None:
        project, data = self._document.project, self._lab.data
        if isinstance(project.source, PlaneSource):
            self._inputs.show_chosen(project.source.inputs)
            if data.dataset or data.problem:
                self._inputs.show_maps(plane_bounds(project, data.dataset))

    def _ask(self) -> None:
        project, weights, dataset = self._document.project, self._document.weights, self._lab.data.dataset
        if not isinstance(project.source, PlaneSource):
            return
        if not weights:
            self._maps.show_layers(blank_faces(project))
            self._about.setText(_("Click inputs to choose them, then press Train."))
        elif dataset and (weights.checkpoint or time.monotonic() >= self._due):
            self._due = time.monotonic() + _LIVE_SECONDS
            bounds = plane_bounds(project, dataset)
            self._lab.worker.ask(self, "neurons", weights, lambda model: faces_of(model, bounds), self._show)

    def _show(self, layers: list[LayerFaces]) -> None:
        if not self._document.weights:
            return
        self._maps.show_layers(layers)
        if all(layer.images for layer in layers):
            self._about.setText(_("Each square is one neuron’s output over the plane."))
        else:
            self._about.setText(_("This network is too wide to map its neurons."))
