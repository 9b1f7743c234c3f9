"""Works the app for a lesson: it sets a step up, and carries out the step's action when asked to."""

from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from core.data.handwriting.strokes import Stroke
from core.i18n import _
from core.lessons.controls import SWITCHES
from core.lessons.lesson import Step
from core.lessons.scenes import Scene
from core.runs.run import Run
from gui.files.files import Files
from gui.lessons.controls import WindowControls
from gui.state.focus import WritingRequest
from gui.state.inside_choices import FIRST_MOMENT
from gui.state.lab import Lab
from gui.widgets.pad import CANVAS, Pad

T = TypeVar("T")
# A script yields a condition, and goes on once that is true. The window stays free meanwhile.
Performance = Generator[Callable[[], object], None, T]
_WATCH_MS = 15
_ROUNDS_OF_QUESTIONS = 3
# These parts of Inside show how a run got there, which is forgotten once it leaves the screen.
_SHOW_THE_WAY = {"surface", "representation"}
USUAL_SWITCHES = {name: state for name, (_label, state) in SWITCHES.items() if state is not None}


def _a_moment() -> Callable[[], bool]:
    """A condition that lets the window handle its events once."""
    answers = iter((False, True))
    return lambda: next(answers)


class _Interrupted(Exception):
    """The user stopped the script's run or turned to other work."""


