"""A text on the Data tab: how it reads, which characters it has, and one sample as tokens."""

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from core.data.sequences.tokens import PADDING, RESERVED, visible
from core.data.sources.texts import OwnText, TextSource
from core.i18n import _, number
from core.samples.dataset import Dataset
from core.samples.importing import with_other_text_form
from gui.state.lab import Lab
from gui.widgets.basics import button, column, configured, label, row
from gui.widgets.sheet import Sheet
from gui.widgets.view import View
from gui.widgets.written import NameList, Passage, ink

_MOST_NAMES, _MOST_CHARACTERS, _MOST_TOKENS = 120, 3000, 200


class TextPreview(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._names, self._text = NameList(_("Samples"), "data-names"), Passage(_("Samples"), "data-text")
        self._pages, self._about = QStackedWidget(), label(look="muted", wrap=True)
        self._pages.addWidget(self._names)
        self._pages.addWidget(self._text)
        self._switch = button("", self._read_otherwise, "link", name="text-form")
        self._vocabulary = configured(label(look="small", wrap=True), objectName="vocabulary")
        self.setLayout(column(row((self._about, 1), self._switch), (self._pages, 1), self._vocabulary))
        self.follow(self._redraw, lab.data.changed)

    def _redraw(self) -> None:
        source, dataset = self._lab.document.project.source, self._lab.data.dataset
        self._switch.setVisible(isinstance(source, OwnText))
        characters = source.vocabulary[len(RESERVED) :]
        listed = " ".join(map(visible, characters[:_MOST_TOKENS]))
        text = _("Vocabulary: {count} characters, one token for padding and one for “never seen”.")
        more = " …" if len(characters) > _MOST_TOKENS else ""
        self._vocabulary.setText(f"{text.format(count=number(len(characters)))}\n{listed}{more}")
        if not isinstance(source, TextSource):
            self._about.clear()
            self._text.clear()
            self._pages.setCurrentWidget(self._text)
        elif source.corpus.is_list:
            self._about.setText(_("Some of the names that train. The network learns to spell new ones."))
            self._switch.setText(_("Read it as one text"))
            self._names.show_names(_training_names(dataset) if dataset else [])
            self._pages.setCurrentWidget(self._names)
        else:
            about = _("The start of {count} characters. The network learns to guess each next one.")
            self._about.setText(about.format(count=number(len(source.corpus.text))))
            self._switch.setText(_("Read it as a list of names"))
            # Never so much of a short text that its test part shows.
            shown = min(
                _MOST_CHARACTERS, len(dataset.train) * source.context if dataset else _MOST_CHARACTERS
            )
            self._text.show_spans([(source.corpus.text[:shown], ink())])
            self._pages.setCurrentWidget(self._text)
        self._switch.setAccessibleName(self._switch.text())

    def _read_otherwise(self) -> None:
        document, action = self._lab.document, self._switch.text()
        self._lab.data.edit(
            "text form", with_other_text_form, lambda changed: document.edit(changed, action), is_slow=True
        )


def _training_names(dataset: Dataset) -> list[str]:
    return [dataset.task.label_text(labels) for labels in dataset.labels[dataset.train[:_MOST_NAMES]]]


class TextSample(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._generator = np.random.default_rng(0)
        self._tokens = configured(Sheet(_("Tokens")), objectName="sample-tokens")
        about = _(
            "Each character enters as its number in the vocabulary. "
            "At each position, the wanted output is the character that comes next."
        )
        another = button(_("Another sample"), self._choose_another, symbol="shuffle", name="another-sample")
        self.setLayout(column(label(about, "muted", wrap=True), row(None, another), (self._tokens, 1)))
        self.follow(self._redraw, lab.focus.changed, lab.document.changed)

    def _choose_another(self) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(self._generator.choice(dataset.train))

    def _redraw(self) -> None:
        focus, vocabulary = self._lab.focus, self._lab.document.project.source.vocabulary
        rows = []
        if vocabulary and focus.current:
            tokens, labels = focus.current[0].astype(int), focus.labels
            # A prompt has no labels but its own next characters.
            labels = np.append(tokens[1:], PADDING) if labels is None else labels
            for position, (token, wanted) in enumerate(zip(tokens.tolist(), labels.tolist(), strict=True), 1):
                target = f"{visible(vocabulary[wanted])} = {wanted}" if wanted > 0 else _("does not count")
                rows.append([number(position), visible(vocabulary[token]), str(token), target])
        self._tokens.show_rows([_("Position"), _("Character"), _("Token"), _("Wanted output")], rows)
