"""A network's answer about one sample: its guess, how sure it is, and a bar for each class."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QWidget

from core.arrays import Array
from core.data.sources import Source
from core.i18n import _, percent, value_text
from core.project.tasks.classification import is_unsure
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.bars import Bars
from gui.widgets.basics import Line, column, label, restyle, row
from gui.widgets.view import View


class Answer(QWidget):
    def __init__(self, name: str = "guess", large: bool = False, on_one_line: bool = False) -> None:
        super().__init__()
        self.guess = label(look="giant") if large else Line(look="figure")
        self.guess.setObjectName(name)
        self.remark, self.bars = label(look="muted", wrap=True), Bars(_("Chance of each class"))
        self.remark.setObjectName(f"{name}-verdict")
        self._is_on_one_line = on_one_line
        self._is_large, self.heading = large, column(self.guess, self.remark, gap=0)
        if on_one_line:
            self.heading.setDirection(QBoxLayout.Direction.LeftToRight)
            self.heading.setStretchFactor(self.remark, 3)
        if large:
            for text in (self.guess, self.remark):
                text.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
                text.setFixedWidth(theme.px(96))
            self.heading.setStretchFactor(self.remark, 1)
        self.setLayout((row if large else column)(self.heading, (self.bars, 1), gap=4))

    def show_nothing(self, source: Source, hint: str) -> None:
        self.guess.clear()
        self.heading.setStretchFactor(self.guess, 0)
        self.remark.setText(hint)
        self.bars.show_probabilities(source.class_names, None)

    def show_answer(self, source: Source, answer: Array) -> None:
        if not source.classes:
            self.show_nothing(source, _("predicted {name}").format(name=source.target_name))
            self.guess.setText(value_text(float(answer)))
            return
        unsure, probability = bool(is_unsure(answer)), percent(float(answer.max()), 0)
        name = source.class_names[int(answer.argmax())]
        self.heading.setStretchFactor(self.guess, 3 if self._is_on_one_line else 0)
        # From the back of a room, a giant digit is believed whatever the small print says.
        self.guess.setText("?" if unsure and self._is_large else name)
        restyle(self.guess, "unsure", unsure)
        text = _("Not sure. Its best guess has only {chance}.") if unsure else _("{chance} sure")
        if unsure and self._is_large:
            text = _("Not sure. Its best guess, {name}, has only {chance}.")
        self.remark.setText(text.format(name=name, chance=probability))
        self.bars.show_probabilities(source.class_names, answer)

    def show_stranger(self, source: Source, probabilities: Array, why: str) -> None:
        """For a sample that is unlike every class, however sure the network is."""
        self.show_answer(source, probabilities)
        self.guess.setText(_("Not sure"))
        restyle(self.guess, "unsure", True)
        sums = _("The bars must still add up to 100%.")
        self.remark.setText(why if self._is_on_one_line else f"{why} {sums}")
        self.bars.dim()


class FocusAnswer(View):
    """The answer of the run on screen about the sample in focus, kept up to date."""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self.answer = lab, Answer()
        self.setLayout(column(label(_("The network says"), "title"), (self.answer, 1)))
        self.follow(self._ask, lab.focus.changed, lab.document.timeline.weights_changed)

    def _ask(self) -> None:
        source, weights, current = (
            self._lab.document.project.source,
            self._lab.document.weights,
            self._lab.focus.current,
        )
        if not (weights and current):
            self.answer.show_nothing(source, _("Press Train first: there is no network to ask yet."))
            return

        if source.meaning.tokens and not self._lab.focus.text.strip():
            self.answer.show_nothing(source, _("There is no text to read yet."))
            return

        def show(answer: Array) -> None:
            if self._lab.document.weights:
                self.answer.show_answer(source, answer)

        sample = current[0]
        self._lab.worker.ask(
            self, "answer", weights, lambda model: model.answers(sample[None])[0], show, urgent=True
        )
