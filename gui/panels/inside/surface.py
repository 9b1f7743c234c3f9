"""The loss as a landscape: the run's path down it, and a race of optimizers from any place."""

import math

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.arrays import Array
from core.i18n import _, number, percent
from core.inside.race import STEPS, Race, race_from
from core.inside.sequence import is_sequence
from core.inside.surface import MOST_WEIGHTS, Descent, descent_of, has_surface, trainable_weights
from core.jobs.weights import Model
from core.project.project import Project
from core.project.stages import last_activation, stages
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Choice, Line, button, column, row
from gui.widgets.inside import ink
from gui.widgets.inside.contours import BandKey, Contours, Track
from gui.widgets.inside.relief import Relief
from gui.widgets.legend import Legend, Stroke
from gui.widgets.message import Empty

_RATES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
_STEP_MS = 40


class SurfacePart(Part):
    takes_input = False

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "surface", _("Loss surface"))
        self._choices = self.lab.inside.surface
        self.descent: Descent | None = None
        # How many of the race's steps are on show.
        self._steps = STEPS
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._advance)
        self._map, self._relief, self._key = Contours(), Relief(), BandKey()
        self._map.pointed.connect(lambda x, y: self._map.show_mark((x, y)))
        self._map.released.connect(self._race_from_mark)
        self._legend, self._racers = Legend(), Legend()
        self._heading = Line(look="title")
        self._heading.setObjectName("surface-heading")
        zooms = [(1, _("Near the path")), (3, _("Wider")), (10, _("Widest"))]
        self._zoom = Choice(_("How much of the surface to show"), zooms).fitted()
        self._zoom.setObjectName("surface-zoom")
        self._zoom.choose(self._choices.zoom)
        self._zoom.activated.connect(self._ask)
        rates = [(rate, _("rate {rate}").format(rate=number(rate, "g"))) for rate in _RATES]
        self._rate = Choice(_("The learning rate of the race"), rates).fitted()
        self._rate.setObjectName("surface-rate")
        self._rate.choose(self._choices.rate)
        self._rate.activated.connect(self._change_rate)
        race = button(_("Race"), self._race_from_start, "primary", "play", "surface-race")
        race.setToolTip(_("Race SGD, momentum and Adam from where the run began"))
        self._train = button(_("Train from here"), self._train_from_mark, name="surface-train")
        self._train.setToolTip(_("Train the network itself from the marked place, with your own settings"))
        self._controls, self._pictures, self._empty = QWidget(), QWidget(), Empty("info")
        self._controls.setLayout(row(self._zoom, self._rate, race))
        self._empty.setObjectName("surface-empty")
        beside = column((self._relief, 1), self._key, gap=2)
        legends = row((column(self._legend, self._racers, gap=2), 1), self._train)
        self._pictures.setLayout(column((row((self._map, 1), (beside, 1)), 1), legends, gap=2))
        self._pages = QStackedWidget()
        for page in (self._empty, self._pictures):
            self._pages.addWidget(page)
        self.fill(row((self._heading, 1), self._controls), (self._pages, 1))
        self._excuse(_("Loading…"))
        self.follow(self._ask, subject.changed)

    def suits(self, project: Project) -> bool:
        return last_activation(project) != "threshold" and not is_sequence(project)

    def _excuse(self, text: str) -> None:
        self.descent = None
        self._heading.setText(self.title)
        self._controls.hide()
        self._empty.text.setText(text)
        self._pages.setCurrentWidget(self._empty)
        self.say("")

    def _ask(self) -> None:
        if not has_surface(self.subject.project):
            said = _(
                "The surface takes the loss of more than a thousand versions of the network, so it is drawn "
                "only for Dense layers on points or a table, with 2 to {most} weights. "
                "Try the example “Linear regression” or “XOR”."
            )
            self._excuse(said.format(most=number(MOST_WEIGHTS)))
            return
        choices, document = self._choices, self.lab.document
        zoom = choices.zoom = self._zoom.currentData()
        run, timeline = document.run if document.weights else None, document.timeline
        snapshots, rewound = (list(timeline.snapshots), timeline.moment) if run else ([], None)
        is_training = bool(run and run.active)
        # Early stopping goes back to earlier weights, and the path ends with those.
        ended = run.kept_epoch if run and not is_training else math.inf
        passed = [each for each in snapshots if each.epoch <= ended or (rewound and rewound.epoch > ended)]

        def question(model: Model) -> Descent | None:
            moments = [each.checkpoint for each in passed]
            moments.append(run.checkpoint if rewound and run and run.checkpoint else model.checkpoint())
            shown = passed.index(rewound) if rewound in passed else len(passed)
            return descent_of(model.project, moments, shown, zoom, choices.surface, is_training)

        self.subject.ask(self, question, self._show)

    def _show(self, descent: Descent | None) -> None:
        if descent is None:
            self._excuse(_("The weights have exploded, so they lie nowhere on the surface."))
            return
        surface, race = descent.surface, self._choices.race
        self.descent, self._choices.surface = descent, surface
        if race and not race.is_on(surface):
            self._choices.race = None
            self._map.show_mark(None)
        elif race and not self._map.mark:
            self._mark(race.places[0, 0])
        project = surface.objective.project
        if surface.plane.is_whole:
            self._heading.setText(_("The true surface of both weights"))
            self._map.show_surface(surface, *_weight_names(project))
        else:
            count = number(trainable_weights(project))
            self._heading.setText(_("A slice through {count} weights").format(count=count))
            self._map.show_surface(surface, _("First direction"), _("Second direction"))
        self._relief.show_surface(surface)
        self._key.show_surface(surface)
        self._controls.show()
        self._pages.setCurrentWidget(self._pictures)
        self._redraw()

    def _mark(self, place: Array) -> None:
        self._map.show_mark((float(place[0]), float(place[1])))

    def _race_from_start(self) -> None:
        if self.descent:
            self._mark(self.descent.path[0])
            self._race_from_mark()

    def _change_rate(self) -> None:
        self._choices.rate = self._rate.currentData()
        if race := self._choices.race:
            self._mark(race.places[0, 0])
            self._race_from_mark()

    def _race_from_mark(self) -> None:
        if self.descent and self._map.mark:
            surface, start, rate = self.descent.surface, np.array(self._map.mark), self._choices.rate
            self.subject.ask(self._map, lambda _model: race_from(surface, start, rate), self._begin, True)

    def _train_from_mark(self) -> None:
        if self.descent and self._map.mark:
            surface, place = self.descent.surface, np.array(self._map.mark)
            self.subject.ask(
                self._train,
                lambda model: surface.checkpoint_at(place, model.checkpoint()),
                self._start_from,
                urgent=True,
            )

    def _start_from(self, checkpoint: Checkpoint) -> None:
        if self._can_train:
            self.lab.training.start_from(checkpoint)

    @property
    def _can_train(self) -> bool:
        """Not once the user has changed the layers or the data that the surface belongs to."""
        shown = self.descent and Run(project=self.descent.surface.objective.project)
        return bool(shown and shown.can_continue(self.lab.document.project))

    def _begin(self, race: Race) -> None:
        if self.descent and race.is_on(self.descent.surface):
            self._choices.race, self._steps = race, 0
            self._timer.start()
            self._redraw()

    def _advance(self) -> None:
        self._steps += 1
        if self._steps == STEPS:
            self._timer.stop()
        self._redraw()

    def _redraw(self) -> None:
        if (descent := self.descent) is None:
            return
        race, own_colour = self._choices.race, theme.now.training
        tracks = [Track(descent.path, own_colour, is_faint=True), Track(descent.travelled, own_colour)]
        own = _("The network and its path. Its loss: {loss}").format(loss=ink.short(descent.loss))
        step = _("Step {step} of {count}").format(step=self._steps, count=STEPS) if race else ""
        self._legend.show_lines([(own, own_colour, "solid")], step)
        entries: list[tuple[str, str, Stroke]] = []
        if race:
            for (name, colour, stroke), places, losses in zip(
                _racers(), race.places, race.losses, strict=True
            ):
                tracks.append(Track(places[: self._steps + 1], colour, stroke))
                loss = losses[self._steps]
                said = ink.short(loss) if math.isfinite(loss) else _("exploded")
                if math.isfinite(loss) and not descent.surface.shows(places[self._steps]):
                    said = _("{loss} (out of view)").format(loss=said)
                entries.append((f"{name}: {said}", colour, stroke))
        self._racers.show_lines(entries)
        self._train.setVisible(race is not None and self._can_train)
        self._map.setAccessibleDescription("\n".join([own, *(entry[0] for entry in entries)]))
        self._map.show_tracks(tracks)
        self._relief.show_tracks(tracks)
        self.say(_about(descent))


