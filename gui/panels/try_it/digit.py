"""The drawing playground: the pad, the guess, and under them why it said that and how to teach it."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSlider, QTabWidget

from core.arrays import Array
from core.data.handwriting import digits
from core.data.sources import SOURCES
from core.i18n import _
from core.samples.input_kinds import input_kind
from gui.files.files import Files
from gui.panels.try_it.answer import Answer
from gui.panels.try_it.readers import Readers
from gui.panels.try_it.teach import Teach
from gui.panels.try_it.why import Why
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import button, card, column, configured, describe, icon_button, row
from gui.widgets.pad import CANVAS, Pad
from gui.widgets.painting import image_of
from gui.widgets.view import View

if TYPE_CHECKING:
    from PIL.Image import Image

_DIGITS = SOURCES["mnist"]


class DigitPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab = lab
        self._pad, self._readers, self._answer = (
            Pad("digit-pad"),
            Readers(lab),
            Answer("digit-guess", large=True),
        )
        self._prepared: digits.Prepared | None = None
        self._why, self._teach = Why(lab.worker, lab.reader), Teach(lab, files, self._pad)
        below = configured(QTabWidget(), objectName="digit-tabs", accessibleName=_("More about the drawing"))
        below.addTab(self._why, _("Why did it say that?"))
        below.addTab(self._teach, _("Teach it"))
        lower = card(below)
        lower.setContentsMargins(0, -theme.px(10), 0, -theme.px(4))
        inside = icon_button(
            "sliders", _("Open LayerLab’s reader in the builder"), files.opening.open_reader, "open-reader"
        )
        guess = card(row((self._readers, 1), inside, gap=4), (self._answer, 1))
        self.setLayout(column((row((self._pad_card(files), 1), (guess, 1), gap=12), 5), (lower, 2), gap=12))
        self._ask()
        self._pad.changed.connect(self._prepare)
        self._pad.settled.connect(self._explain)
        self._why.steps_changed.connect(self._prepare)
        self._why.steps_changed.connect(self._explain)
        self.follow(self._take_strokes, lab.focus.changed)
        self.follow(self._ask, lab.reader.changed, lab.worker.loaded)
        self.follow(self._explain, lab.reader.changed)

    def _pad_card(self, files: Files) -> QFrame:
        pad = self._pad
        eraser = icon_button("eraser", _("Eraser (or the right mouse button)"), name="digit-eraser")
        eraser.setCheckable(True)
        eraser.toggled.connect(lambda on: setattr(pad, "erasing", on))
        width = configured(QSlider(Qt.Orientation.Horizontal), objectName="pen-width", minimum=4, maximum=36)
        width.setValue(round(pad.pen_width))
        width.setMaximumWidth(theme.px(100))
        describe(width, _("Pen width"))
        width.valueChanged.connect(pad.set_pen_width)

        def clear() -> None:
            eraser.setChecked(False)
            pad.clear()

        tools = row(
            button(_("Clear"), clear, symbol="trash", name="digit-clear"),
            icon_button("undo", _("Undo the last stroke"), pad.undo, "digit-undo"),
            eraser,
            icon_button("picture", _("Read a picture of a digit…"), files.inputs.choose_picture),
            None,
            (width, 3),
            gap=4,
        )
        return card((pad, 1), tools)

    def read(self, image: "Image") -> None:
        self._lab.focus.photo = image
        self._pad.show_drawing(picture=image_of(np.asarray(image)))

    def _take_strokes(self) -> None:
        """Show what was drawn elsewhere: in the Inside tab, or before the window was rebuilt."""
        focus = self._lab.focus
        if self._pad.strokes != focus.strokes:
            self._pad.show_drawing(focus.strokes)
        elif focus.photo is not None and self._pad.picture is None:
            self.read(focus.photo)

    def _prepare(self) -> None:
        pad, steps, photo = self._pad, self._why.steps, self._lab.focus.photo
        self._lab.focus.strokes = pad.strokes
        if pad.picture is None or photo is None:
            self._lab.focus.photo = None
            self._show(digits.from_strokes(pad.strokes, steps, CANVAS, pad.pen_width))
            return
        shown = pad.picture

        def show(prepared: digits.Prepared | None) -> None:
            if pad.picture is shown:
                self._show(prepared)
                self._explain()

        self._lab.loader.run(self, lambda: digits.from_picture(photo, steps), show, self._lab.notices.report)

    def _show(self, prepared: digits.Prepared | None) -> None:
        had_one, self._prepared = self._prepared is not None, prepared
        self._ask()
        self._why.show_stages(prepared)
        if input_kind(self._lab.document.project).takes_strokes and (prepared or had_one):
            self._lab.focus.choose(prepared.picture if prepared else None)

    def _ask(self) -> None:
        prepared, weights = self._prepared, self._lab.reader.weights
        if prepared is None:
            blank = self._pad.picture is not None
            self._answer.show_nothing(
                _DIGITS, _("No digit was found in this picture.") if blank else _("Draw a digit from 0 to 9.")
            )
        elif weights:
            if not self._lab.worker.ready:
                self._answer.show_nothing(_DIGITS, _("Loading TensorFlow…"))
            self._lab.worker.ask(
                self,
                "guess",
                weights,
                lambda model: model.answers(prepared.picture[None])[0],
                self._show_probabilities,
                urgent=True,
            )

    def _show_probabilities(self, probabilities: Array) -> None:
        if self._prepared:
            self._answer.show_answer(_DIGITS, probabilities)

    def _explain(self) -> None:
        self._why.explain(self._prepared)
