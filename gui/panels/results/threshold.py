"""For two classes: the ROC curve, and the threshold that the confusion matrix is read with."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.i18n import _, number, percent
from core.runs.metrics import Predictions
from core.runs.roc import Roc, at_threshold, positive_class, roc_of
from gui.panels.results.by_class import share_text
from gui.panels.results.evaluation import Evaluation
from gui.panels.results.roc_chart import RocChart
from gui.state.chart_choices import ThresholdChoice
from gui.widgets.basics import button, column, configured, label, row


class ThresholdPage(QWidget):
    moved = Signal()

    def __init__(self, choice: ThresholdChoice) -> None:
        super().__init__()
        self._choice = choice
        self._evaluation: Evaluation | None = None
        self._roc: Roc | None = None
        self._positive = 1
        self._chart, self._about = RocChart(), label(look="small", wrap=True)
        self._chart.threshold_chosen.connect(self._move)
        self._facts = configured(label(wrap=True), objectName="roc-facts")
        self._back = button(
            _("Back to {threshold}").format(threshold=number(0.5, "g")),
            lambda: self._move(None),
            "link",
            name="reset-threshold",
        )
        self.setLayout(
            column(self._about, (self._chart, 100), row((self._facts, 1), self._back), None, gap=4)
        )

    @property
    def threshold(self) -> float | None:
        return self._choice.value

    @property
    def threshold_text(self) -> str:
        return number(0.5 if self.threshold is None else self.threshold, ".9g")

    def read(self, predictions: Predictions) -> Predictions:
        if self.threshold is None:
            return predictions
        return at_threshold(predictions, self._positive, self.threshold)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        """A threshold that was chosen on one part stays for the others, so that it can be checked there."""
        if self._choice.checkpoint is not evaluation.checkpoint:
            self._choice.checkpoint, self._choice.value = evaluation.checkpoint, None
        self._evaluation, dataset = evaluation, evaluation.dataset
        if len(evaluation.project.source.classes) == 2:
            self._positive = positive_class(dataset.labels[dataset.train])
            self._roc = roc_of(evaluation.predictions, self._positive)
            self._redraw(evaluation)

    def _move(self, threshold: float | None) -> None:
        if self._evaluation and threshold != self.threshold:
            self._choice.value = threshold
            self._redraw(self._evaluation)
            self.moved.emit()

    def _redraw(self, evaluation: Evaluation) -> None:
        self._chart.setVisible(self._roc is not None)
        self._back.setEnabled(self.threshold is not None)
        if self._roc is None:
            self._about.setText(_("A ROC curve needs samples of both classes, and this part has only one."))
            self._facts.clear()
            return
        predictions, positive = self.read(evaluation.predictions), self._positive
        precisions, recalls = predictions.precision_and_recall()
        found, false_alarms = float(recalls[positive]), 1 - float(recalls[1 - positive])
        self._chart.show_curve(self._roc, (false_alarms, found))
        about = _(
            "A sample is called “{name}” when its chance reaches the threshold. "
            "Drag the dot, or press the arrow keys, to find more or to raise fewer false alarms."
        )
        self._about.setText(about.format(name=evaluation.dataset.task.label_text(positive)))
        facts = _(
            "Threshold {threshold}: found {found}, false alarms {alarms}\nPrecision {precision}, F1 {f1}"
        )
        self._facts.setText(
            facts.format(
                threshold=self.threshold_text,
                found=percent(found),
                alarms=percent(false_alarms),
                precision=share_text(float(precisions[positive])),
                f1=share_text(float(predictions.f1()[positive])),
            )
        )
        self._chart.setAccessibleDescription(self._facts.text())
