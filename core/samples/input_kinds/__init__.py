"""The kinds of input that a network can have. Each is one file, and one entry here."""

from core.data.sources.source import InputKindName
from core.project.layers import Layer
from core.project.project import Project
from core.project.suggestions import with_suggestion
from core.samples.input_kinds.characters import Characters
from core.samples.input_kinds.clothes import Clothes
from core.samples.input_kinds.coordinates import Coordinates
from core.samples.input_kinds.digits import Digits
from core.samples.input_kinds.drawn import DrawnPictures
from core.samples.input_kinds.greys import SmallGreys
from core.samples.input_kinds.kind import InputKind
from core.samples.input_kinds.messages import MessageRows
from core.samples.input_kinds.photos import Photos
from core.samples.input_kinds.redrawn import PicturesToRedraw
from core.samples.input_kinds.rows import TableRows
from core.samples.input_kinds.series import SeriesWindows
from core.samples.input_kinds.symbols import Symbols

INPUT_KINDS: dict[InputKindName, InputKind] = {
    "table": TableRows(),
    "points": Coordinates(),
    "curve": Coordinates(),
    "photos": Photos(),
    "greys": SmallGreys(),
    "digits": Digits(),
    "symbols": Symbols(),
    "clothes": Clothes(),
    "book": Characters(),
    "names": Characters(),
    "redrawn": PicturesToRedraw(),
    "messages": MessageRows(),
    "series": SeriesWindows(),
}


def input_kind(project: Project) -> InputKind:
    source = project.source
    return Coordinates(source.derived) if source.derived else INPUT_KINDS[source.kind]


def picture_kind(project: Project) -> Photos:
    """For a picture that the user gives. Beside data that is not pictures, the digit reader gets it."""
    kind = input_kind(project)
    return kind if isinstance(kind, Photos) else Digits()


def drawn_kind(project: Project) -> DrawnPictures:
    """For the pad. Beside data that cannot be drawn, the digit reader gets the drawing."""
    kind = input_kind(project)
    return kind if isinstance(kind, DrawnPictures) else Digits()


def suggested(project: Project, around: type[Layer] | None = None) -> Project:
    """`around` is one of the input kind's `other_networks`."""
    kind = input_kind(project)
    made = kind.built_around(project, around) if around else with_suggestion(project, kind.suggest(project))
    return made if project.data.has_validation else made.with_training(patience=0)
