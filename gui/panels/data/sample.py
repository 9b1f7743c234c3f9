"""One sample as the network gets it: raw to scaled values, and its class to one-hot."""

import numpy as np

from core.arrays import Array
from core.i18n import _, number
from core.project.stages import output_shape
from core.samples.wording import cell_text
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import button, column, label, row
from gui.widgets.gallery import Picture
from gui.widgets.sheet import Sheet
from gui.widgets.view import View


class SampleView(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._rng = np.random.default_rng(0)
        self._picture, self._values = Picture(_("The sample")), Sheet(_("Raw and scaled values"))
        self._picture.setMaximumWidth(theme.px(200))
        self._about, self._target = label(look="muted", wrap=True), label(look="strong", wrap=True)
        self._target.setObjectName("sample-target")
        another = button(_("Another sample"), self._choose_another, symbol="shuffle", name="another-sample")
        self.setLayout(
            column(
                row((self._about, 1), another), (row((self._picture, 1), (self._values, 2)), 1), self._target
            )
        )
        self.follow(self._redraw, lab.focus.changed, lab.document.changed)

    def _choose_another(self) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(self._rng.choice(dataset.train))

    def _redraw(self) -> None:
        project, dataset, current = (
            self._lab.document.project,
            self._lab.data.dataset,
            self._lab.focus.current,
        )
        if not (dataset and current):
            return
        sample, truth = current
        raw, scaled = sample, dataset.preparation.apply(sample[None])[0]
        self._picture.setVisible(sample.ndim == 3)
        if sample.ndim == 3:
            middle = len(sample) // 2
            raw, scaled = raw[middle, :, 0], scaled[middle, :, 0]
            names = [_("pixel {number}").format(number=place + 1) for place in range(len(raw))]
            self._picture.show_picture(sample, _row_marked(sample, middle))
            self._about.setText(_("A picture is a grid of numbers. These are the ones along the marked row."))
        else:
            names = list(project.source.features)
            self._about.setText(
                _("Gaps are filled and every input is scaled, as measured on the training part.")
            )
        cells = [
            (n, cell_text(a) or _("gap"), number(b, ".3f"))
            for n, a, b in zip(names, raw.tolist(), scaled.tolist(), strict=True)
        ]
        self._values.show_rows([_("Input"), _("Raw"), _("Scaled")], cells)
        self._target.setVisible(truth is not None)
        if truth is not None:
            task, output = project.task, output_shape(project)
            units = output[0] if task.fits(output) else max(1, len(project.source.classes))
            wanted = task.targets(np.array([truth], dataset.labels.dtype), units, dataset.preparation)[0]
            numbers = "  ".join(number(value, ".3g") for value in wanted.tolist())
            text = _("Wanted output: {label} → [ {numbers} ]")
            self._target.setText(text.format(label=project.task.label_text(truth), numbers=numbers))


def _row_marked(picture: Array, marked: int) -> Array:
    layer = np.zeros((*picture.shape[:2], 4), np.uint8)
    layer[marked] = theme.rgba(theme.faded(theme.now.warm, 0.55))
    return layer