def _racers() -> list[tuple[str, str, Stroke]]:
    return [
        ("SGD", theme.now.marker, "solid"),
        (_("Momentum"), theme.now.warning, "dashed"),
        ("Adam", theme.now.accent, "dots"),
    ]


def _weight_names(project: Project) -> list[str]:
    names = []
    for depth, stage in enumerate(stages(project), 1):
        shapes = stage.layer.weight_shapes(stage.input) if stage.trainable else {}
        for variable, shape in shapes.items():
            name = _("Layer {number}: bias") if variable == "bias" else _("Layer {number}: weight")
            count = math.prod(shape)
            endings = [f" {index + 1}" for index in range(count)] if count > 1 else [""]
            names += [name.format(number=depth) + ending for ending in endings]
    return names


def _about(descent: Descent) -> str:
    surface = descent.surface
    samples = _("Height is the loss on {used} of the {all} training samples.").format(
        used=number(surface.objective.samples), all=number(surface.training_samples)
    )
    if surface.objective.samples == surface.training_samples:
        samples = _("Height is the loss on all the training samples.")
    if surface.plane.is_whole:
        return samples + " " + _("Click anywhere to race SGD, momentum and Adam from there.")
    if descent.share is None:
        plane = _("With no path to follow, the slice lies along the gradient and one random direction.")
    else:
        plane = _(
            "The slice holds {share} of the run’s movement, and the path is its shadow. "
            "A dip here may have a way out in another direction."
        ).format(share=percent(math.floor(descent.share * 1000) / 1000))
    race = _("Click to race SGD, momentum and Adam. Unlike real training, they cannot leave the slice.")
    return f"{samples} {plane} {race}"
