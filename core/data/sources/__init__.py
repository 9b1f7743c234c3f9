"""Where data comes from. Each kind of source is one file, and one entry here."""

from core.data.sources.awaited import AwaitedData
from core.data.sources.collected import CollectedPhotos
from core.data.sources.curves import CurvePoints
from core.data.sources.drawings import DrawnDigits, MnistAndDrawings
from core.data.sources.drawn_classes import DrawnClasses
from core.data.sources.handwriting import Handwriting
from core.data.sources.messages import OwnMessages, TownCountries
from core.data.sources.photos import GeneratedShapes, OwnPhotos
from core.data.sources.picture_sets import PictureSet
from core.data.sources.pixels import OwnPixels
from core.data.sources.plane import FourteenPoints, PaintedPoints, PatternPoints
from core.data.sources.redrawn import RedrawnPictures
from core.data.sources.series import BuiltInSeries, OwnSeries
from core.data.sources.tables import BuiltInTable, OwnTable
from core.data.sources.texts import OwnText, TownNames

Source = (
    PictureSet
    | Handwriting
    | RedrawnPictures
    | BuiltInTable
    | PatternPoints
    | FourteenPoints
    | PaintedPoints
    | CurvePoints
    | DrawnDigits
    | MnistAndDrawings
    | DrawnClasses
    | OwnTable
    | OwnPhotos
    | CollectedPhotos
    | OwnPixels
    | GeneratedShapes
    | TownNames
    | OwnText
    | TownCountries
    | OwnMessages
    | BuiltInSeries
    | OwnSeries
    | AwaitedData
)

_OFFERED: tuple[Source, ...] = (
    PictureSet(name="mnist"),
    Handwriting(),
    PictureSet(name="fashion-mnist"),
    RedrawnPictures(name="mnist-redrawn"),
    RedrawnPictures(name="mnist-noisy"),
    RedrawnPictures(name="fashion-redrawn"),
    BuiltInTable(name="iris"),
    BuiltInTable(name="penguins"),
    BuiltInTable(name="breast-cancer"),
    BuiltInTable(name="auto-mpg"),
    BuiltInTable(name="coin-flips"),
    PatternPoints(name="blobs"),
    PatternPoints(name="xor"),
    PatternPoints(name="circles"),
    PatternPoints(name="moons"),
    PatternPoints(name="spiral"),
    FourteenPoints(),
    PaintedPoints(),
    CurvePoints(name="line"),
    CurvePoints(name="wave"),
    CurvePoints(name="steps"),
    TownNames(name="brazil-towns"),
    TownNames(name="world-towns"),
    TownCountries(),
    BuiltInSeries(name="sunspots"),
    BuiltInSeries(name="co2"),
    DrawnDigits(),
    MnistAndDrawings(),
    DrawnClasses(),
    AwaitedData(),
)
# By the names that examples and lessons use, in the order of the window's list.
SOURCES: dict[str, Source] = {source.name: source for source in _OFFERED}
