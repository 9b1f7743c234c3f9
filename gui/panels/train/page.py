"""The Train tab: the live picture that suits the data, beside the curves."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from core.arrays import Array
from core.data.sources import Source
from core.data.sources.plane import PlaneSource
from core.i18n import N_, _, number
from core.jobs.weights import Model, Weights
from core.project.tasks.next_character import NextCharacter
from core.project.tasks.reconstruction import Reconstruction
from core.runs.advice import Advice, advice
from core.runs.headline import cross_validated
from core.runs.metrics import Predictions
from core.samples.dataset import Dataset
from core.samples.held_out import leaked_samples
from core.samples.input_kinds import input_kind
from gui.panels.train.forecast import LiveForecast
from gui.panels.train.messages import LiveGuesses
from gui.panels.train.neurons import Neurons
from gui.panels.train.redrawing import LiveRedrawing
from gui.panels.train.writing import LiveWriting
from gui.state.class_weights import class_weights_offer
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import button, card, column, describe, figure, label, row
from gui.widgets.confusion import Confusion
from gui.widgets.curves import Curves
from gui.widgets.gallery import MOST, Caption, Gallery
from gui.widgets.kind_views import views_of
from gui.widgets.legend import Legend
from gui.widgets.message import Choices, Empty, Message
from gui.widgets.own_views import Owner, OwnViews
from gui.widgets.plane import Plane
from gui.widgets.scatter import Answers, answers_over, can_plot, show_dataset, show_predictions
from gui.widgets.view import View

_MOST_ROWS = 500
# The least width and height at which neurons, curves and boundary can all be read.
_ROOMY = (820, 500)
# Advice that matters more than the offer of class weights.
_URGENT = ("overfitting", "rate-too-high")
_SCORE_IS_OF_FOLDS = N_(
    "The validation curve rests on very few samples, so the score comes from cross-validation."
)
# Each has its own title and legend, and follows the lab by itself.
_OWN_PICTURES: dict[Owner, Callable[[Lab], QWidget]] = {
    NextCharacter: LiveWriting,
    Reconstruction: LiveRedrawing,
    "messages": LiveGuesses,
    "series": LiveForecast,
}


class _LivePicture(View):
    def __init__(self, lab: Lab, switch: QWidget) -> None:
        super().__init__()
        self._lab = lab
        self._title, self._about = label(look="title", wrap=True), label(look="small", wrap=True)
        self._legend = Legend()
        self._plane, self._gallery = (
            Plane(_("Decision boundary")),
            Gallery(_("Samples with their guesses"), tile=52),
        )
        self._confusion, self._empty = Confusion(choosable=False), Empty("table")
        self._plane.setObjectName("boundary")
        self._pages = QStackedWidget()
        for page in (self._empty, self._plane, self._gallery, self._confusion):
            self._pages.addWidget(page)
        header = column(row((self._title, 1), switch), self._about, gap=0)
        self.setLayout(column(header, (self._pages, 1), self._legend, gap=6))
        self._gallery.chosen.connect(self._look_at)
        self._shown: tuple[Dataset, Source] | None = None
        self.follow(self._show_data, lab.data.changed)
        self.follow(self._ask, lab.data.changed, lab.document.timeline.weights_changed)

    def _show_data(self) -> None:
        project, dataset, problem = self._lab.document.project, self._lab.data.dataset, self._lab.data.problem
        source = project.source
        self._shown = (dataset, source) if dataset else None
        self._legend.setVisible(bool(dataset) and can_plot(source))
        # Its pictures would keep the last dataset in memory.
        self._gallery.show_pictures(())
        page: QWidget
        if dataset is None:
            self._empty.text.setText(str(problem) if problem else _("Loading…"))
            page, title, about = self._empty, "", ""
        elif views_of(source).live_picture == "gallery":
            self._gallery.show_pictures([dataset.inputs[each] for each in dataset.previewed[:MOST]])
            page, title, about = (
                self._gallery,
                _("Guesses"),
                _("Validation pictures, never trained on here."),
            )
            if not len(dataset.validation):
                about = _("Training pictures, because there is no validation part.")
        elif can_plot(source):
            show_dataset(self._plane, project, dataset)
            self._legend.show_classes(source.class_names, project.data.has_validation)
            page, title, about = (
                self._plane,
                _("Decision boundary"),
                _("The colour shows its answer at every place."),
            )
            if not source.classes:
                title, about = _("Fitted line"), _("The line shows its answer for every input.")
        elif not source.classes:
            page, title, about = (
                self._plane,
                _("Predicted against actual"),
                _("Perfect answers would lie on the line."),
            )
        else:
            page, title, about = (
                self._confusion,
                _("Confusion matrix"),
                _("Right answers on validation rows lie on the diagonal."),
            )
            if len(dataset.validation) > _MOST_ROWS:
                about = _("The first {count} validation rows. Right answers lie on the diagonal.")
                about = about.format(count=number(_MOST_ROWS))
        if dataset and not len(dataset.validation) and page is not self._gallery and not can_plot(source):
            about = _("Training rows, because there is no validation part.")
        self._pages.setCurrentWidget(page)
        self._title.setText(title)
        self._about.setText(about)
        self._show_answers(self._shown, None)

    def _rows(self, dataset: Dataset) -> Array:
        return dataset.previewed[: MOST if dataset.inputs.ndim == 4 else _MOST_ROWS]

    def _ask(self) -> None:
        shown, weights = self._shown, self._lab.document.weights
        if shown and weights:
            self._ask_about(shown, weights)
        else:
            self._show_answers(shown, None)

    def _ask_about(self, shown: tuple[Dataset, Source], weights: Weights) -> None:
        (dataset, source), bounds, document = shown, self._plane.bounds, self._lab.document
        trained, rows = document.trained_weights, self._rows(dataset)

        def predictions(model: Model) -> Predictions:
            # The weights on screen may have trained on another split.
            fair = rows[~leaked_samples(dataset, trained.provenance.seen)[rows]] if trained else rows
            return Predictions(dataset.task, fair, dataset.labels[fair], model.answers(dataset.inputs[fair]))

        self._lab.worker.ask(
            self,
            "picture",
            weights,
            lambda model: answers_over(model, bounds) if can_plot(source) else predictions(model),
            lambda answers: self._show_answers(shown, answers if document.weights else None),
        )

    def _show_answers(
        self, shown: tuple[Dataset, Source] | None, answers: Predictions | Answers | None
    ) -> None:
        if shown is None or shown is not self._shown:
            return
        dataset, source = shown
        if can_plot(source):
            self._plane.show_answers(*(answers if isinstance(answers, tuple) else ()))
            return
        rows, names = self._rows(dataset), source.class_names
        predictions = answers if isinstance(answers, Predictions) and len(answers.rows) else None
        if views_of(source).live_picture == "gallery":
            captions = dict.fromkeys(rows.tolist(), Caption("?"))
            if predictions:
                for row_number, guess, truth in zip(
                    predictions.rows, predictions.guesses, predictions.truth, strict=True
                ):
                    captions[row_number] = Caption(names[guess], bool(guess == truth))
            self._gallery.show_captions(list(captions.values()))
        elif source.classes:
            self._confusion.show_counts(names, predictions.confusion if predictions else None)
        elif predictions:
            show_predictions(self._plane, source, predictions.truth, predictions.answers)
        else:
            show_predictions(self._plane, source, dataset.labels[rows], None)

    def _look_at(self, index: int) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(dataset.previewed[index])


class TrainPage(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        self._curves, self._advice = Curves(lab.charts.training_axes), Message("coach")
        self._curves.scrubbed.connect(lab.document.timeline.rewind)
        self._switch = button(_("Neurons"), self._switch_neurons, "flat", name="show-neurons")
        self._switch.setCheckable(True)
        describe(
            self._switch, _("Neurons"), _("Show the inputs and the neurons, or give the curves their room.")
        )
        # Until the user says, the neurons are shown wherever there is room.
        self._wants_neurons: bool | None = None
        self._neurons = figure(card(Neurons(lab)), _("Neurons"))
        self._neurons.hide()
        self._usual_picture, self._own_picture = _LivePicture(lab, self._switch), OwnViews(_OWN_PICTURES, lab)
        picture = figure(card((self._usual_picture, 1), (self._own_picture, 1)), _("Live picture"))
        self._choose_picture()
        lab.document.changed.connect(self._choose_picture)
        beside = column((self._neurons, 3), (figure(card(self._curves), _("Curves")), 2), gap=12)
        self._halves = row((picture, 1), (beside, 1), gap=12)
        self.setLayout(column((self._halves, 1), self._advice))
        document = lab.document
        self.follow(self._arrange, document.changed)
        self.follow(
            self._show_curves,
            document.runs.progressed,
            document.runs.changed,
            document.runs.overlay_changed,
            document.changed,
        )
        self.follow(self._show_moment, document.timeline.weights_changed)
        self.follow(
            self._advise,
            document.runs.progressed,
            document.runs.changed,
            document.changed,
            lab.data.changed,
            lab.automatic_folds.changed,
            lab.lesson_hint.changed,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _choose_picture(self) -> None:
        has_own = self._own_picture.turn_to(self._document.project) is not None
        self._usual_picture.setVisible(not has_own)
        self._own_picture.setVisible(has_own)

    def _switch_neurons(self) -> None:
        self._wants_neurons = self._switch.isChecked()
        self._arrange()

    def _arrange(self) -> None:
        is_plane = isinstance(self._document.project.source, PlaneSource)
        has_room = self.width() >= theme.px(_ROOMY[0]) and self.height() >= theme.px(_ROOMY[1])
        shown = is_plane and (has_room if self._wants_neurons is None else self._wants_neurons)
        self._switch.setVisible(is_plane)
        self._switch.setChecked(shown)
        self._neurons.setVisible(shown)
        self._curves.arrange(side_by_side=shown)
        # The neurons come first, so that the screen reads from the inputs to the answer.
        self._halves.setDirection(
            QBoxLayout.Direction.RightToLeft if shown else QBoxLayout.Direction.LeftToRight
        )
        self._halves.setStretch(0, 10)
        self._halves.setStretch(1, 12 if shown else 10)

    def _show_curves(self) -> None:
        run, project = self._document.run, self._document.project
        metric = (run.project if run else project).task.metric
        others = [
            other
            for other in self._document.runs.overlaid
            if other is not run and other.project.task.metric == metric
        ]
        reach = (
            (run.last_epoch if run.active or not run.epoch else run.epoch) if run else project.training.epochs
        )
        self._curves.show_run(run, others, reach, metric)

    def _show_moment(self) -> None:
        self._curves.show_moment(
            self._document.timeline.moment.epoch if self._document.timeline.moment else None
        )

    def _advise(self) -> None:
        """One sentence, always there so that the pictures keep their size."""
        document, dataset = self._document, self._lab.data.dataset
        run, example = document.run, document.example
        said = advice(run) if run else None
        imbalance = dataset.task.imbalance_text if dataset else ""
        offer: Choices = ()
        if self._lab.lesson_hint.text:
            tone, text = "info", self._lab.lesson_hint.text
        elif run and run.is_out_of_date(document.project) and not run.active:
            tone, text = (
                "warning",
                _("Out of date: these curves are from before your last change. Press Train."),
            )
        elif run and run.project.source.why_no_score and not (said and said.name in _URGENT):
            tone, text = "info", f"{_('Question it live in “Try it”.')} {run.project.source.why_no_score}"
        elif imbalance and class_weights_offer(document) and not (said and said.name in _URGENT):
            tone, text, offer = "warning", imbalance, class_weights_offer(document)
        elif run and (cross_validated(run) or self._lab.automatic_folds.is_awaited(run)):
            tone, text = (
                _tone(said),
                " ".join(filter(None, [said.text if said else "", _(_SCORE_IS_OF_FOLDS)])),
            )
        elif said:
            tone, text = _tone(said), said.text
        elif run and run.state == "finished":
            is_digits = input_kind(run.project).reads_digits
            tone, text = (
                "info",
                _("Now draw a digit for it in “Try it”.")
                if is_digits
                else _("Now question it in “Try it”, or judge it in “Results”."),
            )
        elif example:
            tone, text = "info", _(example.about)
        else:
            tone, text = "info", _("Loss is how wrong the network is. Training tries to bring it down.")
        if text != self._advice.cause.text():
            self._advice.say(tone, "", text, offer)


def _tone(said: Advice | None) -> str:
    return "warning" if said and said.name in (*_URGENT, "guessing") else "info"
