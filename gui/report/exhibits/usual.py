"""What the Data and Results tabs show of pictures, points, rows and texts, with classes or a number."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.i18n import N_, _, number
from core.runs.roc import positive_class, roc_of
from gui.panels.results.by_class import class_cells, mean_f1_text
from gui.panels.results.evaluation import Evaluation
from gui.panels.results.guesses import guess_captions, guess_cells, sample_cells
from gui.panels.results.run_table import shortened
from gui.report import widgets
from gui.report.blocks import Block, Illustration, Paragraph, PrintedTable
from gui.report.findings import Findings
from gui.widgets.gallery import Caption
from gui.widgets.kind_views import views_of
from gui.widgets.scatter import answers_over, can_plot, dataset_bounds
from gui.widgets.sheet import SheetCells

_SAMPLES, _MISTAKES, _PICTURES = 5, 10, 40
_MOST_COLUMNS, _MOST_NAMES, _MOST_CLASSES, _LONGEST_CELL = 16, 60, 100, 200
_PARTS = {"train": N_("training part"), "validation": N_("validation part"), "test": N_("test part")}


def first_rows(cells: SheetCells, count: int = _MISTAKES, numeric: Sequence[int] = ()) -> PrintedTable:
    """More columns than a page can hold are not even written."""
    columns = range(min(len(cells.headers), _MOST_COLUMNS))
    rows = [
        [shortened(cells.text(row, column), _LONGEST_CELL) for column in columns]
        for row in range(min(count, cells.rows))
    ]
    headers = [shortened(header, _LONGEST_CELL) for header in cells.headers[:_MOST_COLUMNS]]
    if len(cells.headers) > _MOST_COLUMNS:
        return PrintedTable([*headers, "…"], [[*row, "…"] for row in rows], numeric)
    return PrintedTable(headers, rows, numeric)


def about_part(evaluation: Evaluation, first: str, *sentences: str) -> str:
    """Its first sentence names the part, as in “Confusion matrix (test part).”"""
    return " ".join([f"{first.removesuffix('.')} ({_(_PARTS[evaluation.split])}).", *sentences])


def _confusion_height(classes: int) -> int:
    """Past 30 classes its cells hold no numbers, so they may be small."""
    return 440 if classes > 30 else min(640, max(290, 60 + 34 * classes))


class Exhibits:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.project, self.source, self.dataset = findings.project, findings.project.source, findings.dataset

    def samples(self) -> Iterator[Block]:
        """Never those of the test part."""
        dataset, preview = self.dataset, views_of(self.source).preview
        rows = np.random.default_rng(0).permutation(dataset.shown_train)
        if preview == "gallery":
            labels = dataset.labels[rows[:_PICTURES]]
            captions = [Caption(dataset.task.label_text(each)) for each in labels] if labels.ndim == 1 else []
            gallery = partial(widgets.gallery, dataset.inputs[rows[:_PICTURES]], captions, most_rows=2)
            yield Illustration(_("Some of the training samples."), [gallery], 0)
        elif preview == "plane":
            plane = partial(widgets.plane, self.project, dataset)
            yield Illustration(
                _("The samples, without the test part."), [lambda: widgets.narrow(plane())], 330
            )
        elif dataset.samples.texts or not self.source.vocabulary:
            yield from self._sample_rows(rows[:_SAMPLES])

    def _sample_rows(self, rows: Array) -> Iterator[Block]:
        dataset, target = self.dataset, self.source.target_name
        inputs = sample_cells(self.project, dataset, rows)

        def cell(row: int, column: int) -> str:
            if column:
                return inputs.text(row, column - 1)
            return dataset.task.label_text(dataset.labels[rows[row]])

        if len(inputs.headers) > 1:
            names = [*inputs.headers[:_MOST_NAMES], *(["…"] if len(inputs.headers) > _MOST_NAMES else [])]
            about = _("It predicts “{target}” from: {inputs}.")
            yield Paragraph(about.format(target=target, inputs=", ".join(names)))
        yield Paragraph(_("Some of the training samples."), "note", leads=True)
        yield first_rows(SheetCells([target, *inputs.headers], len(rows), cell))

    def answers(self, evaluation: Evaluation) -> Iterator[Block]:
        names, predictions = self.source.class_names, evaluation.predictions
        shown: list[tuple[str, Callable[[], QWidget]]] = []
        if names:
            shown.append((_("Confusion matrix"), partial(widgets.confusion, names, predictions.confusion)))
        else:
            scatter = partial(widgets.predicted_against_actual, self.source, predictions)
            shown.append((_("Predicted against actual"), scatter))
        if can_plot(self.source) and not self.source.vocabulary:
            over = answers_over(self.findings.model, dataset_bounds(self.project, self.dataset))
            title = _("Beside it, the network’s answers over the training and validation samples")
            shown.append((title, partial(widgets.plane, self.project, self.dataset, over)))
        elif len(names) == 2:
            shown += self._roc(evaluation)
        caption = about_part(evaluation, *(f"{title}." for title, _make in shown))
        makers = [make for _title, make in shown]
        if len(makers) == 1 and len(names) <= 5:
            makers = [lambda: widgets.narrow(shown[0][1]())]
        yield Illustration(caption, makers, _confusion_height(len(names)))
        if names and len(names) <= _MOST_CLASSES:
            yield first_rows(class_cells(names, predictions), len(names), numeric=range(1, 5))
        if names:
            yield Paragraph(mean_f1_text(predictions), "note")

    def _roc(self, evaluation: Evaluation) -> Iterator[tuple[str, Callable[[], QWidget]]]:
        positive = positive_class(self.dataset.labels[self.dataset.train])
        if roc := roc_of(evaluation.predictions, positive):
            recalls = evaluation.predictions.precision_and_recall()[1]
            handle = 1 - float(recalls[1 - positive]), float(recalls[positive])
            title = _("Beside it, the ROC curve for “{name}”").format(name=self.source.class_names[positive])
            yield title, partial(widgets.roc_curve, roc, handle)

    def mistakes(self, evaluation: Evaluation) -> Iterator[Block]:
        predictions, worst = evaluation.predictions, evaluation.predictions.worst()
        sentences = [_("The largest errors first.")]
        if self.source.classes:
            count = _("Wrong: {wrong} of {count}.").format(
                wrong=number(len(worst)), count=number(len(predictions.rows))
            )
            sentences = [count, _("The most confident mistakes first.")]
        if views_of(self.source).live_picture == "gallery":
            worst = worst[:_PICTURES]
            pictures = self.dataset.inputs[predictions.rows[worst]]
            gallery = partial(
                widgets.gallery, pictures, guess_captions(self.project, predictions, worst), most_rows=3
            )
            yield Illustration(
                about_part(evaluation, *sentences, _("Captions: true → guessed.")), [gallery], 0
            )
        else:
            yield Paragraph(about_part(evaluation, *sentences), "note", leads=True)
            yield first_rows(guess_cells(self.project, self.dataset, predictions, worst))
