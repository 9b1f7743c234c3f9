"""The bar along the top of the workspace: the training controls, and how the run is going."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QProgressBar, QPushButton, QSizePolicy, QSlider

from core.i18n import _, number
from core.project.checks import blocking
from core.runs.headline import cross_validated, headline_text
from core.runs.run import Run
from gui.files.actions import Actions
from gui.state.lab import Lab
from gui.state.training import PACES
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import Line, MenuButton, button, column, configured, describe, icon_button, label, row
from gui.widgets.one_change import after_the_change
from gui.widgets.restraints import set_enabled


def _duration(seconds: float) -> str:
    if seconds < 90:
        return _("{count} s").format(count=number(seconds, ".1f" if seconds < 10 else ".0f"))
    return _("{count} min").format(count=number(seconds / 60, ",.0f"))


class RunBar(QFrame):
    def __init__(self, lab: Lab, actions: Actions) -> None:
        super().__init__()
        self.setProperty("look", "bar")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._lab = lab
        self._buttons: list[tuple[QPushButton, QAction]] = []
        train = button(_("Train"), actions.train.trigger, "primary", "play", "train")
        resume = button(_("Continue"), actions.resume.trigger, "flat", "continue", "continue")
        self._buttons += [(train, actions.train), (resume, actions.resume)]
        self._pause = self._tool("pause", actions.pause)
        step, strides = MenuButton(_("Step"), "step", "step", "icon"), QMenu(self)
        strides.addActions([actions.step_batch, actions.step_epoch])
        step.setMenu(strides)
        self._speed = configured(
            QSlider(Qt.Orientation.Horizontal), objectName="speed", maximum=len(PACES) - 1, pageStep=1
        )
        self._speed.setFixedWidth(theme.px(84))
        self._speed.valueChanged.connect(lambda notch: lab.training.set_pace(PACES[notch]))
        self._pace = label(look="small")
        self.status, self._progress = (
            Line(),
            configured(QProgressBar(), textVisible=False, maximum=1000, accessibleName=_("Progress")),
        )
        self.status.setObjectName("run-status")
        self.status.setMinimumWidth(theme.px(120))
        files = [
            self._tool(name, action)
            for name, action in (
                ("home", actions.home),
                ("save", actions.save),
                ("undo", actions.undo),
                ("redo", actions.redo),
            )
        ]
        controls = row(
            self._pause,
            step,
            self._tool("stop", actions.stop),
            resume,
            self._tool("reset", actions.reset),
            gap=0,
        )
        tools = row(
            row(*files, gap=0), row(train, controls, gap=6), column(self._pace, self._speed, gap=0), gap=14
        )
        layout = self._halves = row(
            row(tools, None, gap=0), (column(None, self.status, self._progress, None, gap=4), 1), gap=14
        )
        layout.setContentsMargins(theme.px(8), theme.px(4), theme.px(14), theme.px(6))
        self.setLayout(layout)
        actions.updated.connect(self._follow_actions)
        for signal in (
            lab.document.runs.changed,
            lab.document.runs.progressed,
            lab.document.changed,
            lab.data.changed,
            lab.lesson_hint.changed,
            lab.training.changed,
            lab.automatic_folds.changed,
            lab.worker.loaded,
        ):
            signal.connect(self._redraw_once)
        self._follow_actions()
        self._redraw()

    def set_narrow(self, narrow: bool) -> None:
        """Put the status under the buttons, where it would be cut short beside them."""
        self._halves.setDirection(
            QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight
        )
        self._halves.setSpacing(theme.px(0 if narrow else 14))

    def _tool(self, name: str, action: QAction) -> QPushButton:
        made = icon_button(name, action.text(), action.trigger, name)
        self._buttons.append((made, action))
        return made

    def _follow_actions(self) -> None:
        for made, action in self._buttons:
            keys = action.shortcut().toString(action.shortcut().SequenceFormat.NativeText)
            set_enabled(made, action.isEnabled())
            describe(
                made, action.text(), f"{action.statusTip() or action.text()}{f' ({keys})' if keys else ''}"
            )

    def _redraw_once(self) -> None:
        after_the_change(self._redraw)

    def _redraw(self) -> None:
        training = self._lab.training
        run = training.active or self._lab.document.run
        self.status.setProperty("state", run.state if run else "idle")
        self.status.set_wordings(*(self._wordings(run) if run else [self._invitation()]))
        # Left to itself, a progress bar has the window painted at once, and so twice for each redraw.
        self._progress.setUpdatesEnabled(False)
        self._progress.setValue(round(1000 * run.progress) if run else 0)
        self._progress.setUpdatesEnabled(True)
        self._pause.setIcon(
            icon("play" if training.can_finish or (run and run.state == "paused") else "pause")
        )
        with QSignalBlocker(self._speed):
            self._speed.setValue(PACES.index(training.pace))
        pace = _("{time} per run").format(time=_("{count} s").format(count=number(training.pace, "g")))
        self._pace.setText(pace if training.pace else _("Full speed"))
        describe(
            self._speed, _("Speed"), _("Slows a small network down to watch it. The result stays the same.")
        )

    def _invitation(self) -> str:
        if obstacle := blocking(self._lab.document.project) or self._lab.data.problem:
            return obstacle.headline
        # A lesson's step may want something else first.
        return _("Ready.") if self._lab.lesson_hint.text else _("Ready. Press Train.")

    def _wordings(self, run: Run) -> list[str]:
        """Once a run has ended, its score is the last thing to give way in a narrow window."""
        parts, score = self._status(run), headline_text(run)
        if run.state != "finished" or score not in parts:
            return [" · ".join(parts)]
        shorter = parts[: parts.index(score) + 1], [parts[0], score], [score[0].upper() + score[1:]]
        return [" · ".join(each) for each in (parts, *shorter)]

    def _status(self, run: Run) -> list[str]:
        training = self._lab.training
        if run.active and not training.placed:
            return [_("Building the network…") if self._lab.worker.ready else _("Loading TensorFlow…")]
        if run.state == "failed":
            kept = _("the weights of epoch {epoch} are kept").format(epoch=number(round(run.epoch, 2), ",g"))
            return [_("Training failed"), kept] if run.checkpoint and run.epoch else [_("Training failed")]
        if not run.history and not run.active and not run.epoch:
            return [_("Trained weights are loaded") if run.checkpoint else _("Stopped")]
        # A continued run counts its own epochs; the curves count them all.
        done, total = run.epoch - run.first_epoch, run.project.training.epochs
        decimals = (0 if total > 30 else 1) if run.state == "running" else 2
        where = _("epoch {done}/{total}").format(
            done=number(round(done, decimals), ",g"), total=number(total)
        )
        if run.kept:
            kept, last = (number(epoch, ",.0f") for epoch in (run.kept_epoch, run.epoch))
            where = _("kept epoch {kept} of {last}").format(kept=kept, last=last)
        first = {
            "running": _("Training…"),
            "paused": _("Paused"),
            "stopped": _("Stopped"),
            "finished": _("Finished in {time}").format(time=_duration(run.seconds)),
        }[run.state]
        awaited = self._lab.automatic_folds.progress_text(run)
        # Each fold comes to an end of its own, and “epoch 7/7” would only push the score out of sight.
        ran_all = not run.kept and done >= total
        is_plain_end = run.state == "finished" and (awaited or cross_validated(run) or ran_all)
        parts = [first] if is_plain_end else [first, where]
        if awaited:
            parts.append(awaited)
        elif run.latest or run.validation:
            parts.append(headline_text(run))
        if run.state == "running" and run.progress:
            parts.append(_("{time} left").format(time=_duration(run.seconds * (1 / run.progress - 1))))
        return [*parts, training.placed] if training.placed else parts
