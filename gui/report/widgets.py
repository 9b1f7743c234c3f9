"""The window's pictures, filled in for print. GUI thread only, and inside `theme.on_paper`."""

from collections.abc import Sequence

from PySide6.QtCore import QSizeF
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.data.sources import Source
from core.project.project import Project
from core.runs.metrics import Predictions
from core.runs.roc import Roc
from core.runs.run import Run
from core.samples.dataset import Dataset
from gui.panels.builder.overview import diagram_legend, scale_text
from gui.panels.results.roc_chart import RocChart
from gui.report.typesetter import WIDGET_WIDTH
from gui.widgets import painting as paint
from gui.widgets.basics import column, frame, label, row
from gui.widgets.confusion import Confusion
from gui.widgets.curves import Curves
from gui.widgets.diagram.diagram import Diagram
from gui.widgets.diagram.layout import lay_out
from gui.widgets.diagram.nodes import Node
from gui.widgets.gallery import Caption, Gallery
from gui.widgets.legend import Legend
from gui.widgets.plane import Plane
from gui.widgets.scatter import Answers, show_dataset, show_predictions

# The diagram takes the first of these in which its type need not shrink, and its tensors are this tall.
_DIAGRAM_HEIGHTS, _LEAST_TENSOR = (190, 300, 440, 600, 760, 940), 66


def diagram(nodes: list[Node], sample: Array | None) -> QWidget:
    for height in _DIAGRAM_HEIGHTS:
        layout = lay_out(nodes, QSizeF(WIDGET_WIDTH, height))
        if layout.zoom == 1 and layout.scale.height >= _LEAST_TENSOR:
            break
    drawing = Diagram()
    drawing.setFixedHeight(height)
    drawing.show_network(nodes, None if sample is None else paint.image_of(sample), None)
    return frame(column(drawing, diagram_legend(), label(scale_text(layout), "small", wrap=True), gap=2))


def curves(run: Run | None, others: Sequence[Run]) -> QWidget:
    made, metric = Curves(), (run or others[0]).project.task.metric
    made.arrange(side_by_side=True)
    last = max(each.epoch for each in (run, *others) if each)
    # A little further, so that the dots at the end are whole.
    made.show_run(run, others, max(0.1, 1.02 * last), metric)
    made.prepare_for_print()
    return made


def gallery(pictures: Array, captions: Sequence[Caption], most_rows: int) -> QWidget:
    made = Gallery("", tile=64, choosable=False)
    made.show_pictures(pictures, captions)
    made.setFixedHeight(made.height_for(WIDGET_WIDTH, most_rows))
    return made


def plane(project: Project, dataset: Dataset, answers: Answers = (None, None)) -> QWidget:
    made, legend = Plane(""), Legend()
    show_dataset(made, project, dataset)
    made.show_answers(*answers)
    legend.show_classes(project.source.class_names, project.data.has_validation)
    return frame(column((made, 1), legend, gap=2))


def narrow(widget: QWidget) -> QWidget:
    """In the middle half of the page."""
    return frame(row(None, (widget, 2), None))


def confusion(names: Sequence[str], counts: Array) -> QWidget:
    made = Confusion(choosable=False)
    made.show_counts(names, counts)
    return made


def predicted_against_actual(source: Source, predictions: Predictions) -> QWidget:
    made = Plane("")
    show_predictions(made, source, predictions.truth, predictions.answers)
    return made


def roc_curve(roc: Roc, handle: tuple[float, float]) -> QWidget:
    made = RocChart()
    made.show_curve(roc, handle)
    return made
