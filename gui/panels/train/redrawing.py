"""The live picture of an autoencoder: samples with what it draws for them, under the map of their codes."""

from core.arrays import Array
from core.data.sources.redrawn import RedrawnPictures
from core.i18n import _
from core.jobs.codes import code_depth
from core.jobs.weights import Model
from core.project.tasks.reconstruction import as_bytes
from gui.state.lab import Lab
from gui.widgets.basics import column, label
from gui.widgets.code_map import CodeMap, Survey, survey
from gui.widgets.legend import Legend
from gui.widgets.picture_rows import MOST, PictureRows, redrawing_rows
from gui.widgets.view import View


class LiveRedrawing(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        self._title, self._about = label(look="title", wrap=True), label(look="small", wrap=True)
        self._map, self._legend = CodeMap("live-codes"), Legend(most_lines=4)
        self._rows = PictureRows(_("Samples with what the network draws"), tile=48)
        self._rows.setObjectName("live-redrawn")
        self._rows.chosen.connect(self._look_at)
        header = column(self._title, self._about, gap=0)
        self.setLayout(column(header, (self._map, 4), self._legend, (self._rows, 1), gap=6))
        self.follow(self._ask, lab.data.changed, lab.document.timeline.weights_changed)

    def _ask(self) -> None:
        dataset, weights = self._lab.data.dataset, self._document.weights
        if not (dataset and weights and weights.project.task.answers_with_picture):
            self._show(None, None)
            return
        if not self._rows.rows:
            self._show(None, None)

        def question(model: Model) -> tuple[Array, Survey | None]:
            drawn = as_bytes(model.answers(dataset.inputs[dataset.previewed[:MOST]]))
            return drawn, survey(model, dataset, with_mosaic=False) if code_depth(model.project) else None

        def show(found: tuple[Array, Survey | None]) -> None:
            if self._lab.data.dataset is dataset and self._document.weights:
                self._show(*found)

        self._lab.worker.ask(self, "picture", weights, question, show)

    def _show(self, drawn: Array | None, found: Survey | None) -> None:
        dataset, source = self._lab.data.dataset, self._document.project.source
        self._map.setVisible(found is not None)
        self._legend.setVisible(found is not None)
        self._title.setText(_("Map of codes") if found else _("What it draws"))
        if not (dataset and isinstance(source, RedrawnPictures)):
            self._rows.show_rows({})
            self._about.setText(str(self._lab.data.problem or _("Loading…")))
            return
        rows = dataset.previewed[:MOST]
        clean = dataset.labels[rows] if source.noise else None
        self._rows.show_rows(redrawing_rows(dataset.inputs[rows], drawn, clean))
        about = _("Validation pictures, never trained on here.")
        if not len(dataset.validation):
            about = _("Training pictures, because there is no validation part.")
        if drawn is None:
            about += " " + _("Press Train to see it draw them.")
        self._about.setText(f"{about} {found.about}" if found else about)
        self._map.show_survey(found)
        self._legend.show_classes(source.hidden_class_names)

    def _look_at(self, index: int) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(dataset.previewed[index])
