"""The line above a network that reads text: the text that is going through it, and what it answers."""

import numpy as np
from PySide6.QtWidgets import QLineEdit

from core.arrays import Array
from core.data.sequences.tokens import visible
from core.i18n import _
from core.inside.sequence import text_length
from core.jobs.writing import alphabet_of
from gui.panels.inside.subject import Subject
from gui.widgets.basics import Line, button, configured, describe, row
from gui.widgets.inside import ink
from gui.widgets.view import View

# A field of one line cannot hold a line break, so this sign stands for it.
_BREAK = visible("\n")
_GUESSES = 3


class TextBar(View):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject, self._focus = subject, subject.lab.focus
        self._field = configured(QLineEdit(), objectName="inside-text", clearButtonEnabled=True)
        self._field.setPlaceholderText(_("Type a text to send through the network"))
        describe(self._field, _("Type a text to send through the network"))
        self._field.textEdited.connect(self._take_text)
        self._is_typing = False
        another = button(_("Another"), subject.choose_another, symbol="shuffle", name="inside-another")
        another.setToolTip(_("Another sample of the data"))
        self._answer = configured(Line(look="strong"), objectName="inside-answer")
        self.setLayout(row((self._field, 1), another, (self._answer, 1)))
        self.follow(self._show_text, self._focus.changed)
        self.follow(self._ask, subject.changed)

    def _take_text(self, text: str) -> None:
        self._is_typing = True
        self._focus.type_text(text.replace(_BREAK, "\n"))
        self._is_typing = False

    def _show_text(self) -> None:
        if not self._is_typing:
            is_prompt = alphabet_of(self._subject.project) and self._focus.labels is None
            # A name begins after a line break, which nobody types.
            text = self._focus.writing.prompt if is_prompt else self._focus.text.removeprefix("\n")
            self._field.setText(text[-self._field.maxLength() :].replace("\n", _BREAK))
        self._ask(urgent=True)

    def _ask(self, urgent: bool = False) -> None:
        if (current := self._focus.current) and self._subject.project.source.vocabulary:
            tokens = current[0]
            self._subject.ask(
                self,
                lambda model: model.answers(tokens[None])[0],
                lambda answer: self._show_answer(tokens, answer),
                urgent,
            )

    def _show_answer(self, tokens: Array, answer: Array) -> None:
        source = self._subject.project.source
        if source.classes:
            name, chance = source.class_names[int(answer.argmax())], ink.share_text(float(answer.max()), 0)
            self._answer.setText(_("It says {name} ({chance})").format(name=name, chance=chance))
            return
        probabilities = answer[text_length(tokens) - 1]
        guesses = [
            f"“{visible(source.vocabulary[token])}” {ink.share_text(probabilities[token], 0)}"
            for token in np.argsort(-probabilities, kind="stable")[:_GUESSES].tolist()
        ]
        text = _("Next:   {guesses}")
        self._answer.set_wordings(
            *(text.format(guesses="   ".join(guesses[:count])) for count in range(_GUESSES, 0, -1))
        )