class Performer(QObject):
    # A script began or ended.
    changed = Signal()

    def __init__(self, lab: Lab, files: Files, parent: QObject) -> None:
        super().__init__(parent)
        self._lab, self._files, self._document = lab, files, lab.document
        self.controls = WindowControls(files.dialogs.window)
        self._script: Performance[None] | None = None
        self._awaited: Callable[[], object] = bool
        self._pages_shown = 0
        # The number of the run that the last setup trained, which is not the learner's work.
        self.prepared: int | None = None
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._resume)
        lab.page_wanted.connect(self._count_page)
        lab.document.runs.loaded.connect(self._forget_prepared)

    @property
    def busy(self) -> bool:
        return self._script is not None

    def set_up(self, step: Step, begun: Callable[[], object]) -> None:
        """`begun` is called once the open work has made way, and never if the user will not have that."""
        self._play(self._set_up(step, begun))

    def act(self, step: Step) -> None:
        self._play(self._act(step))

    def cancel(self) -> None:
        self._script = None
        self._watch.stop()
        self.changed.emit()

    def _play(self, script: Performance[None]) -> None:
        self._script, self._awaited = script, lambda: True
        self._watch.start()
        self.changed.emit()

    def _count_page(self) -> None:
        self._pages_shown += 1

    def _forget_prepared(self) -> None:
        self.prepared = None

    def _resume(self) -> None:
        while (script := self._script) and self._awaited():
            # A dialog inside the script runs an event loop, which would come back here.
            self._awaited = bool
            try:
                self._awaited = next(script)
            except (StopIteration, _Interrupted):
                self.cancel()

    def _set_up(self, step: Step, begun: Callable[[], object]) -> Performance[None]:
        yield from self._open(step.source_run or step.setup)
        self._lab.inside.step.moment = FIRST_MOMENT
        self._document.runs.overlay([])
        if step.action.draw or step.action.ask:
            self._draw(())
            self._lab.focus.choose(None)
        if self._lab.focus.writing != WritingRequest():
            self._lab.focus.ask_to_write(WritingRequest())
        begun()
        if step.setup.project.has_encoder and not self._lab.pretrained.is_present:
            return
        if step.source_run or step.trained:
            run = yield from self._trained(
                afresh=bool(_SHOW_THE_WAY & {step.setup.inside, step.action.scene.inside})
            )
            self.prepared = run.number
            if step.source_run:
                yield from self._open(step.setup)
                self._document.runs.show(run)
            elif step.action.train:
                self._document.runs.overlay([run])
        self.controls.switch(USUAL_SWITCHES | step.setup.switches)
        yield from self._look_inside(step.setup)

    def _act(self, step: Step) -> Performance[None]:
        """It starts over from the setup, so that it works whatever the learner has done since."""
        action, lab = step.action, self._lab
        yield from self._set_up(step, lambda: None)
        project = action.scene.project
        self._document.edit(project.with_belongings_of(self._document.project), _("Do it for me"))
        yield lambda: lab.data.dataset or lab.data.problem
        if action.keep_weights:
            self._document.keep_weights(True)
        if action.train:
            lab.page_wanted.emit("watch")
            yield from self._train(unpaced=False)
        lab.page_wanted.emit("try" if action.draw or action.ask else action.scene.tab)
        self.controls.switch(action.scene.switches)
        yield from self._look_inside(action.scene)
        for _batch in range(action.step):
            yield from self._take_a_step()
        if action.cross_validate:
            lab.page_wanted.emit("results")
            # The button appears once the page has its scores.
            yield lambda: lab.worker.idle
            self.controls.press("cross-validate")
        if action.draw:
            self._draw(action.draw)
        if action.ask:
            lab.focus.choose(np.array(action.ask, np.float32))

    def _look_inside(self, scene: Scene) -> Performance[None]:
        lab = self._lab
        if scene.temperature is not None:
            lab.focus.ask_to_write(WritingRequest(lab.focus.writing.prompt, scene.temperature))
        if scene.typed:
            lab.focus.type_text(scene.typed)
        if scene.inside:
            lab.inside.wanted = scene.inside
            self.controls.press(f"inside-{scene.inside}")
        if scene.press:
            yield from self._at_rest()
            self.controls.press(scene.press)

    def _at_rest(self) -> Performance[None]:
        """A page's buttons do nothing until it has drawn the network, and that takes a few questions."""
        for _round in range(_ROUNDS_OF_QUESTIONS):
            yield _a_moment()
            yield lambda: self._lab.worker.idle and self._lab.loader.idle

    def _take_a_step(self) -> Performance[None]:
        training = self._lab.training
        before = training.active.epoch if training.active else 0.0
        training.step("batch")

        def is_taken() -> bool:
            run = training.active
            return run is None or (run.state == "paused" and run.epoch > before)

        yield is_taken
        if not training.active:
            raise _Interrupted

    def _draw(self, strokes: tuple[Stroke, ...]) -> None:
        scale = CANVAS / 100
        for pad in self._files.dialogs.window.findChildren(Pad, "digit-pad"):
            pad.show_drawing(tuple(tuple((x * scale, y * scale) for x, y in stroke) for stroke in strokes))

    def _open(self, scene: Scene) -> Performance[None]:
        project = scene.project
        shown, lab = self._pages_shown, self._lab
        # It shows the page once the project is open: perhaps after a save, and never after Cancel.
        self._files.opening.open_built_in(project, None, scene.tab or "train", for_lesson=True)
        yield lambda: self._pages_shown > shown or (lab.saver.idle and not lab.training.active)
        opened = replace(self._document.project.for_training, start=None)
        if self._pages_shown == shown or opened != project.for_training:
            raise _Interrupted
        self._document.is_in_lesson = True

    def _trained(self, afresh: bool) -> Performance[Run]:
        """Put a finished run of the open project on screen. An earlier one serves, unless `afresh`."""
        document, project = self._document, self._document.project.for_training
        for run in [] if afresh else reversed(list(document.runs)):
            if run.project == project and run.state == "finished" and run.checkpoint and not run.first_epoch:
                document.runs.show(run)
                return run
        return (yield from self._train(unpaced=True))

    def _train(self, unpaced: bool) -> Performance[Run]:
        training, opened = self._lab.training, self._document.opened
        training.start(unpaced=unpaced)
        if training.active is None:
            raise _Interrupted
        number = training.active.number
        yield lambda: not (training.active and training.active.number == number)
        run = self._document.runs.numbered(number)
        if run is None or run.state != "finished" or self._document.opened != opened:
            raise _Interrupted
        return run
