"""One go at a step: the learner's prediction, and whether what they did since meets the goal."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from core.arrays import Array
from core.data.sources.photos import GeneratedShapes, PhotoSource
from core.data.sources.plane import PlaneSource
from core.i18n import _
from core.lessons.addresses import Address
from core.lessons.goals import Evidence
from core.lessons.lesson import Step
from core.lessons.section import say
from core.runs.run import Run
from gui.lessons.controls import Pointer
from gui.lessons.performer import USUAL_SWITCHES, Performer
from gui.lessons.step_maths import StepMaths
from gui.state.lab import Lab

# A drawing is judged once the pen has rested this long, and not halfway through a stroke.
_PEN_REST_MS = 700


class Attempt(QObject):
    changed = Signal()
    predicted = Signal(int)

    def __init__(self, step: Step, lab: Lab, performer: Performer, parent: QObject) -> None:
        super().__init__(parent)
        self.step, self._lab, self._performer = step, lab, performer
        self._document, self._controls = lab.document, performer.controls
        self.prediction: int | None = None
        # What met the goal. It stays met, whatever the learner tries next.
        self.passed_with: Evidence | None = None
        self.shortfalls: list[str] = []
        # Whether the next control to use is in the sidebar, and that is folded away.
        self.needs_sidebar = False
        # Whether it was passed without being done, for want of the pretrained network.
        self.is_waived = False
        self.maths = StepMaths(step, lab, self)
        self.maths.changed.connect(self.changed)
        self._pressed: set[str] = set()
        self._ended = self._cross_validated = False
        # The numbers of the runs that began during this attempt.
        self._new_runs: set[int] = set()
        # The learner's input that the network was last asked about, and its answer.
        self._asked: Array | None = None
        self._probabilities: tuple[float, ...] = ()
        self._soon, self._pen_rest = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._pen_rest.setInterval(_PEN_REST_MS)
        self._soon.timeout.connect(self._check)
        self._pen_rest.timeout.connect(self._ask)
        for signal in (lab.document.changed, lab.page_shown, lab.layer_selected, lab.training.changed):
            signal.connect(self._check_soon)
        lab.building.changed.connect(self._check_soon)
        performer.changed.connect(self._check_soon)
        lab.document.runs.changed.connect(self._follow_input)
        lab.focus.changed.connect(self._follow_input)
        lab.document.runs.added.connect(self._note_run)
        lab.document.runs.loaded.connect(self._forget_runs)
        lab.document.runs.progressed.connect(self._follow_progress)
        lab.pretrained.changed.connect(self.changed)
        lab.experiments.finished.connect(self._follow_experiment)
        lab.lesson_hint.say(self.what_next)
        self._check_soon()

    @property
    def is_predicting(self) -> bool:
        return bool(self.step.choices) and self.prediction is None

    def predict(self, choice: int) -> None:
        self.prediction = choice
        self.predicted.emit(choice)
        self._check_soon()
        self.changed.emit()

    @property
    def lacks_pretrained(self) -> bool:
        return self.step.needs_pretrained and not self._lab.pretrained.is_present

    def waive(self) -> None:
        self.passed_with, self.is_waived = Evidence(self.step.action.scene.project), True
        self._check_soon()
        self.changed.emit()

    @property
    def what_next(self) -> str:
        if self.passed_with:
            return _("Done. The lesson says why.")
        return _("Make your prediction in the lesson first.") if self.is_predicting else say(self.step.task)

    def do_it(self) -> None:
        self._performer.act(self.step)

    def end(self) -> None:
        self._ended = True
        self._lab.lesson_hint.say("")
        self._controls.restrain(frozenset(), frozenset())
        self._controls.point_at([])
        self._controls.switch(USUAL_SWITCHES)
        self.deleteLater()

    # Watching

    def _check_soon(self) -> None:
        """Not at once: the panels that hear the same signal may still have widgets to build."""
        self._soon.start()

    def _note_press(self) -> None:
        self._pressed.add(self.sender().objectName())
        self._check_soon()

    def _follow_progress(self) -> None:
        if self.step.action.step:
            self._check_soon()

    def _note_run(self, number: int) -> None:
        self._new_runs.add(number)

    def _forget_runs(self) -> None:
        self._new_runs.clear()

    def _follow_experiment(self, name: str) -> None:
        self._cross_validated |= name == "cross-validate"
        self._check_soon()

    def _follow_input(self) -> None:
        self._asked, self._probabilities = None, ()
        if self.step.action.draw or self.step.action.ask:
            self._pen_rest.start()
        self._check_soon()

    def _ask(self) -> None:
        weights, given = self._document.weights, self._lab.focus.current
        # A sample with a label came from the dataset, and not from the learner.
        if not (weights and weights.checkpoint and given) or given[1] is not None:
            return
        sample = self._asked = given[0]

        def keep(probabilities: Array) -> None:
            if self._asked is sample:
                self._probabilities = tuple(probabilities.tolist())
                self._check_soon()

        self._lab.worker.ask(self, "lesson", weights, lambda model: model.answers(sample[None])[0], keep)

    # Judging

    def _own_run(self) -> Run | None:
        """The run on screen, if it is finished. A step that asks for training needs a new one."""
        run = self._document.run
        if not (run and run.state == "finished"):
            return None
        is_new = run.number in self._new_runs and run.number != self._performer.prepared
        return run if is_new or not self.step.action.train else None

    def _batches_stepped(self) -> int:
        run, dataset = self._lab.training.active, self._lab.data.dataset
        if not (run and dataset and run.state == "paused" and run.number in self._new_runs):
            return 0
        in_an_epoch = math.ceil(len(dataset.train) / run.project.training.batch_size)
        return round((run.epoch - run.first_epoch) * in_an_epoch)

    def evidence(self) -> Evidence:
        run, project = self._own_run(), self._document.project
        if run and self.step.action.train:
            project = run.project.with_training(learning_rate=run.rate)
        return Evidence(
            project=project,
            run=run,
            tab=self._controls.tab,
            inside=self._controls.inside,
            switches={name: button.isChecked() for name, button in self._controls.switches.items()},
            probabilities=self._probabilities,
            kept_weights=bool(run and run.kept_layers),
            cross_validated=self._cross_validated,
            pressed=frozenset(self._pressed | self._controls.held_down),
            stepped=self._batches_stepped(),
            temperature=self._lab.focus.writing.temperature,
            own_pictures=isinstance(project.source, PhotoSource)
            and project.source != self.step.setup.project.source,
        )

    def _check(self) -> None:
        if self._ended:
            return
        self._controls.restrain(self.step.hide, self.step.lock)
        self._controls.on_toggle(self._check_soon)
        self._controls.on_press(self._note_press)
        before = self.passed_with, self.shortfalls, self.needs_sidebar
        is_trying = not (self.is_predicting or self.passed_with or self._performer.busy)
        if is_trying:
            self._evaluate(self.evidence())
        self._controls.point_at(self._pointers() if is_trying and not self.passed_with else [])
        self.needs_sidebar = self._controls.points_at_folded_sidebar
        self._lab.lesson_hint.say(self.what_next)
        if before != (self.passed_with, self.shortfalls, self.needs_sidebar):
            self.changed.emit()

    def _evaluate(self, seen: Evidence) -> None:
        goal, trains = self.step.goal, self.step.action.train
        if goal.is_met(seen) and (seen.run or not trains):
            self.passed_with = seen
            self.maths.take_from(seen)
        has_tried = seen.run if trains else seen.probabilities
        self.shortfalls = goal.shortfalls(seen) if has_tried else []

    # Pointing

    def _pointers(self) -> list[Pointer]:
        """The controls that the action changes and the learner has not yet, and after those its button."""
        action = self.step.action
        if untouched := [*self._untouched()]:
            return untouched
        if action.train and not self._own_run_is_enough():
            return [] if self._lab.training.active else [("train", None)]
        tab = "results" if action.cross_validate else action.scene.tab
        names = {"cross-validate": action.cross_validate, f"page-{tab}": tab}
        if action.scene.inside not in ("", self._controls.inside):
            # A narrow window has a list in the place of the buttons.
            names |= {f"inside-{action.scene.inside}": True, "inside-parts": True}
        else:
            names |= {
                action.scene.press: action.scene.press,
                "temperature": action.scene.temperature is not None,
            }
            names["perceptron-next" if self._controls.inside == "perceptron" else "step"] = bool(action.step)
        return [(name, None) for name, wanted in names.items() if wanted]

    def _own_run_is_enough(self) -> bool:
        """Whether all that is left is to look somewhere."""
        return bool(self._own_run()) and not self.shortfalls

    def _untouched(self) -> Iterator[Pointer]:
        action, given, project = self.step.action, self.step.setup, self._document.project
        if max(len(project.layers), len(given.project.layers)) < len(action.scene.project.layers):
            yield "add-layer", None
        for address in action.scene.changed:
            if address.read(project) == address.read(given.project) != address.read(action.scene.project):
                yield from self._way_to(address)
        wanted = action.scene.project.source
        if (
            isinstance(wanted, GeneratedShapes)
            and wanted != given.project.source
            and not self.evidence().own_pictures
        ):
            yield "own-data", None
        if isinstance(wanted, PlaneSource) and isinstance(project.source, PlaneSource):
            missing = [f"input-{name}" for name in wanted.inputs if name not in project.source.inputs]
            is_folded = missing and not self._controls.switches["show-neurons"].isChecked()
            yield from ((name, None) for name in (["show-neurons"] if is_folded else missing))
        if action.keep_weights and not self._document.project.keeps_weights:
            yield "keep-weights", None
        for name, button in self._controls.switches.items():
            if action.scene.switches.get(name, button.isChecked()) != button.isChecked():
                yield name, None

    def _way_to(self, address: Address) -> list[Pointer]:
        layers, editor = self._document.project.layers, f"setting-{address.name}"
        if address.part == "layer":
            names = [editor, "layer-advanced"] if address.setting.advanced else [editor]
            return [(name, layer.id) for name in names for layer in layers[address.index : address.index + 1]]
        if address.part == "data":
            return [("dataset", None)] if address.name == "source" else [(editor, None), ("page-data", None)]
        tucked_away = address.setting.advanced or address.part == "augmentation"
        return [(editor, None), ("advanced", None)] if tucked_away else [(editor, None)]
