"""Some samples with their true answers and the network's guesses: as captions, or as rows."""

from core.arrays import Array
from core.i18n import _, percent
from core.project.project import Project
from core.runs.metrics import Predictions
from core.samples.dataset import Dataset
from core.samples.input_kinds import input_kind
from core.samples.wording import input_cell_texts, input_names
from gui.widgets.gallery import Caption
from gui.widgets.sheet import SheetCells, one_line


def guess_captions(project: Project, predictions: Predictions, places: Array) -> list[Caption]:
    arrow = " → " if input_kind(project).reads_digits else "\n→ "
    pairs = zip(predictions.truth[places], predictions.guesses[places], strict=True)
    return [Caption(arrow.join(map(project.task.label_text, pair))) for pair in pairs]


def sample_cells(project: Project, dataset: Dataset, rows: Array) -> SheetCells:
    """The inputs of these rows, as the user gave them."""
    if texts := dataset.samples.texts:
        return SheetCells([_("Text")], len(rows), lambda index, _column: one_line(texts[rows[index]]))
    writers = input_cell_texts(project)
    return SheetCells(
        input_names(project), len(rows), lambda index, column: writers[column](dataset.inputs[rows[index]])
    )


def guess_cells(project: Project, dataset: Dataset, predictions: Predictions, places: Array) -> SheetCells:
    truth, guesses, answers = (
        predictions.truth[places],
        predictions.guesses[places],
        predictions.answers[places],
    )
    first = [_("True"), _("Guess"), *([_("Sure")] if answers.ndim == 2 else [])]
    inputs = sample_cells(project, dataset, predictions.rows[places])

    def cell(index: int, column: int) -> str:
        if column >= len(first):
            return inputs.text(index, column - len(first))
        if column == 2:
            return percent(float(answers[index, guesses[index]]), 0)
        return project.task.label_text((truth, guesses)[column][index])

    return SheetCells([*first, *inputs.headers], len(places), cell)
