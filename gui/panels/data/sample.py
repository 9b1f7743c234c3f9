"""One sample as the network gets it: raw to scaled values, and its class to one-hot."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.data.hand_made import derive
from core.i18n import _, number
from core.project.stages import output_shape
from core.samples.wording import input_text
from gui.state.lab import Lab
from gui.widgets.basics import Choice, button, column, label, row
from gui.widgets.pixel_grid import PixelGrid
from gui.widgets.sheet import Sheet
from gui.widgets.view import View


class SampleView(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._rng = np.random.default_rng(0)
        self._pixels, self._values = PixelGrid(), Sheet(_("Raw and scaled values"))
        self._stage = Choice(_("Values"), [("raw", _("Raw")), ("scaled", _("Scaled"))]).fitted()
        self._stage.setObjectName("sample-stage")
        self._channel = Choice(_("Colour channel"), enumerate([_("Red"), _("Green"), _("Blue")])).fitted()
        self._channel.setObjectName("sample-channel")
        self._stage.activated.connect(self._redraw)
        self._channel.activated.connect(self._redraw)
        self._about, self._target = label(look="muted", wrap=True), label(look="strong", wrap=True)
        self._target.setObjectName("sample-target")
        another = button(_("Another sample"), self._choose_another, symbol="shuffle", name="another-sample")
        choices = row(self._stage, self._channel, None, another)
        self.setLayout(column(self._about, choices, (self._pixels, 1), (self._values, 1), self._target))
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
        scaled, is_picture = dataset.preparation.apply(sample[None])[0], sample.ndim == 3
        self._pixels.setVisible(is_picture)
        self._stage.setVisible(is_picture and not project.has_encoder)
        self._channel.setVisible(is_picture and sample.shape[2] == 3)
        self._values.setVisible(not is_picture)
        if is_picture:
            self._show_picture(sample, sample if project.has_encoder else scaled)
        else:
            self._show_row(project.source.input_names, derive(sample, dataset.preparation.derived), scaled)
        self._target.setVisible(truth is not None or project.task.answers_with_picture)
        if project.task.answers_with_picture:
            self._target.setText(_("Wanted output: the clean picture, with pixels from 0 to 1."))
        elif truth is not None:
            task, output = project.task, output_shape(project)
            units = output[0] if task.fits(output) else max(1, len(project.source.classes))
            wanted = task.targets(np.array([truth], dataset.labels.dtype), units, dataset.preparation)[0]
            numbers = "  ".join(number(value, ".3g") for value in wanted.tolist())
            text = _("Wanted output: {label} → [ {numbers} ]")
            self._target.setText(text.format(label=project.task.label_text(truth), numbers=numbers))

    def _show_picture(self, raw: Array, scaled: Array) -> None:
        self._about.setText(
            _("A picture is a grid of numbers. Click it to move the frame; the grid shows the pixels inside.")
        )
        values = raw if self._stage.currentData() == "raw" else scaled
        self._pixels.show_pixels(raw, values, self._channel.currentData() if raw.shape[2] == 3 else 0)

    def _show_row(self, names: Sequence[str], raw: Array, scaled: Array) -> None:
        self._about.setText(_("Gaps are filled and every input is scaled, as measured on the training part."))
        cells = [
            (name, input_text(before) or _("gap"), number(after, ".3f"))
            for name, before, after in zip(names, raw.ravel().tolist(), scaled.ravel().tolist(), strict=True)
        ]
        self._values.show_rows([_("Input"), _("Raw"), _("Scaled")], cells)
