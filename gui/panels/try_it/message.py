"""Asking about a text: type it, and see which of its parts mattered."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit

from core.i18n import _
from core.jobs.text_saliency import TextSaliency, text_saliency
from core.samples.new_messages import message_notes
from gui.files.files import Files
from gui.panels.try_it.answer import FocusAnswer
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, button, card, column, configured, label, row
from gui.widgets.message import Message
from gui.widgets.view import View
from gui.widgets.written import Passage, ink

# In log-odds. A part that moves the guess less than this is never tinted in full.
_TELLING = 0.5
_SHORT = 40


class MessagePage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab = lab
        self._generator = np.random.default_rng(0)
        self._typed = configured(
            QPlainTextEdit(), objectName="message-text", accessibleName=_("Text"), tabChangesFocus=True
        )
        self._typed.setPlaceholderText(_("Type a text here"))
        self._typed.textChanged.connect(self._read)
        self._truth, self._notes = Line(look="small"), Message("message-notes")
        self._mattered, self._legend = (
            Passage(_("What mattered"), "text-mattered"),
            label(look="small", wrap=True),
        )
        self._answer = FocusAnswer(lab)
        buttons = row(
            button(_("Another sample"), self._choose_another, symbol="shuffle", name="another-message"),
            button(
                _("Predict a whole file…"), files.exporter.predict_file, symbol="table", name="predict-file"
            ),
            None,
        )
        asking = card(
            Line(_("Ask about a text"), "title"), (self._typed, 1), self._notes, self._truth, buttons
        )
        why = card(Line(_("What mattered"), "title"), (self._mattered, 1), self._legend)
        self.setLayout(row((column((asking, 1), (why, 1), gap=12), 3), (card(self._answer), 2), gap=12))
        self.follow(self._redraw, lab.focus.changed)
        self.follow(self._ask, lab.focus.changed, lab.document.timeline.weights_changed)

    def _read(self) -> None:
        if self._lab.document.project.source.meaning.tokens:
            self._lab.focus.type_text(self._typed.toPlainText())

    def _choose_another(self) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(self._generator.choice(dataset.previewed))

    def _redraw(self) -> None:
        project, current, text = self._lab.document.project, self._lab.focus.current, self._lab.focus.text
        if not (project.source.meaning.tokens and current):
            return
        if text != self._typed.toPlainText():
            with QSignalBlocker(self._typed):
                self._typed.setPlainText(text)
        sample, truth = current
        self._truth.setText(
            "" if truth is None else _("True answer: {name}").format(name=project.task.label_text(truth))
        )
        notes = message_notes(project, [text], sample[None])
        self._notes.say("warning", "", " ".join(notes))
        self._notes.setVisible(bool(notes))

    def _ask(self) -> None:
        weights, text = self._lab.document.weights, self._lab.focus.text
        if not (weights and weights.project.source.meaning.tokens and text.strip()):
            self._mattered.clear()
            untrained = _("Press Train first: there is no network to ask yet.")
            self._legend.setText(
                _("Type a text, and the parts that decide the guess are tinted here.")
                if weights
                else untrained
            )
            return

        def show(found: TextSaliency) -> None:
            if self._lab.document.weights and text == self._lab.focus.text:
                self._show(found, weights.project.source.class_names[found.guess])

        self._lab.worker.ask(self, "what mattered", weights, lambda model: text_saliency(model, text), show)

    def _show(self, found: TextSaliency, guess: str) -> None:
        strengths = np.clip(found.drops / max(_TELLING, found.drops.max()), 0, 1).tolist()
        # In a short text each letter has its own tint, which needs room to be seen.
        written = partial(ink, size=32) if sum(map(len, found.parts)) <= _SHORT else ink
        self._mattered.show_spans(
            span
            for part, strength in zip(found.parts, strengths, strict=True)
            for span in (
                (part.rstrip(), written(tint=theme.faded(theme.now.marker, 0.6 * strength))),
                (part.removeprefix(part.rstrip()), written()),
            )
        )
        legend = _("The deeper the tint, the less sure it is of “{name}” when that part is hidden.")
        if max(strengths) < 0.1:
            legend = _("No one part decides it: whichever is hidden, it stays as sure of “{name}”.")
        self._legend.setText(legend.format(name=guess))
