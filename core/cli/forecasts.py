"""What `layerlab predict` prints for a network that forecasts."""

import sys
from collections.abc import Sequence
from pathlib import Path

from core.data.sequences.time_series import series_value_text
from core.i18n import _, number
from core.jobs.weights import model_of
from core.problems import Problem
from core.runs.run import Run
from core.samples.new_series import FARTHEST, forecast, read_series


def forecasts(run: Run, paths: Sequence[Path], ahead: int) -> tuple[list[dict[str, object]], list[str]]:
    """The steps after the end of each file's series, as fields for JSON and as lines."""
    if not 1 <= ahead <= FARTHEST:
        cause = _("It must be from {low} to {high}.").format(low=1, high=number(FARTHEST))
        raise Problem(_("--{name} cannot be {value}.").format(name="ahead", value=ahead), cause)
    assert run.checkpoint is not None
    found = [(path, read_series(run.project, path)) for path in paths]
    answers = model_of(run.project, run.checkpoint).answers
    fields: list[dict[str, object]] = []
    lines = []
    for path, series in found:
        for note in series.notes:
            print(f"{path.name}: {note}", file=sys.stderr)
        last = float(series.values[-1])
        for place, value in enumerate(
            forecast(run.project, series.values, ahead, answers), len(series.values)
        ):
            date = series.calendar.text(place)
            fields.append({"date": date, "value": value, "same_as_last_time": last})
            line = _("{date}: {value} (the same as last time: {last})")
            lines.append(line.format(date=date, value=series_value_text(value), last=series_value_text(last)))
    return fields, lines
