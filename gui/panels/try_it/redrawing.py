"""Trying an autoencoder: draw something to see how it comes back, or drag over the map of its codes."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFrame, QSlider

from core.arrays import Array
from core.data.sources.redrawn import RedrawnPictures, with_noise
from core.i18n import _, number
from core.jobs.codes import code_depth, decode, encode
from core.jobs.weights import Model
from core.project.tasks.reconstruction import as_bytes, error_text, squared_errors
from core.samples.input_kinds.redrawn import originals_kind
from gui.files.files import Files
from gui.state.lab import Lab
from gui.widgets.basics import (
    Line,
    button,
    card,
    column,
    configured,
    describe,
    figure,
    icon_button,
    label,
    row,
)
from gui.widgets.code_map import CodeMap, Survey, survey
from gui.widgets.gallery import Picture
from gui.widgets.legend import Legend
from gui.widgets.pad import CANVAS, Pad
from gui.widgets.view import View

_NOISE_STEPS = 20


class _Redrawing(NamedTuple):
    drawn: Array
    # None where the network has no map.
    code: Array | None


class _Square(Picture):
    """Never higher than it is wide, so that its caption stays next to it."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setMaximumHeight(self.width())


class RedrawPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        # The place on the map that is drawn from, or None while the sample in focus is.
        self._place: Array | None = None
        self._turn, self._own_noise = 0, -1.0
        self._beside_map = column((self._pad_card(files), 1), (self._pictures_card(), 1), gap=12)
        self._map_card = self._make_map_card()
        self.setLayout(row((self._beside_map, 2), (self._map_card, 3), gap=12))
        self.follow(self._take_sample, lab.focus.changed)
        self.follow(self._follow_weights, lab.data.changed, lab.document.timeline.weights_changed)

    def _pad_card(self, files: Files) -> QFrame:
        self._pad = Pad("redraw-pad")
        self._pad.changed.connect(self._read_pad)
        another = button(_("Another"), self._choose_another, symbol="shuffle", name="redraw-another")
        describe(another, _("Another"), _("Another sample of the data"))
        tools = row(
            button(_("Clear"), self._pad.clear, symbol="trash", name="redraw-clear"),
            icon_button("picture", _("Open a picture"), files.inputs.choose_picture),
            None,
            another,
            gap=4,
        )
        return card((self._pad, 1), tools)

    def _pictures_card(self) -> QFrame:
        self._input, self._output = _Square(_("Input")), _Square(_("Output"))
        self._input.setObjectName("redraw-input")
        self._output.setObjectName("redraw-output")
        tiles = []
        for picture in (self._input, self._output):
            caption = Line(picture.accessibleName(), "strong")
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
            tiles.append((column(None, caption, (picture, 100), None, gap=4), 1))
        self._noise = configured(QSlider(Qt.Orientation.Horizontal), objectName="redraw-noise", pageStep=2)
        self._noise.setMaximum(_NOISE_STEPS)
        describe(self._noise, _("Noise"), _("Try more noise than it trained on, or less."))
        self._noise.valueChanged.connect(self._redraw)
        self._noise_text, self._remark = label(look="small"), label(look="muted", wrap=True)
        self._remark.setObjectName("redraw-remark")
        self._remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        # So that the pictures keep their size as the text changes.
        self._remark.setMinimumHeight(2 * self._remark.fontMetrics().lineSpacing())
        return card((row(*tiles), 1), row(self._noise_text, (self._noise, 1)), self._remark)

    def _make_map_card(self) -> QFrame:
        self._map, self._legend, self._about = (
            CodeMap("code-map"),
            Legend(most_lines=4),
            label(look="small", wrap=True),
        )
        self._map.make_interactive()
        self._map.pointed.connect(self._point)
        samples = configured(QCheckBox(_("Samples")), objectName="map-samples", checked=True)
        samples.toggled.connect(self._map.show_samples)
        heading = column(row((Line(_("Map of codes"), "title"), 1), samples), self._about, gap=0)
        return figure(card(heading, (self._map, 1), self._legend), _("Map of codes"))

    # What the user does

    def _read_pad(self) -> None:
        pad, focus = self._pad, self._lab.focus
        prepared = originals_kind(self._document.project).from_strokes(
            pad.strokes, canvas=CANVAS, pen=pad.pen_width
        )
        focus.strokes, focus.photo = pad.strokes, None
        # A first dot is too little to prepare, but must not bring a sample back in the drawing's place.
        blank = np.zeros(self._document.project.source.shape, np.uint8) if pad.strokes else None
        focus.choose(prepared.picture if prepared else blank)

    def _choose_another(self) -> None:
        if dataset := self._lab.data.dataset:
            self._turn += 1
            self._lab.focus.choose_row(dataset.previewed[self._turn % len(dataset.previewed)])

    def _point(self, x: float, y: float) -> None:
        if self._map.survey:
            self._place = np.array([x, y])
            self._redraw()

    # What is shown

    def _take_sample(self) -> None:
        focus, self._place = self._lab.focus, None
        strokes = focus.strokes if focus.labels is None else ()
        if self._pad.strokes != strokes and not self._pad.is_drawing:
            with QSignalBlocker(self._pad):
                self._pad.show_drawing(strokes)
        self._redraw()

    def _follow_weights(self) -> None:
        dataset, weights, source = (
            self._lab.data.dataset,
            self._document.weights,
            self._document.project.source,
        )
        if not isinstance(source, RedrawnPictures):
            return
        has_map = code_depth(weights.project if weights else self._document.project) is not None
        self._map_card.setVisible(has_map)
        directions = QBoxLayout.Direction
        self._beside_map.setDirection(directions.TopToBottom if has_map else directions.LeftToRight)
        self._beside_map.setStretch(1, 1 if has_map else 2)
        self._pad.hint = _(originals_kind(self._document.project).invitation)
        self._legend.show_classes(source.hidden_class_names)
        self._offer_noise(source.noise)
        if dataset and weights and has_map:
            self._lab.worker.ask(
                self, "map", weights, lambda model: survey(model, dataset, True), self._show_map
            )
        else:
            self._show_map(None)
        self._redraw()

    def _offer_noise(self, noise: float) -> None:
        self._noise.setVisible(noise > 0)
        self._noise_text.setVisible(noise > 0)
        if noise != self._own_noise:
            self._own_noise = noise
            with QSignalBlocker(self._noise):
                self._noise.setValue(round(noise * _NOISE_STEPS))

    def _show_map(self, found: Survey | None) -> None:
        found = found if self._document.weights else None
        self._map.show_survey(found)
        if found is None:
            self._map.show_mark(None)
            self._about.setText(_("Press Train, and the map appears here."))
            return
        drag = _("Drag over the map: the grey pictures are what the decoder draws from each place.")
        self._about.setText(f"{drag} {found.about}")
        self._redraw()

    def _redraw(self) -> None:
        weights, found = self._document.weights, self._map.survey
        self._noise_text.setText(f"{_('Noise')} {number(self._noise.value() / _NOISE_STEPS, '.2f')}")
        if not self._document.project.task.answers_with_picture:
            return
        if weights and found and self._place is not None and self._fits(found):
            code = found.plane.codes_at(self._place[None])
            self._map.show_place(self._place)
            self._lab.worker.ask(
                self, "drawn", weights, lambda model: decode(model, code)[0], self._show_invented, urgent=True
            )
        elif sample := self._sample():
            self._ask_about(*sample)

    def _fits(self, found: Survey) -> bool:
        """Whether the map is of a network with these layers. Another run's may still be on show."""
        weights = self._document.weights
        return weights is not None and weights.project.layers == found.layers

    def _sample(self) -> tuple[Array, Array] | None:
        """The input with its noise, and the clean picture."""
        focus = self._lab.focus
        if not focus.current:
            return None
        clean = focus.current[0] if focus.labels is None else focus.labels
        noise = self._noise.value() / _NOISE_STEPS
        return with_noise(clean[None], noise, np.random.default_rng(0))[0], clean

    def _ask_about(self, picture: Array, clean: Array) -> None:
        self._input.show_picture(picture)
        weights = self._document.weights
        if weights is None:
            self._output.show_picture()
            self._remark.setText(_("Press Train first: there is no network to ask yet."))
            return

        def question(model: Model) -> _Redrawing:
            code = encode(model, picture[None]) if code_depth(model.project) else None
            return _Redrawing(model.answers(picture[None]), code)

        self._lab.worker.ask(
            self, "drawn", weights, question, lambda found: self._show(found, clean), urgent=True
        )

    def _show(self, redrawing: _Redrawing, clean: Array) -> None:
        if not self._document.weights:
            return
        self._output.show_picture(as_bytes(redrawing.drawn[0]))
        remark = _("Squared error: {value}.").format(
            value=error_text(squared_errors(redrawing.drawn, clean[None])[0])
        )
        found, code = self._map.survey, redrawing.code
        if found and code is not None and code.shape[1] == len(found.plane.origin):
            place = found.plane.places_of(code)[0]
            self._map.show_place(place)
            remark = f"{_('It lands at {place}.').format(place=_place_text(place))} {remark}"
        self._remark.setText(remark)

    def _show_invented(self, drawn: Array) -> None:
        if self._document.weights and self._place is not None:
            self._input.show_picture()
            self._output.show_picture(as_bytes(drawn))
            text = _("No picture went in. The decoder drew this from the place {place}.")
            self._remark.setText(text.format(place=_place_text(self._place)))


def _place_text(place: Array) -> str:
    return f"({'; '.join(number(value, '.2f') for value in place.tolist())})"
