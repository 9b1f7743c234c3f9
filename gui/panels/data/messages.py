"""Texts to classify on the Data tab: some with their classes, and one as tokens."""

import numpy as np

from core.data.sequences.pieces import tokenized
from core.data.sequences.tokens import NEVER_SEEN, RESERVED, visible
from core.i18n import _, number
from gui.state.lab import Lab
from gui.widgets.basics import Line, button, column, configured, label, row
from gui.widgets.sheet import Sheet, one_line
from gui.widgets.view import View


class MessagePreview(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._sheet = configured(Sheet(_("Samples")), objectName="data-messages")
        self._vocabulary = configured(label(look="small", wrap=True), objectName="vocabulary")
        self._sheet.chosen.connect(self._look_at)
        self.setLayout(column((self._sheet, 1), self._vocabulary))
        self.follow(self._redraw, lab.data.changed)

    def _redraw(self) -> None:
        source, dataset = self._lab.document.project.source, self._lab.data.dataset
        if not (dataset and dataset.samples.texts):
            self._sheet.show_rows([], [])
            self._vocabulary.setText("" if self._lab.data.problem else _("Loading…"))
            return
        texts, names = dataset.samples.texts, source.class_names

        def cell(place: int, part: int) -> str:
            sample = dataset.train[place]
            return one_line(texts[sample]) if part else names[dataset.labels[sample]]

        self._sheet.show_cells(
            [source.target_name, source.shown(source.meaning.text_column)], len(dataset.train), cell
        )
        about = _(
            "The training texts, with {count} different tokens. The network reads up to {length} of a text."
        )
        count = len(source.vocabulary) - len(RESERVED)
        self._vocabulary.setText(about.format(count=number(count), length=number(source.shape[0])))

    def _look_at(self, place: int) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(dataset.train[place])


class MessageSample(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._generator = np.random.default_rng(0)
        self._text, self._tokens = (
            Line(look="strong"),
            configured(Sheet(_("Tokens")), objectName="sample-tokens"),
        )
        about = _(
            "The text is cut into tokens, and each enters as its number in the vocabulary. "
            "One that fewer than two training texts have is “never seen”, 1. "
            "Zeros before them fill up the row."
        )
        another = button(_("Another sample"), self._choose_another, symbol="shuffle", name="another-sample")
        self.setLayout(
            column(label(about, "muted", wrap=True), row((self._text, 1), another), (self._tokens, 1))
        )
        self.follow(self._redraw, lab.focus.changed, lab.document.changed)

    def _choose_another(self) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(self._generator.choice(dataset.train))

    def _redraw(self) -> None:
        focus, tokens = self._lab.focus, self._lab.document.project.source.meaning.tokens
        rows = []
        if tokens and focus.current:
            places = np.trim_zeros(focus.current[0], "f").tolist()
            pairs = zip(tokenized(focus.text, tokens), places, strict=False)
            for position, (token, place) in enumerate(pairs, len(focus.current[0]) - len(places) + 1):
                entering = _("1 (never seen)") if place == NEVER_SEEN else str(place)
                rows.append([number(position), "".join(map(visible, token)), entering])
        self._text.setText(one_line(focus.text))
        self._tokens.show_rows([_("Position"), _("Token"), _("Number")], rows)
