"""A series: its values as a table, from which the script cuts the windows."""

import csv
import io
from collections.abc import Iterator
from typing import BinaryIO, ClassVar

import numpy as np

from core.arrays import Array
from core.data.preparation import Preparation
from core.data.sequences.forecasting import span_of
from core.data.sources.series import SeriesSource
from core.export.inputs.writer import InputWriter, Spreadsheet
from core.export.syntax import Lines, Uses, comment, literal, splits_of
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.samples.dataset import SPLITS, Dataset


class SeriesWriter(InputWriter):
    suffix = ".csv"
    reads = "series"
    uses: ClassVar[Uses] = {"core.data.sequences.forecasting": ["run_on"]}
    argument = "values, ahead=1"

    def write_data(self, file: BinaryIO, dataset: Dataset) -> None:
        source = self.project.source
        assert isinstance(source, SeriesSource)
        series, places = source.series, source.places
        parts = {place: split for split in SPLITS for place in places[dataset.rows(split)].tolist()}
        text = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(text)
        writer.writerow(["date", "value", "part"])
        for place, value in enumerate(series.values.tolist()):
            writer.writerow(
                [series.calendar.text(place), "" if np.isnan(value) else value, parts.get(place, "")]
            )
        text.detach()

    def libraries(self) -> set[str]:
        return {"pd"}

    def load(self, path: str, task: TaskWriter) -> Lines:
        language, meaning = self.language, self.project.source.meaning
        lines = [
            language.pick(python=f"table = pd.read_csv({path})", r=f"table <- read.csv({path})"),
            *comment(_("A missing value takes the one before it. It is never a target.")),
            *language.pick(
                python=['values = table["value"].ffill().to_numpy()'],
                r=["known <- !is.na(table$value)", "values <- c(NA, table$value[known])[cumsum(known) + 1]"],
            ),
        ]
        steps = "values"
        if meaning.of_changes:
            why = _("The network learns the changes from step to step, so that a trend cannot mislead it.")
            lines += comment(why)
            steps = language.pick(python="np.diff(values, prepend=np.nan)", r="c(NA, diff(values))")
        return [*lines, language.assign("steps", steps), language.assign("window", str(meaning.shape[0]))]

    def split(self) -> Lines:
        language = self.language
        why = _("A step is in no part if its window would reach into the next part.")
        body = language.pick(
            python=[
                'targets = np.flatnonzero(table["part"] == part)',
                "x = steps[targets[:, None] + np.arange(-window, 0)]",
            ],
            r=["targets <- which(table$part == part)", 'x <- steps[outer(targets, -window:-1, "+")]'],
        )
        result = language.pick(
            python="x[:, :, None], steps[targets]",
            r="list(array(x, c(length(targets), window, 1)), steps[targets])",
        )
        calls = [
            language.pick(python=f"x_{name}, y_{name} = ", r=f"c(x_{name}, y_{name}) %<-% ")
            + f'windows("{split}")'
            for name, split in splits_of(self.project).items()
        ]
        last = language.pick(python="x_test[:, -1, 0]", r="x_test[, window, 1]")
        return [
            *language.gap,
            *language.function("windows", "part", [*comment(why), *body], result),
            *language.gap,
            *calls,
            language.assign("same_as_last", "0" if self.project.source.meaning.of_changes else last),
        ]

    def scale(self) -> Lines:
        match self.project.data.scaling:
            case "standard":
                offset, spread = self.language.pick(
                    python=("x_train.mean()", "x_train.std()"),
                    r=("mean(x_train)", "sqrt(mean((x_train - offset)^2))"),
                )
            case "min-max":
                offset, spread = self.language.pick(
                    python=("x_train.min()", "np.ptp(x_train)"), r=("min(x_train)", "max(x_train) - offset")
                )
            case _:
                return []
        return self._scaled(
            self.language.pick(
                python=[f"offset, factor = {offset}, 1 / ({spread} or np.inf)"],
                r=[
                    f"offset <- {offset}",
                    f"spread <- {spread}",
                    "factor <- if (spread > 0) 1 / spread else 0",
                ],
            )
        )

    def scale_as_kept(self) -> Lines:
        return self._scaled(
            self.language.pick(
                python=['offset, factor = kept["offset"], kept["factor"]'],
                r=['offset <- c(kept["offset"])', 'factor <- c(kept["factor"])'],
            )
        )

    def _scaled(self, measuring: Lines) -> Lines:
        names = [f"x_{name}" for name in splits_of(self.project)]
        return [*measuring, *(self.language.assign(name, f"({name} - offset) * factor") for name in names)]

    def read(self) -> Lines:
        return comment(_("The values come oldest first, with None for a missing one."))

    def example(self, preparation: Preparation) -> Lines:
        source = self.project.source
        span = span_of(source.shape[0], source.meaning.of_changes)
        prompt = _("The last {count} values, oldest first, with spaces between:").format(count=span)
        return [
            f'typed = input({literal(prompt + " ")}).replace(",", ".").split()',
            "print(predict([float(each) for each in typed]))",
        ]

    def predictions(self, dataset: Dataset, parts: dict[int, str], answers: Array) -> Spreadsheet:
        """In the series' own units, whether the network learned its values or its changes."""
        source = self.project.source
        assert isinstance(source, SeriesSource)
        series, scored = source.series, source.steps.only(np.array(list(parts)))
        steps = zip(parts.values(), scored.places.tolist(), scored.in_series_units(answers), strict=True)
        lines: Iterator[list[str | float]] = (
            [
                series.calendar.text(place),
                part,
                *map(float, (series.values[place], value, series.values[place - 1])),
            ]
            for part, place, value in steps
        )
        return [_("date"), _("part"), _("true"), _("forecast"), _("the same as last time")], lines
