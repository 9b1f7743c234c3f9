"""A next-character network's results: which characters surprised it, and its hardest samples."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Array
from core.data.sequences.tokens import decode
from core.i18n import _, number
from core.project.tasks.next_character import NATS, NextCharacter, nats_text
from gui.panels.results.evaluation import Evaluation, EvaluationView
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import column, configured, label
from gui.widgets.sheet import Sheet, SheetCells
from gui.widgets.written import Passage, ink

_MOST_CHARACTERS = 1500
# The loss at which a character's tint is full, and how strong it then is.
_FULL_TINT_NATS, _FULL_TINT = 6, 0.7


class Surprises(EvaluationView):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._text = Passage(_("What surprised it"), "surprises")
        header = column(label(_("What surprised it"), "title"), label(tint_text(), "small", wrap=True), gap=0)
        self.setLayout(column(header, (self._text, 1), gap=6))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self._text.show_spans(
            (text, ink(theme.now.muted) if tint is None else ink(tint=theme.faded(theme.now.marker, tint)))
            for text, tint in surprises(evaluation)
        )


def tint_text() -> str:
    about = _("The stronger the tint, the higher that character’s loss, up to {nats} nats.")
    return about.format(nats=number(_FULL_TINT_NATS))


def surprises(evaluation: Evaluation) -> Iterator[tuple[str, float | None]]:
    """Each character with the opacity of its tint, or None if it was not guessed."""
    task, predictions, shown = evaluation.dataset.task, evaluation.predictions, 0
    assert isinstance(task, NextCharacter)
    vocabulary, is_list = task.source.vocabulary, task.alphabet.is_list
    for row, labels, answer in zip(predictions.rows, predictions.truth, predictions.answers, strict=True):
        if not is_list:
            # Nothing comes before a window's first character, so it is not guessed.
            yield decode(evaluation.dataset.inputs[row, :1], vocabulary), None
        for character, nats in zip(
            decode(labels[labels >= 0], vocabulary), answer[labels >= 0, NATS], strict=True
        ):
            yield character.replace("\n", "↵"), _FULL_TINT * min(1.0, float(nats) / _FULL_TINT_NATS)
            if character == "\n" and not is_list:
                yield "\n", None
        if is_list:
            yield "\n", None
        shown += task.counted(labels)
        if shown > _MOST_CHARACTERS:
            return


def hardest_cells(evaluation: Evaluation) -> SheetCells:
    task, predictions = evaluation.dataset.task, evaluation.predictions
    assert isinstance(task, NextCharacter)
    worst, losses = predictions.worst(), task.mean_nats(predictions.truth, predictions.answers)

    def cell(index: int, column: int) -> str:
        place = worst[index]
        text = task.label_text(predictions.truth[place]).replace("\n", "↵")
        return text if column else nats_text(float(losses[place]))

    return SheetCells([_("Loss"), _("Text")], len(worst), cell)


class HardestTexts(EvaluationView):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._sheet = configured(Sheet(_("Mistakes")), objectName="hardest-texts")
        self._sheet.chosen.connect(self._look_at)
        self._evaluation: Evaluation | None = None
        self._rows: Array = np.zeros(0, int)
        about = label(_("The samples with the highest loss, in nats a character."), "small", wrap=True)
        self.setLayout(column(about, (self._sheet, 1)))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        predictions = evaluation.predictions
        self._evaluation, self._rows = evaluation, predictions.rows[predictions.worst()]
        self._sheet.show_cells(*hardest_cells(evaluation))

    def _look_at(self, index: int) -> None:
        if self._evaluation and self.lab.document.weights:
            dataset, chosen = self._evaluation.dataset, self._rows[index]
            self.lab.focus.choose(dataset.inputs[chosen], dataset.labels[chosen])
