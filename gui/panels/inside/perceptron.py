"""The perceptron rule, one point at a time. Every step is a real step of training."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent

from core.arrays import Array
from core.i18n import _, ngettext, number
from core.inside.look import Look, look_at
from core.inside.perceptron import Update, line_of, update_for
from core.jobs.weights import Model
from core.project import schedules
from core.project.project import Project
from core.project.stages import last_activation
from core.runs.advice import why_pinned
from core.runs.run import Run
from core.samples.dataset import Dataset
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import Choice, Line, button, column, icon_button, label, row, scrolling
from gui.widgets.boundary import boundary
from gui.widgets.inside import ink
from gui.widgets.inside.line_plane import LinePlane
from gui.widgets.message import Message
from gui.widgets.scatter import can_plot, show_dataset

_MOST_WRITTEN = 6
# From this width on, the arithmetic is written large.
_ROOMY = 860
# After this many epochs with mistakes, it is time to say why.
_PATIENT_EPOCHS = 20
_SUBSCRIPTS = "₁₂₃₄₅₆"


@dataclass(frozen=True, eq=False)
class Turn:
    """The point that training takes next."""

    index: int
    look: Look
    update: Update
    # How many training points it gets wrong now.
    wrong: int
    field: Array | None


@dataclass(frozen=True)
class _Schedule:
    """How to tell, from the steps that some weights have taken, what their next step is."""

    project: Project
    rate: float
    # The steps taken before their run began. None if the next step begins a new run, at the first point.
    earlier: int | None


class PerceptronPart(Part):
    takes_input = False

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "perceptron", _("Perceptron"))
        self.turn: Turn | None = None
        self._plane, self._predictions = LinePlane(), Message("perceptron-verdict", narrow=True)
        self._heading = Line(look="door")
        self._weights, self._sum, self._rule = (label(wrap=True) for _each in range(3))
        self._outcome = label(look="strong", wrap=True)
        for name, text in (("weights", self._weights), ("sum", self._sum), ("update", self._rule)):
            text.setObjectName(f"perceptron-{name}")
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._next = button(_("Next point"), self._step, "primary", name="perceptron-next")
        self._play = button(_("Play"), self._toggle, symbol="play", name="perceptron-play")
        self._speed = Choice(_("Speed"), [(1500, _("slow")), (500, _("steady")), (60, _("fast"))]).fitted()
        self._speed.setObjectName("perceptron-speed")
        self._speed.choose(500)
        self._timer = QTimer(self, interval=self._speed.currentData())
        self._timer.timeout.connect(self._tick)
        self._speed.activated.connect(lambda: self._timer.setInterval(self._speed.currentData()))
        again = icon_button("reset", _("Start over"), self._start_over, "perceptron-reset")
        working = column(
            self._heading,
            *(label(_("Weights and bias"), "small"), self._weights),
            *(label(_("What it says"), "small"), self._sum),
            *(
                label(_("The update: rate × (wanted − got) × input"), "small", wrap=True),
                self._outcome,
                self._rule,
            ),
            None,
            self._predictions,
            gap=5,
        )
        for place in (5, 3, 1):
            working.insertSpacing(place, theme.px(8))
        self.fill(
            row(self._next, self._play, self._speed, again, None),
            (row((self._plane, 1), (scrolling(working), 1), gap=16), 1),
        )
        self.follow(self._show_data, self.lab.data.changed)
        self.follow(self._ask, subject.changed)

    def suits(self, project: Project) -> bool:
        return last_activation(project) == "threshold"

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        size = theme.px(
            17 if self.width() > theme.px(_ROOMY) and self.height() > theme.px(_ROOMY / 2) else 13
        )
        for text in (self._weights, self._sum, self._outcome, self._rule):
            text.setStyleSheet(f"font-size: {size}px")

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)

    def _show_data(self) -> None:
        project, dataset = self.lab.document.project, self.subject.dataset
        self._plane.setVisible(can_plot(project.source))
        if dataset and can_plot(project.source):
            show_dataset(self._plane, project, dataset)
            rows = dataset.train
            self._plane.show_samples(dataset.inputs[rows], dataset.labels[rows])

    # Steering

    @property
    def _can_step(self) -> bool:
        """Whether a step now would start from the weights on show, and take the marked point."""
        document, training = self.lab.document, self.lab.training
        run, active = document.run if document.weights else None, training.active
        if active:
            same_points = active.project.data_only == document.project.data_only
            return active is run and same_points and not document.timeline.moment
        return not (document.timeline.moment or (run and not run.can_continue(document.project)))

    def _step(self) -> None:
        self._set_playing(False)
        self.lab.training.step("batch")

    def _tick(self) -> None:
        active = self.lab.training.active
        if active is None or not self._can_step:
            self._set_playing(False)
        elif active.state == "paused":
            self.lab.training.step("batch")

    def _toggle(self) -> None:
        playing = not self._timer.isActive()
        self._set_playing(playing)
        if playing:
            self.lab.training.step("batch")

    def _set_playing(self, playing: bool) -> None:
        self._play.setText(_("Pause") if playing else _("Play"))
        self._play.setAccessibleName(self._play.text())
        self._play.setIcon(icon("pause" if playing else "play"))
        (self._timer.start if playing else self._timer.stop)()

    def _start_over(self) -> None:
        self._set_playing(False)
        self.lab.training.reset()

    # Following the engine

    def _schedule(self, points: int) -> _Schedule:
        document, run = self.lab.document, self.lab.document.run
        project, moment = document.project, document.timeline.moment
        if not (run and document.weights and run.checkpoint and (run.active or moment)):
            return _Schedule(project, project.training.learning_rate, None)
        earlier = run.checkpoint.step - round((run.checkpoint_epoch - run.first_epoch) * points)
        if moment:
            changed = [rate for epoch, rate in run.rate_changes if run.first_epoch <= epoch <= moment.epoch]
            return _Schedule(run.project, (changed or [run.project.training.learning_rate])[-1], earlier)
        # The rate box steers a run, but the run hears of it only at its next step.
        rate = project.training.learning_rate
        steered = run.project.with_training(learning_rate=rate) == project.for_training
        return _Schedule(run.project, rate if steered else run.rate, earlier)

    def _ask(self) -> None:
        dataset, bounds = self.subject.dataset, self._plane.bounds
        for control in (self._next, self._play):
            control.setEnabled(self._can_step)
        run = self.lab.document.run
        # Until a new run has reported, nobody knows where its count of steps began.
        if not dataset or (run and run.active and not run.checkpoint):
            return
        schedule, plots = self._schedule(len(dataset.train)), can_plot(self.lab.document.project.source)

        def question(model: Model) -> Turn:
            checkpoint, rows, training = model.checkpoint(), dataset.train, schedule.project.training
            step = 0 if schedule.earlier is None else max(0, checkpoint.step - schedule.earlier)
            factor = schedules.factors(training.schedule, np.array([step]), len(rows) * training.epochs)[0]
            index = step % len(rows)
            look = look_at(model.project, checkpoint, dataset.inputs[rows[index]])
            update = update_for(look, int(dataset.labels[rows[index]]), schedule.rate * float(factor))
            wrong = np.count_nonzero(model.predict(dataset.inputs[rows])[:, 0] != dataset.labels[rows])
            return Turn(index, look, update, int(wrong), _sides(look, update, bounds) if plots else None)

        self.subject.ask(self, question, lambda turn: self._show(dataset, turn))

    def _show(self, dataset: Dataset, turn: Turn) -> None:
        self.turn, look, update = turn, turn.look, turn.update
        names, count = look.source.class_names, len(dataset.train)
        heading = _("Point {number} of {count}: class {name}")
        self._heading.setText(
            heading.format(number=number(turn.index + 1), count=number(count), name=names[update.wanted])
        )
        self._weights.setText(
            "     ".join(f"{name} = {ink.short(old)}" for name, old, _x, _new in _changes(update))
        )
        self._sum.setText(_sum_text(update))
        outcome = (
            _("Wrong: it should say {wanted}.")
            if update.error
            else _("Right: it should say {wanted}, so nothing is added.")
        )
        self._outcome.setText(outcome.format(wanted=update.wanted))
        self._rule.setText(_rule_text(update))
        if turn.field is not None:
            bounds, moves = self._plane.bounds, bool(update.error)
            self._plane.show_answers(turn.field)
            self._plane.show_mark(tuple(dataset.inputs[dataset.train[turn.index]].tolist()))
            following = line_of(look, update.new_weights, update.new_bias, bounds) if moves else None
            self._plane.show_lines(line_of(look, update.weights, update.bias, bounds), following)
        self._evaluate(turn, self.lab.document.run if self.lab.document.weights else None)
        said = _(
            "It says 1 (class {name}) where w·x + b ≥ 0. The ringed point is next, "
            "and a dashed line shows where its update moves the solid one."
        )
        if look.source.derived:
            said = _("It says 1 (class {name}) where w·x + b ≥ 0. Hand-made inputs bend the boundary.")
        rewound = _("Rewound. Drag the slider back to “now” to go on, one point at a time.")
        stuck = (
            rewound
            if self.lab.document.timeline.moment
            else _("The project has changed. Start over to go on.")
        )
        self.say(said.format(name=names[1]) if self._can_step else stuck)

    def _evaluate(self, turn: Turn, run: Run | None) -> None:
        tone, cause = "info", ""
        headline = ngettext(
            "{count} point is on the wrong side.", "{count} points are on the wrong side.", turn.wrong
        )
        if not turn.wrong:
            headline, cause = (
                _("Every point is on its own side."),
                _("There is nothing left to change: it has settled."),
            )
        elif (
            run
            and not self.lab.document.timeline.moment
            and run.epoch >= min(_PATIENT_EPOCHS, run.project.training.epochs)
        ):
            tone, cause = (
                "warning",
                why_pinned(run.project)
                or _(
                    "A perceptron is one straight line. If no line splits the classes, as in XOR, putting "
                    "one point right puts another wrong, and it never settles."
                ),
            )
        self._predictions.say(tone, headline.format(count=number(turn.wrong)), cause)


def _sides(look: Look, update: Update, bounds: tuple[float, float, float, float]) -> Array:
    """The plane in two colours. The sum gives a straight edge, where 0s and 1s would give stairs."""

    def probabilities(points: Array) -> Array:
        total = look.checkpoint.preparation.apply(points) @ update.weights + (update.bias or 0.0)
        second = 1 / (1 + np.exp(-40 * total / ink.reach(total)))
        return np.column_stack([1 - second, second])

    return boundary(probabilities, bounds)


def _changes(update: Update) -> list[tuple[str, float, float | None, float]]:
    """The first weights and the bias: (name, old value, input, new value)."""
    columns = zip(_SUBSCRIPTS, update.weights, update.point, update.new_weights, strict=False)
    found: list[tuple[str, float, float | None, float]] = [
        (f"w{mark}", _tidy(old), x, _tidy(new)) for mark, old, x, new in columns
    ]
    if update.bias is not None and update.new_bias is not None:
        found.append(("b", _tidy(update.bias), None, _tidy(update.new_bias)))
    return found


def _tidy(value: float) -> float:
    """Without the dust that float32 leaves of 0.3 − 0.1 − 0.2."""
    return round(float(value), 6)


def _sum_text(update: Update) -> str:
    terms = [
        ink.factor(old) + ("" if x is None else f" × {ink.factor(x)}")
        for _name, old, x, _new in _changes(update)
    ]
    if len(update.weights) > _MOST_WRITTEN:
        terms.insert(_MOST_WRITTEN, "…")
    predictions = _("{sum} ≥ 0, so it says 1") if update.got else _("{sum} < 0, so it says 0")
    return f"{' + '.join(terms)} = {predictions.format(sum=ink.short(update.total))}"


def _rule_text(update: Update) -> str:
    added = f"{ink.short(update.rate)} × ({update.wanted} − {update.got})"
    shrinkage = [*update.shrinkage[:_MOST_WRITTEN], 0.0]
    return "\n".join(
        f"{name} = {ink.short(old)} + {added}"
        + ("" if x is None else f" × {ink.factor(x)}")
        + (f" − {ink.factor(less)}" if less else "")
        + f" = {ink.short(new)}"
        for (name, old, x, new), less in zip(_changes(update), shrinkage, strict=False)
    )
