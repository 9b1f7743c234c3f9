"""What a next-character network writes, as it learns."""

from PySide6.QtWidgets import QStackedWidget

from core.i18n import _, number
from core.jobs.weights import Model
from core.jobs.writing import USUAL_TEMPERATURE, alphabet_of, written
from core.samples.known_names import are_in_data
from gui.state.lab import Lab
from gui.widgets.basics import column, label
from gui.widgets.message import Empty
from gui.widgets.view import View
from gui.widgets.written import NameList, Passage, ink, known_text

# Texts are written side by side, so many short ones cost training less than one long one.
_NAMES, _NAME_LENGTH = 32, 30
_TEXTS, _TEXT_LENGTH = 10, 48


class LiveWriting(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._names, self._texts = NameList(_("Samples"), "live-names"), Passage(_("Samples"), "live-texts")
        self._empty, self._pages = Empty("pen"), QStackedWidget()
        for page in (self._empty, self._names, self._texts):
            self._pages.addWidget(page)
        about = _("The same dice each time, so only the learning changes it. Temperature {temperature}.")
        about = about.format(temperature=number(USUAL_TEMPERATURE, "g"))
        header = column(label(_("What it writes"), "title"), label(about, "small", wrap=True), gap=0)
        self._legend = label(look="small", wrap=True)
        self.setLayout(column(header, (self._pages, 1), self._legend, gap=6))
        self.follow(self._ask, lab.data.changed, lab.document.timeline.weights_changed)

    def _ask(self) -> None:
        weights, problem = self._lab.document.weights, self._lab.data.problem
        alphabet = alphabet_of(weights.project) if weights else None
        if not (weights and alphabet):
            self._empty.text.setText(str(problem or _("Press Train, and watch noise turn into words.")))
            self._pages.setCurrentWidget(self._empty)
            self._legend.clear()
            return
        count, length = (_NAMES, _NAME_LENGTH) if alphabet.is_list else (_TEXTS, _TEXT_LENGTH)
        worker = self._lab.worker

        def write(model: Model) -> tuple[list[str], list[bool] | None]:
            texts = written(model, [""] * count, length, USUAL_TEMPERATURE, 0, worker.answer_urgent)
            return texts, are_in_data(weights.project.source, texts) if alphabet.is_list else None

        worker.ask(self, "writing", weights, write, lambda found: self._show(alphabet.is_list, *found))

    def _show(self, is_list: bool, texts: list[str], in_data: list[bool] | None) -> None:
        if not self._lab.document.weights:
            return
        if is_list:
            self._names.show_names(texts, in_data)
            self._legend.setText(known_text(in_data))
        else:
            self._texts.show_spans([("\n\n".join(text.replace("\n", "↵") for text in texts), ink())])
            self._legend.setText(_("Each sample starts from nothing. ↵ is a line break."))
        self._pages.setCurrentWidget(self._names if is_list else self._texts)
