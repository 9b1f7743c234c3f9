"""What writes the code for each kind of input and each task. A new one is a file, and a line here."""

from core.data.sources.source import InputKindName
from core.export.inputs.characters import CharactersWriter
from core.export.inputs.columns import ColumnsWriter
from core.export.inputs.digits import DigitsWriter
from core.export.inputs.greys import GreysWriter
from core.export.inputs.messages import MessagesWriter
from core.export.inputs.pictures import PicturesWriter
from core.export.inputs.points import PointsWriter
from core.export.inputs.redrawn import RedrawnWriter
from core.export.inputs.series import SeriesWriter
from core.export.inputs.symbols import SymbolsWriter
from core.export.inputs.writer import InputWriter
from core.export.languages import PYTHON, Language
from core.export.tasks.classification import ClassificationWriter
from core.export.tasks.forecast import ForecastWriter
from core.export.tasks.imbalanced import ImbalancedWriter
from core.export.tasks.next_character import NextCharacterWriter
from core.export.tasks.reconstruction import ReconstructionWriter
from core.export.tasks.regression import RegressionWriter
from core.export.tasks.writer import TaskWriter
from core.project.project import Project
from core.project.tasks.classification import Classification
from core.project.tasks.forecast import Forecast
from core.project.tasks.imbalanced import ImbalancedClassification
from core.project.tasks.next_character import NextCharacter
from core.project.tasks.reconstruction import Reconstruction
from core.project.tasks.regression import Regression
from core.project.tasks.task import Task

INPUT_WRITERS: dict[InputKindName, type[InputWriter]] = {
    "table": ColumnsWriter,
    "points": PointsWriter,
    "curve": ColumnsWriter,
    "photos": PicturesWriter,
    "greys": GreysWriter,
    "digits": DigitsWriter,
    "symbols": SymbolsWriter,
    "clothes": GreysWriter,
    "book": CharactersWriter,
    "names": CharactersWriter,
    "redrawn": RedrawnWriter,
    "messages": MessagesWriter,
    "series": SeriesWriter,
}
TASK_WRITERS: dict[type[Task], type[TaskWriter]] = {
    Classification: ClassificationWriter,
    ImbalancedClassification: ImbalancedWriter,
    Regression: RegressionWriter,
    NextCharacter: NextCharacterWriter,
    Reconstruction: ReconstructionWriter,
    Forecast: ForecastWriter,
}


def input_writer(project: Project, language: Language = PYTHON) -> InputWriter:
    return INPUT_WRITERS[project.source.kind](project, language)


def task_writer(project: Project, language: Language = PYTHON, judged_as: Task | None = None) -> TaskWriter:
    """`judged_as` is the dataset's task, which has seen whether one class is nearly all of the samples."""
    return TASK_WRITERS[type(judged_as or project.task)](project, language)
