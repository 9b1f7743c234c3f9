"""How the report shows samples, answers and mistakes. A kind or a task that is not listed gets the usual."""

from core.project.tasks.next_character import NextCharacter
from core.project.tasks.reconstruction import Reconstruction
from gui.report.exhibits.forecast import ForecastExhibits
from gui.report.exhibits.redrawing import RedrawingExhibits
from gui.report.exhibits.usual import Exhibits
from gui.report.exhibits.writing import WritingExhibits
from gui.report.findings import Findings
from gui.widgets.own_views import Owner

_OWN_EXHIBITS: dict[Owner, type[Exhibits]] = {
    NextCharacter: WritingExhibits,
    Reconstruction: RedrawingExhibits,
    "series": ForecastExhibits,
}


def exhibits_of(findings: Findings) -> Exhibits:
    project = findings.project
    own = _OWN_EXHIBITS.get(type(project.task)) or _OWN_EXHIBITS.get(project.source.kind)
    return (own or Exhibits)(findings)
