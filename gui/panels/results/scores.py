"""The Results tab: how good the run on screen really is, and where it goes wrong."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QLayout, QStackedWidget, QTabWidget, QWidget

from core.arrays import Array
from core.i18n import _, number
from core.problems import Problem
from core.project.tasks.next_character import NextCharacter
from core.project.tasks.reconstruction import Reconstruction
from core.runs.checkpoint import Checkpoint
from core.runs.metrics import SPLIT_NAMES
from gui.files.dialogs import Dialogs
from gui.panels.results.by_class import ByClass
from gui.panels.results.columns import ColumnImportance
from gui.panels.results.cross_validation import CrossValidation
from gui.panels.results.evaluation import Evaluation, EvaluationView, evaluated, evaluated_on
from gui.panels.results.forecast import ForecastMisses, ForecastResults
from gui.panels.results.guesses import guess_captions, guess_cells
from gui.panels.results.latest_job import LatestJob
from gui.panels.results.other_data import OtherData
from gui.panels.results.redrawing import FirstRedrawn, WorstRedrawn
from gui.panels.results.summary import ScoreSummary, has_likely_seen_validation
from gui.panels.results.text import HardestTexts, Surprises
from gui.panels.results.threshold import ThresholdPage
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, button, card, column, configured, describe, figure, label, restyle, row
from gui.widgets.confusion import Confusion
from gui.widgets.gallery import MOST, Gallery
from gui.widgets.kind_views import views_of
from gui.widgets.message import Empty, Message
from gui.widgets.own_views import Owner, OwnViews
from gui.widgets.plane import Plane
from gui.widgets.scatter import show_predictions
from gui.widgets.sheet import Sheet
from gui.widgets.view import View

# A page that is less wide than this has no room for five tabs of the usual size.
_ROOMY = 760
_SPLITS = ("validation", "test", "train", "other")
# In place of the confusion matrix or the chart, and in place of the list of mistakes.
_OWN_PICTURES: dict[Owner, Callable[[Lab], EvaluationView]] = {
    NextCharacter: Surprises,
    Reconstruction: FirstRedrawn,
    "series": ForecastResults,
}
_OWN_MISTAKES: dict[Owner, Callable[[Lab], EvaluationView]] = {
    NextCharacter: HardestTexts,
    Reconstruction: WorstRedrawn,
    "series": ForecastMisses,
}


class ResultsPage(View):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__()
        self._other = OtherData(dialogs)
        self._other.chosen.connect(self._evaluate_other)
        self._lab, self._document = lab, lab.document
        self._job = LatestJob(self, lab, "results")
        # The weights and the part that were last asked for.
        self._checkpoint: Checkpoint | None = None
        self._split = ""
        self._evaluated: Evaluation | None = None
        self._listed: Array | None = None
        self._empty, self._pages, content = Empty("info"), QStackedWidget(), QWidget()
        self._summary = ScoreSummary(lab, self._split_buttons())
        content.setLayout(
            column(self._summary, (row((self._picture(), 1), (self._details(), 1), gap=12), 1), gap=12)
        )
        self._pages.addWidget(card(self._empty))
        self._pages.addWidget(content)
        self._refusal = Empty("warning")
        self._refusal.text.setObjectName("score-refusal")
        self._pages.addWidget(card(self._refusal))
        self._stale = Message("stale")
        self.setLayout(column(self._stale, (self._pages, 1)))
        self.follow(self._warn, lab.document.runs.changed, lab.document.changed)
        self.follow(self._evaluate, lab.document.runs.changed, lab.document.timeline.weights_changed)

    def _split_buttons(self) -> QLayout:
        self._splits = QButtonGroup(self)
        for index, (split, help) in enumerate(
            (
                ("validation", _("Samples that it never trained on. Use these to choose between networks.")),
                (
                    "test",
                    _("Look at these last: once they guide your choices, they are no longer a fair test."),
                ),
                (
                    "train",
                    _("The samples that it learned from. Far better than validation means overfitting."),
                ),
            )
        ):
            choice = button(_(SPLIT_NAMES[split]), self._evaluate, name=f"score-{split}")
            choice.setCheckable(True)
            describe(choice, _(SPLIT_NAMES[split]), help)
            self._splits.addButton(choice, index)
        self._splits.addButton(self._other, _SPLITS.index("other"))
        self._splits.button(0).setChecked(True)
        validation, test, train, other = self._splits.buttons()
        return row(train, validation, test, other, gap=4)

    def _picture(self) -> QWidget:
        self._title, self._confusion, self._plane = (
            Line(look="title"),
            Confusion(choosable=True),
            Plane(_("Predicted against actual")),
        )
        self._confusion.chosen.connect(self._open_cell)
        self._hint = label(_("Click a cell to see its samples."), "small", wrap=True)
        self._own_picture = OwnViews(_OWN_PICTURES, self._lab)
        heading = column(self._title, self._hint, gap=0)
        return figure(
            card(heading, (self._confusion, 1), (self._plane, 1), (self._own_picture, 1)), _("Results")
        )

    def _details(self) -> QWidget:
        self._caption, self._gallery, self._samples = (
            label(look="small", wrap=True),
            Gallery(_("Mistakes"), tile=60),
            Sheet(_("Mistakes")),
        )
        self._gallery.chosen.connect(self._look_at)
        self._samples.chosen.connect(self._look_at)
        mistakes, self._classes = QWidget(), ByClass()
        self._own_mistakes = OwnViews(_OWN_MISTAKES, self._lab)
        lists = [(each, 100) for each in (self._gallery, self._samples, self._own_mistakes)]
        mistakes.setLayout(column(self._caption, *lists, None))
        self._threshold, self._columns = (
            ThresholdPage(self._lab.charts.threshold),
            ColumnImportance(self._lab),
        )
        self._threshold.moved.connect(self._show_answers)
        self._tabs = configured(QTabWidget(), objectName="result-tabs", accessibleName=_("Details"))
        # The card then takes the room that its tabs need.
        self._tabs.setUsesScrollButtons(False)
        self._tabs.addTab(mistakes, _("Mistakes"))
        self._tabs.addTab(self._classes, _("By class"))
        self._tabs.addTab(CrossValidation(self._lab), _("Cross-validation"))
        self._tabs.addTab(self._threshold, "ROC")
        self._tabs.addTab(self._columns, _("Columns"))
        # Until results call for them, or their width would make the empty page scroll.
        for page in (self._threshold, self._columns):
            self._tabs.setTabVisible(self._tabs.indexOf(page), False)
        return card(self._tabs)

    def resizeEvent(self, event: QResizeEvent) -> None:
        restyle(self._tabs.tabBar(), "compact", self.width() < theme.px(_ROOMY))

    def _warn(self) -> None:
        run = self._document.run
        if run and run.is_out_of_date(self._document.project):
            text = _("Out of date: these are the results of run {number}, from before your last change.")
            self._stale.say("warning", "", text.format(number=run.number))
        else:
            self._stale.hide()

    def _evaluate(self) -> None:
        weights = self._document.timeline.weights
        if not (weights and weights.checkpoint):
            self._job.drop()
            self._columns.show_evaluation(None)
            self._checkpoint = None
            self._show_empty(
                _("The results appear when training ends or pauses.")
                if weights
                else _("Press Train, and the results appear here.")
            )
            return
        checkpoint, project = weights.checkpoint, weights.project
        if project.source.why_no_score:
            self._job.drop()
            self._checkpoint = None
            self._show_empty(project.source.why_no_score)
            return
        if checkpoint is not self._checkpoint:
            # The test part is shown only when asked for, each time, unless no other part is fair.
            fallback = "test" if project.source.trains_on_copies and project.data.has_test else "train"
            usual = "validation" if project.data.has_validation else fallback
            first = "test" if has_likely_seen_validation(project, checkpoint) else usual
            self._splits.button(_SPLITS.index("validation")).setEnabled(project.data.has_validation)
            self._splits.button(_SPLITS.index("test")).setEnabled(project.data.has_test)
            self._splits.button(_SPLITS.index(first)).setChecked(True)
        split = _SPLITS[self._splits.checkedId()]
        if (checkpoint, split) == self._job.wanted:
            return
        if self._pages.currentIndex() != 1:
            self._show_empty(_("Scoring…"))
        elif split != self._split:
            self._summary.forget()
        self._checkpoint, self._split = checkpoint, split
        self._columns.show_evaluation(None)
        if split == "other" and self._other.file:
            job = partial(evaluated_on, project, checkpoint, self._other.file)
            self._job.start((checkpoint, split), job, self._show, self._refuse_other)
        else:
            job = partial(evaluated, project, checkpoint, split)
            self._job.start((checkpoint, split), job, self._show, self._refuse)

    def _evaluate_other(self) -> None:
        self._job.drop()
        self._split = ""
        self._evaluate()

    def _refuse_other(self, problem: Problem) -> None:
        self._lab.notices.report(problem)
        self._checkpoint = None
        self._evaluate()

    def _show_empty(self, text: str) -> None:
        self._empty.text.setText(text)
        self._pages.setCurrentIndex(0)

    def _refuse(self, problem: Problem) -> None:
        self._refusal.text.setText(str(problem))
        self._pages.setCurrentIndex(2)

    def _show(self, evaluation: Evaluation) -> None:
        self._evaluated = evaluation
        own_picture = self._own_picture.turn_to(evaluation.project)
        classes = 0 if own_picture else len(evaluation.project.source.classes)
        self._pages.setCurrentIndex(1)
        self._summary.show_evaluation(evaluation)
        self._threshold.show_evaluation(evaluation)
        self._own_picture.setVisible(own_picture is not None)
        self._title.setVisible(own_picture is None)
        self._plane.setVisible(not classes and own_picture is None)
        self._confusion.setVisible(bool(classes))
        self._hint.setVisible(bool(classes))
        for page, suits in (
            (self._classes, classes > 0),
            (self._threshold, classes == 2),
            (self._columns, evaluation.project.layout is not None),
        ):
            if not suits and self._tabs.currentWidget() is page:
                self._tabs.setCurrentIndex(0)
            self._tabs.setTabVisible(self._tabs.indexOf(page), suits)
        self._columns.show_evaluation(evaluation)
        self._show_answers()
        self._keep_test_score(evaluation)

    def _keep_test_score(self, evaluation: Evaluation) -> None:
        if evaluation.split != "test" or evaluation.other_data:
            return
        run = self._document.run
        self._document.note_look_at_test(evaluation.project, evaluation.checkpoint)
        if run and not run.active and run.checkpoint is evaluation.checkpoint:
            self._document.runs.add_findings(replace(run, scores={**run.scores, "test": evaluation.score}))

    def _show_answers(self) -> None:
        assert self._evaluated is not None
        source, predictions = (
            self._evaluated.project.source,
            self._threshold.read(self._evaluated.predictions),
        )
        if own_picture := self._own_picture.turn_to(self._evaluated.project):
            title, about = "", _("The largest errors first.")
            own_picture.show_evaluation(self._evaluated)
        elif source.classes:
            title, about = _("Confusion matrix"), _("The most confident mistakes first.")
            self._confusion.show_counts(source.class_names, predictions.confusion)
            self._classes.show_predictions(source.class_names, predictions)
        else:
            title, about = _("Predicted against actual"), _("The largest errors first.")
            show_predictions(self._plane, source, predictions.truth, predictions.answers)
        if self._threshold.threshold is not None:
            title = _("Confusion matrix at threshold {threshold}").format(
                threshold=self._threshold.threshold_text
            )
        self._title.setText(title)
        own_mistakes = self._own_mistakes.turn_to(self._evaluated.project)
        self._own_mistakes.setVisible(own_mistakes is not None)
        self._caption.setVisible(own_mistakes is None)
        if own_mistakes:
            self._gallery.hide()
            self._samples.hide()
            own_mistakes.show_evaluation(self._evaluated)
            return
        worst = predictions.worst()
        self._list(worst, about if len(worst) else _("It makes no mistakes here."))

    def _open_cell(self, truth: int, guess: int) -> None:
        if self._evaluated:
            places = self._threshold.read(self._evaluated.predictions).cell(truth, guess)
            names = self._evaluated.project.source.class_names
            text = _("True “{truth}”, guessed “{guess}”: {count}")
            self._list(places, text.format(truth=names[truth], guess=names[guess], count=number(len(places))))
            self._tabs.setCurrentIndex(0)

    def _list(self, places: Array, caption: str) -> None:
        assert self._evaluated is not None
        project, dataset = self._evaluated.project, self._evaluated.dataset
        predictions = self._threshold.read(self._evaluated.predictions)
        rows = predictions.rows[places]
        self._listed, pictures = rows, views_of(project.source).live_picture == "gallery"
        self._caption.setText(
            " ".join([caption, _("Captions: true → guessed.")]) if pictures and len(rows) else caption
        )
        self._gallery.setVisible(pictures)
        self._samples.setVisible(not pictures and len(rows) > 0)
        if pictures:
            captions = guess_captions(project, predictions, places[:MOST])
            self._gallery.show_pictures(dataset.inputs[rows[:MOST]], captions)
        else:
            self._samples.show_cells(*guess_cells(project, dataset, predictions, places))

    def _look_at(self, index: int) -> None:
        if self._evaluated and self._listed is not None and self._document.weights:
            dataset, chosen = self._evaluated.dataset, self._listed[index]
            self._lab.focus.choose_row(chosen, dataset)
