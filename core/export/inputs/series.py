"""A series: its values as a table, from which the script cuts the windows."""

import csv
import io
from typing import BinaryIO, ClassVar

import numpy as np

from core.data.preparation import Preparation
from core.data.sequences.forecasting import span_of
from core.data.sources.series import SeriesSource
from core.export.inputs.writer import InputWriter
from core.export.syntax import Lines, Uses, comment, indented, literal, splits_of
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
        meaning = self.project.source.meaning
        why = _("The network learns the changes from step to step, so that a trend cannot mislead it.")
        return [
            f"table = pd.read_csv({path})",
            *comment(_("A missing value takes the one before it. It is never a target.")),
            'values = table["value"].ffill().to_numpy()',
            *(
                [*comment(why), "steps = np.diff(values, prepend=np.nan)"]
                if meaning.of_changes
                else ["steps = values"]
            ),
            f"window = {meaning.shape[0]}",
        ]

    def split(self) -> Lines:
        body = [
            *comment(_("A step is in no part if its window would reach into the next part.")),
            'targets = np.flatnonzero(table["part"] == part)',
            "x = steps[targets[:, None] + np.arange(-window, 0)]",
            "return x[:, :, None], steps[targets]",
        ]
        calls = [
            f"x_{name}, y_{name} = windows({literal(split)})"
            for name, split in splits_of(self.project).items()
        ]
        repeating = "0" if self.project.source.meaning.of_changes else "x_test[:, -1, 0]"
        return ["", "", "def windows(part):", *indented(body), "", "", *calls, f"same_as_last = {repeating}"]

    def scale(self) -> Lines:
        match self.project.data.scaling:
            case "standard":
                return self._scaled("offset, factor = x_train.mean(), 1 / (x_train.std() or np.inf)")
            case "min-max":
                return self._scaled("offset, factor = x_train.min(), 1 / (np.ptp(x_train) or np.inf)")
        return []

    def scale_as_kept(self) -> Lines:
        return self._scaled('offset, factor = kept["offset"], kept["factor"]')

    def _scaled(self, measuring: str) -> Lines:
        return [measuring, *(f"x_{name} = (x_{name} - offset) * factor" for name in splits_of(self.project))]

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
