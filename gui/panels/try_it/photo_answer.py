"""What the network says about a photo or a live frame, and why."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.i18n import _
from core.inside.pretrained import OwnGuesses, class_names, own_guesses
from core.jobs.explaining import Explanation, explain
from core.jobs.weights import Model, Weights, in_pieces
from gui.panels.try_it.answer import Answer
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.bars import Bars
from gui.widgets.basics import column, configured, label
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
        self._guesses = Bars(_("Its guesses among its own 1,000 classes"), theme.now.accent)
        self._guesses.setObjectName("untrained-guesses")
        self._untrained = QWidget()
        about = _("Before it learns your classes, it knows 1,000 of its own. Press Train to teach it yours.")
        self._untrained.setLayout(column(label(about, "muted", wrap=True), (self._guesses, 1)))
        self._untrained.hide()
        title = label(_("The network says"), "title")
        self.setLayout(column(title, (self.answer, 1), (self._untrained, 1), self._nearest))

    def ask(self, sample: Array | None, is_live: bool, with_heat: bool) -> None:
        document = self._lab.document
        source, weights = document.project.source, document.weights
        has_encoder = bool(weights and weights.project.has_encoder)
        is_untrained = weights is None and document.project.has_encoder and self._lab.pretrained.is_present
        self.answer.setVisible(not is_untrained)
        self._untrained.setVisible(is_untrained)
        # The sample is kept, so that no other can get its id.
        self._sample, self._with_heat = sample, with_heat
        network = (source.meaning, weights is None, is_untrained, has_encoder)
        subject = (None if is_live else id(sample), network, with_heat)
        if subject != self._subject:
            self._subject = subject
            self.heat_found.emit(None)
        if sample is None or not has_encoder:
            self._nearest.hide()
        if is_untrained:
            self._ask_untrained(sample)
        elif weights is None and self._lab.training.active and not document.timeline.weights:
            self.answer.show_nothing(source, _("It is starting to learn…"))
        elif weights is None and document.timeline.weights:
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
        self._worker.ask(self, slot, weights, question, self._if_current(show), urgent=slot == "answer")

    def _if_current(self, show: Callable[[T], object]) -> Callable[[T], object]:
        """A page that was left is not asked again, so the classes may change while its subject stays."""
        document = self._lab.document
        subject, meaning = self._subject, document.project.source.meaning

        def show_if_current(found: T) -> None:
            if subject is self._subject and meaning == document.project.source.meaning:
                show(found)

        return show_if_current

    def _ask_untrained(self, sample: Array | None) -> None:
        if sample is None:
            self._guesses.show_probabilities([], None)
            return
        job, show = partial(own_guesses, sample, self._with_heat), self._if_current(self._show_guesses)
        self._worker.submit(self, "own guesses", job, show, self._lab.notices.report, aside=True)

    def _show_guesses(self, found: OwnGuesses) -> None:
        self._guesses.show_probabilities(class_names(found.guesses), found.probabilities)
        self.heat_found.emit(found.heat)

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
            why = _("This is unlike every photo that it learned from.")
            self.answer.show_stranger(source, found.probabilities, why)
        else:
            self._show(found.probabilities)
        names = source.class_names
        self._photos.show_pictures(found.nearest, [Caption(names[each]) for each in found.nearest_labels])
        self._nearest.setVisible(len(found.nearest) > 0)
        self.heat_found.emit(found.heat if self._with_heat else None)
