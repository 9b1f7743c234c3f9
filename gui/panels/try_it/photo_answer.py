"""What the network says about a photo or a live frame, and why."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.i18n import _
from core.jobs.explaining import Explanation, explain
from core.jobs.weights import Model, Weights, in_pieces
from gui.panels.try_it.answer import Answer
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import column, configured, label, restyle
from gui.widgets.gallery import Caption, Gallery

T = TypeVar("T")


class PhotoAnswer(QWidget):
    # A grid from 0 to 1, or None.
    heat_found = Signal(object)

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._worker, self.answer = lab, lab.worker, Answer()
        # An answer is shown only while this is what it was when the question was put. Frames share one.
        self._subject: tuple[object, ...] = ()
        self._sample: Array | None = None
        self._with_heat = False
        self._photos = Gallery(_("Nearest training photos"), tile=48, choosable=False)
        self._photos.setFixedHeight(theme.px(84))
        self._nearest = configured(QWidget(), objectName="nearest-photos")
        self._nearest.setLayout(column(label(_("Nearest training photos"), "strong"), self._photos, gap=4))
        self._nearest.hide()
        self.setLayout(column(label(_("The network says"), "title"), (self.answer, 1), self._nearest))

    def ask(self, sample: Array | None, is_live: bool, with_heat: bool) -> None:
        document = self._lab.document
        source, weights = document.project.source, document.weights
        has_encoder = bool(weights and weights.project.has_encoder)
        # The sample is kept, so that no other can get its id.
        self._sample, self._with_heat = sample, with_heat
        subject = (None if is_live else id(sample), source.meaning, weights is None, has_encoder, with_heat)
        if subject != self._subject:
            self._subject = subject
            self.heat_found.emit(None)
        if sample is None or not has_encoder:
            self._nearest.hide()
        if weights is None and document.timeline.weights:
            self.answer.show_nothing(source, _("The run on screen learned other classes. Press Train."))
        elif weights is None:
            self.answer.show_nothing(source, _("Press Train first: there is no network to ask yet."))
        elif sample is None:
            self.answer.show_nothing(source, "")
        elif has_encoder:
            self._put("answer", weights, partial(explain, photo=sample), self._show_explanation)
        else:
            self._put("answer", weights, lambda model: model.answers(sample[None])[0], self._show)
            if with_heat:
                self._put("heat", weights, partial(self._slow_heat, sample), self.heat_found.emit)

    def _put(
        self, slot: str, weights: Weights, question: Callable[[Model], T], show: Callable[[T], object]
    ) -> None:
        subject = self._subject

        def show_if_current(found: T) -> None:
            if subject is self._subject:
                show(found)

        self._worker.ask(self, slot, weights, question, show_if_current, urgent=slot == "answer")

    def _slow_heat(self, sample: Array, model: Model) -> Array:
        """Without the pretrained network it takes many passes, and the bars must not wait for them."""
        return explain(
            replace(model, predict=in_pieces(model.predict, self._worker.answer_urgent)), sample
        ).heat

    def _show(self, probabilities: Array) -> None:
        self.answer.show_answer(self._lab.document.project.source, probabilities)

    def _show_explanation(self, found: Explanation) -> None:
        source = self._lab.document.project.source
        if found.is_unfamiliar:
            self.answer.show_nothing(source, _("This is unlike every photo that it learned from."))
            self.answer.guess.setText(_("Not sure"))
            restyle(self.answer.guess, "unsure", True)
            self.answer.bars.show_probabilities(source.class_names, found.probabilities)
        else:
            self._show(found.probabilities)
        names = source.class_names
        self._photos.show_pictures(found.nearest, [Caption(names[each]) for each in found.nearest_labels])
        self._nearest.setVisible(len(found.nearest) > 0)
        self.heat_found.emit(found.heat if self._with_heat else None)
