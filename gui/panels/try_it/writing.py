"""Asking a next-character network to write: from a prompt, all at once or one character at a time."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSlider, QStackedWidget

from core.arrays import Array
from core.data.sequences.tokens import NEVER_SEEN, RESERVED, encode, visible
from core.data.sequences.writing import Alphabet, drawn, next_probabilities
from core.i18n import _, number, percent
from core.jobs.weights import Model
from core.jobs.writing import LONGEST_NAME, alphabet_of, written
from core.samples.known_names import are_in_data
from gui.files.files import Files
from gui.state.focus import WritingRequest
from gui.state.lab import Lab
from gui.style import theme
from gui.threads.worker import Cancelled
from gui.widgets.bars import Bars
from gui.widgets.basics import Line, button, card, column, configured, describe, figure, label, row
from gui.widgets.message import Empty
from gui.widgets.view import View
from gui.widgets.written import NameList, Passage, ink, known_text

_NAMES, _LENGTH, _BARS = 20, 400, 12
# While the network trains, a long text would take too much of its time.
_LENGTH_IN_TRAINING = 100
_MOST_PROMPT_SHOWN = 300
# The slider counts tenths.
_HOTTEST = 20


class WritingPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab, self._focus = lab, lab.focus
        self._dice = np.random.default_rng()
        # Stands for the newest request to write. The worker gives up an older one.
        self._ticket = object()
        self._steps_wanted = 0
        left = column(self._prompt_card(), (figure(self._written_card(), _("What it writes")), 1), gap=12)
        self.setLayout(row((left, 3), (figure(self._bars_card(), _("The next character")), 2), gap=12))
        self.follow(self._show_request, lab.focus.changed, lab.document.changed)
        self.follow(self._ask, lab.focus.changed, lab.document.timeline.weights_changed)

    def _prompt_card(self) -> QFrame:
        self._prompt = configured(QPlainTextEdit(), objectName="prompt", tabChangesFocus=True)
        self._prompt.setAccessibleName(_("Prompt"))
        self._prompt.setFixedHeight(theme.px(76))
        self._prompt.textChanged.connect(self._take_prompt)
        self._temperature = configured(QSlider(Qt.Orientation.Horizontal), objectName="temperature")
        self._temperature.setRange(0, _HOTTEST)
        self._temperature.setPageStep(2)
        help = _("At 0 it always takes the likeliest character. The higher, the more chances it takes.")
        describe(self._temperature, _("Temperature"), help)
        self._temperature.valueChanged.connect(self._take_temperature)
        self._degrees = label(look="strong")
        self._unknown = configured(label(look="small", wrap=True), objectName="prompt-unknown")
        clear = button(_("Clear"), self._prompt.clear, "flat", "eraser", "prompt-clear")
        return card(
            row((Line(_("Prompt"), "title"), 1), clear),
            self._prompt,
            self._unknown,
            row(label(_("Temperature")), (self._temperature, 1), self._degrees),
        )

    def _written_card(self) -> QFrame:
        self._names = NameList(_("What it writes"), "written-names")
        self._text = Passage(_("What it writes"), "written-text")
        self._empty = Empty("pen", _("Press Train first: there is no network to ask yet."))
        self._pages, self._legend = QStackedWidget(), label(look="small", wrap=True)
        for page in (self._empty, self._names, self._text):
            self._pages.addWidget(page)
        self._legend.setObjectName("written-legend")
        self._again = button(_("Write again"), self._write_again, symbol="shuffle", name="write-again")
        return card(row((Line(_("What it writes"), "title"), 1), self._again), (self._pages, 1), self._legend)

    def _bars_card(self) -> QFrame:
        self._bars = configured(Bars(_("The next character"), theme.now.accent), objectName="next-character")
        self._bars_about, self._drawn = label(look="small", wrap=True), label(wrap=True)
        self._drawn.setObjectName("drawn-character")
        self._step = button(_("Add one character"), self._add_character, "primary", "step", "add-character")
        header = column(Line(_("The next character"), "title"), self._bars_about, gap=0)
        return card(header, (self._bars, 1), self._drawn, row(self._step, None))

    @property
    def _alphabet(self) -> Alphabet | None:
        return alphabet_of(self._lab.document.project)

    # What the user asks for

    def _take_prompt(self) -> None:
        self._drawn.clear()
        self._steps_wanted = 0
        self._focus.ask_to_write(replace(self._focus.writing, prompt=self._prompt.toPlainText()))

    def _take_temperature(self, tenths: int) -> None:
        self._focus.ask_to_write(replace(self._focus.writing, temperature=tenths / 10))

    def _write_again(self) -> None:
        self._focus.ask_to_write(replace(self._focus.writing, seed=self._focus.writing.seed + 1))

    def _show_request(self) -> None:
        request, alphabet = self._focus.writing, self._alphabet
        if alphabet is None:
            return
        with QSignalBlocker(self._prompt), QSignalBlocker(self._temperature):
            self._temperature.setValue(round(10 * request.temperature))
            if self._prompt.toPlainText() != request.prompt:
                self._prompt.setPlainText(request.prompt)
                self._prompt.moveCursor(QTextCursor.MoveOperation.End)
        self._degrees.setText(number(request.temperature, ".1f"))
        self._prompt.setPlaceholderText(
            _("Type how a name begins, or leave this empty.")
            if alphabet.is_list
            else _("Type how the text begins, or leave this empty.")
        )
        read = alphabet.read_part(request.prompt)
        tokens = encode(read, alphabet.vocabulary)
        unknown = dict.fromkeys(each for each, token in zip(read, tokens, strict=True) if token == NEVER_SEEN)
        text = _("It never saw these, and reads them all as one token: {characters}")
        self._unknown.setText(text.format(characters=" ".join(map(visible, unknown))))
        self._unknown.setVisible(bool(unknown))

    # What the network answers

    def _ask(self) -> None:
        weights, alphabet, request = self._lab.document.weights, self._alphabet, self._focus.writing
        worker, ticket = self._lab.worker, object()
        self._ticket = ticket
        self._again.setEnabled(bool(weights) and request.temperature > 0)
        self._step.setEnabled(bool(weights))
        if not (weights and alphabet):
            self._steps_wanted = 0
            self._pages.setCurrentWidget(self._empty)
            self._bars.show_probabilities([], None)
            self._bars_about.setText(_("After training, the chance of each character shows here."))
            self._legend.clear()
            self._drawn.clear()
            return

        def ask_next(model: Model) -> Array:
            return np.asarray(
                next_probabilities(model.predict, alphabet, [request.prompt], request.temperature)[0]
            )

        def between() -> None:
            worker.answer_urgent()
            if self._ticket is not ticket and weights.checkpoint:
                raise Cancelled

        def write(model: Model) -> tuple[list[str], list[bool] | None]:
            prompts = [request.prompt[-_MOST_PROMPT_SHOWN:]]
            length = _LENGTH if weights.checkpoint else _LENGTH_IN_TRAINING
            if alphabet.is_list:
                prompts, length = [prompts[0].rpartition("\n")[2]] * _NAMES, LONGEST_NAME
            texts = written(model, prompts, length, request.temperature, request.seed, between)
            return texts, are_in_data(weights.project.source, texts) if alphabet.is_list else None

        worker.ask(self, "next", weights, ask_next, partial(self._show_next, request, alphabet), urgent=True)
        worker.ask(self, "text", weights, write, lambda found: self._show_written(request, alphabet, *found))

    def _is_current(self, request: WritingRequest, alphabet: Alphabet) -> bool:
        is_same = request == self._focus.writing and alphabet == self._alphabet
        return is_same and bool(self._lab.document.weights)

    def _show_next(self, request: WritingRequest, alphabet: Alphabet, probabilities: Array) -> None:
        if not self._is_current(request, alphabet):
            return
        characters = probabilities[len(RESERVED) :]
        likeliest = len(RESERVED) + np.argsort(-characters, kind="stable")[:_BARS]
        names = [_character_name(alphabet, token) for token in likeliest]
        self._bars.show_probabilities(names, probabilities[likeliest])
        about = _("The likeliest at this temperature. All the others together have {chance}.")
        rest = max(0.0, 1 - float(probabilities[likeliest].sum()))
        self._bars_about.setText(about.format(chance=percent(rest, 0)))
        if self._steps_wanted:
            self._steps_wanted -= 1
            self._draw(request, alphabet, probabilities)

    def _show_written(
        self, request: WritingRequest, alphabet: Alphabet, texts: list[str], in_data: list[bool] | None
    ) -> None:
        if not self._is_current(request, alphabet):
            return
        if alphabet.is_list:
            self._names.show_names(texts, in_data)
            self._legend.setText(known_text(in_data))
        else:
            prompt = request.prompt[-_MOST_PROMPT_SHOWN:]
            self._text.show_spans([(prompt, ink(bold=True)), (texts[0][len(prompt) :], ink())])
            about = _("It reads only the last {count} characters. The prompt is in bold.")
            self._legend.setText(about.format(count=number(alphabet.context)))
        self._pages.setCurrentWidget(self._names if alphabet.is_list else self._text)

    # One character at a time

    def _add_character(self) -> None:
        """It is drawn when the bars for the prompt as it now stands have come."""
        self._steps_wanted += 1
        self._ask()

    def _draw(self, request: WritingRequest, alphabet: Alphabet, probabilities: Array) -> None:
        token = int(drawn(probabilities[None], self._dice.random(1))[0])
        character, name = alphabet.vocabulary[token], request.prompt.rpartition("\n")[2]
        text = _("It drew “{character}”, which had a chance of {chance}.")
        said = [text.format(character=_character_name(alphabet, token), chance=percent(probabilities[token]))]
        in_data = are_in_data(self._lab.document.project.source, [name]) if alphabet.is_list else None
        if character == "\n" and in_data:
            text = _("“{name}” is really in the data.") if in_data[0] else _("“{name}” is new.")
            said.append(text.format(name=name))
        self._drawn.setText(" ".join(said))
        self._focus.ask_to_write(replace(request, prompt=request.prompt + character))


def _character_name(alphabet: Alphabet, token: int) -> str:
    character = alphabet.vocabulary[token]
    names = {" ": _("space"), "\n": _("end") if alphabet.is_list else _("new line")}
    return names.get(character) or visible(character)
