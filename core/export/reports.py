"""A run's history and answers as CSV files. Answers need the thread that owns Keras."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from core.arrays import Array
from core.data.sources.messages import MessageSource
from core.data.sources.series import SeriesSource
from core.data.tables.spreadsheet import write_csv
from core.data.tables.table import Table
from core.i18n import _
from core.jobs.training import dataset_of
from core.jobs.weights import in_pieces, model_of
from core.runs.metrics import SPLIT_NAMES
from core.runs.run import Run
from core.samples.dataset import SPLITS
from core.samples.new_messages import encode_message_file
from core.samples.new_rows import encode_table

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

    dataset, used = dataset_of(run.project, run.checkpoint), run.project.layout
    real = {split: dataset.samples.real(dataset.rows(split)).tolist() for split in SPLITS}
    splits = {row: _(SPLIT_NAMES[split]) for split in SPLITS for row in real[split]}
    rows = sorted(splits)
    # A table's rows without a target are not in the dataset, and must not shift the numbers of the rest.
    numbers = (
        np.flatnonzero(~np.isnan(used.target.values))
        if used and used.target
        else np.arange(len(dataset.labels))
    )
    if isinstance(run.project.source, MessageSource):
        numbers = run.project.source.messages.rows
    assert run.checkpoint is not None
    task, predictor = dataset.task, Predictor(run.project, run.checkpoint)
    answers, _score = predictor.evaluate(dataset.inputs, dataset.labels, between, np.array(rows))
    # A picture does not fit in a cell.
    has_truth = not task.answers_with_picture
    if isinstance(source := run.project.source, SeriesSource):
        _write_forecasts(path, source, splits, answers)
        return
    lines = (
        [
            int(numbers[row]) + 1,
            splits[row],
            *([task.label_cell(dataset.labels[row])] if has_truth else []),
            *task.answer_cells(answer),
        ]
        for row, answer in zip(rows, answers, strict=True)
    )
    write_csv(
        path, [_("sample"), _("part"), *([_("true")] if has_truth else []), *task.answer_headers()], lines
    )


def _write_forecasts(path: Path, source: SeriesSource, splits: dict[int, str], answers: Array) -> None:
    """In the series' own units, whether the network learned its values or its changes."""
    rows, series = np.array(sorted(splits)), source.series
    scored = source.steps.only(rows)
    steps = zip(rows.tolist(), scored.places.tolist(), scored.in_series_units(answers), strict=True)
    lines: Iterator[list[str | float]] = (
        [
            series.calendar.text(place),
            splits[row],
            *map(float, (series.values[place], value, series.values[place - 1])),
        ]
        for row, place, value in steps
    )
    write_csv(path, [_("date"), _("part"), _("true"), _("forecast"), _("the same as last time")], lines)


def write_answers(path: Path, run: Run, table_path: Path, between: Callable[[], None]) -> tuple[str, ...]:
    """A copy of another table with the answers beside its rows. Gives notes for the user."""
    encode = encode_message_file if run.project.source.meaning.tokens else encode_table
    table, inputs, notes = encode(run.project, table_path)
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
