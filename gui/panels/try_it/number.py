"""The pad's answer: the whole number, and the bars of the digit that is chosen."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from core.data.handwriting.whole_numbers import WholeNumber
from core.data.sources import SOURCES, Source
from core.i18n import _, number, percent
from core.project.tasks.classification import is_unsure
from core.samples.number_answers import ink_note, is_doubtful, shown_text
from gui.panels.try_it.answer import Answer
from gui.style import theme
from gui.widgets.basics import Line, configured, icon_button, label, restyle, row

# The most characters and lines that each size of text has room for. Longer numbers wrap in the smallest.
_LOOKS = (("number", 8, 1), ("figure", 16, 2))
_LOOKS_BESIDE_BARS = (("number", 5, 1), ("figure", 10, 2))
_LONGEST = 40


class NumberAnswer(Answer):
    # The user asks for the digit this many places further on.
    stepped = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name, large=True)
        self._chosen = configured(Line(look="muted"), objectName="chosen-digit")
        self._chosen.setAlignment(Qt.AlignmentFlag.AlignCenter)
        earlier = icon_button("left", _("The digit before"), lambda: self.stepped.emit(-1), "digit-before")
        later = icon_button("right", _("The next digit"), lambda: self.stepped.emit(1), "digit-next")
        self._stepper = QWidget()
        self._stepper.setMinimumWidth(theme.px(170))
        self._stepper.setLayout(row(earlier, (self._chosen, 1), later, gap=4))
        self.note = configured(label(look="muted", wrap=True), objectName="digit-note")
        self.heading.addWidget(self._stepper)
        self._arrange(is_long=False)

    def _arrange(self, is_long: bool, look: str = "giant") -> None:
        """One digit stands beside its bars, and a number above them. A projector has no room above."""
        layout, directions = self.layout(), QBoxLayout.Direction
        assert isinstance(layout, QBoxLayout)
        is_above = is_long and (theme.now.scale == 1 or look == "title")
        layout.setDirection(directions.TopToBottom if is_above else directions.LeftToRight)
        layout.setSpacing(theme.px(4 if is_above else 12))
        widest = self.maximumWidth() if is_above else theme.px(240 if is_long else 96)
        for text in (self.guess, self.remark):
            text.setMaximumWidth(widest)
        self.heading.setStretchFactor(self.remark, 0 if is_above else 1)
        restyle(self.guess, "look", look)
        self.guess.setWordWrap(look == "title")
        self._stepper.setVisible(is_long)
        self.say("")

    def say(self, *sentences: str) -> None:
        self.note.setText(" ".join(filter(None, sentences)))
        self.note.setVisible(any(sentences))

    def show_nothing(self, source: Source, hint: str) -> None:
        self._arrange(is_long=False)
        super().show_nothing(source, hint)

    def show_number(self, read: WholeNumber, chosen: int, explanation: str = "") -> None:
        digit, text = read.digits[chosen], shown_text(read)
        lines = text.split("\n")
        looks = _LOOKS if theme.now.scale == 1 else _LOOKS_BESIDE_BARS
        fitting = (look for look, long, high in looks if max(map(len, lines)) <= long and len(lines) <= high)
        look = next(fitting, "title") if len(text) > 1 else "giant"
        self._arrange(len(text) > 1, look)
        self.show_answer(SOURCES["mnist"], digit.probabilities)
        self.say(ink_note(read), explanation)
        if len(read.digits) == 1 and (is_unsure(digit.probabilities) or not is_doubtful(read)):
            self.guess.setText(text)
        else:
            self._show_whole(read, " ".join(lines) if look == "title" else text)
        caption = _("Digit {place} of {count}").format(
            place=number(chosen + 1), count=number(len(read.digits))
        )
        self._chosen.setText(caption)

    def _show_whole(self, read: WholeNumber, text: str) -> None:
        is_sure = not is_doubtful(read)
        if not is_sure and "?" not in text:
            text = "?" if len(text) == 1 else f"{text} ?"
        self.guess.setText(text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…")
        restyle(self.guess, "unsure", not is_sure)
        remark = _("{chance} sure") if is_sure else _("Not sure. Its best guess is {number}.")
        best = read.text.replace("\n", " ")
        best = best if len(best) <= _LONGEST else f"{best[:_LONGEST]}…"
        self.remark.setText(remark.format(chance=percent(read.confidence, 0), number=best))
