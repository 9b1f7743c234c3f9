"""A run's history and answers as CSV files. Answers need the thread that owns Keras."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from core.data.tables.spreadsheet import write_csv
from core.data.tables.table import Table
from core.export.writers import input_writer
from core.i18n import _
from core.jobs.training import dataset_of
from core.jobs.weights import in_pieces, model_of
from core.runs.metrics import SPLIT_NAMES
from core.runs.run import Run
from core.samples.dataset import SPLITS

_ROWS_AT_ONCE = 256


def write_history(path: Path, run: Run) -> None:
    """The columns have the names that Keras gives them. The app's own come after them."""
    metric = run.project.task.metric.name
    header = ["epoch", "loss", metric]
    rows = [[point.epoch, point.train.loss, point.train.metric] for point in run.history]
    validation = [point.validation for point in run.history if point.validation]
    if run.project.data.has_validation:
        header += ["val_loss", f"val_{metric}"]
        rows = [[*row, score.loss, score.metric] for row, score in zip(rows, validation, strict=True)]
    if any(score.balanced_accuracy is not None for score in validation):
        header.append("val_balanced_accuracy")
        rows = [[*row, score.lead] for row, score in zip(rows, validation, strict=True)]
    if run.project.training.patience and run.state == "finished":
        header.append("kept")
        kept = run.kept_epoch
        rows = [[*row, int(row[0] == kept)] for row in rows]
    write_csv(path, header, rows)


def write_predictions(path: Path, run: Run, between: Callable[[], None]) -> None:
    """The answer for each sample of the run's own data, with its part and the truth."""
    from core.engine.predictor import Predictor

    dataset = dataset_of(run.project, run.checkpoint)
    real = {split: dataset.samples.real(dataset.rows(split)).tolist() for split in SPLITS}
    parts = dict(sorted({row: _(SPLIT_NAMES[split]) for split in SPLITS for row in real[split]}.items()))
    assert run.checkpoint is not None
    predictor = Predictor(run.project, run.checkpoint)
    answers, _score = predictor.evaluate(dataset.inputs, dataset.labels, between, np.array(list(parts)))
    write_csv(path, *input_writer(run.project).predictions(dataset, parts, answers))


def write_answers(path: Path, run: Run, table_path: Path, between: Callable[[], None]) -> tuple[str, ...]:
    """A copy of another table with the answers beside its rows. Gives notes for the user."""
    table, inputs, notes = input_writer(run.project).table_to_answer(table_path)
    assert run.checkpoint is not None
    task, model = run.project.task, model_of(run.project, run.checkpoint)
    answers = map(task.answer_cells, in_pieces(model.answers, between)(inputs))
    lines = ([*cells, *answer] for cells, answer in zip(_rows_of(table, between), answers, strict=True))
    write_csv(path, [*(column.name for column in table.columns), *task.answer_headers()], lines)
    return tuple(notes)


def _rows_of(table: Table, between: Callable[[], None]) -> Iterator[tuple[str | float, ...]]:
    for first in range(0, table.rows, _ROWS_AT_ONCE):
        between()
        yield from zip(
            *(column.cells(slice(first, first + _ROWS_AT_ONCE)) for column in table.columns), strict=True
        )
