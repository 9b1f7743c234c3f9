"""Fool it: a faint change that turns the drawing into a class of the user's choice."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout

from core.arrays import Array
from core.i18n import _, number, percent
from core.jobs.fooling import CONVINCED, LIMITS, Fooling, fool
from core.jobs.weights import Model, Weights
from gui.panels.try_it.why import Why
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Choice, Line, button, column, describe, label, row
from gui.widgets.gallery import Picture
from gui.widgets.picture_key import PictureKey
from gui.widgets.view import View


def _coloured(change: Array) -> Array:
    """On black, with the largest change at full strength."""
    lighter, darker = (theme.rgba(colour)[:3] for colour in (theme.DARK.positive, theme.DARK.negative))
    return np.asarray(np.where(change > 0, lighter, darker) * np.abs(change) / max(1, np.abs(change).max()))


class _LabelledPicture(Picture):
    def __init__(self, name: str, title: str, help: str, key: PictureKey) -> None:
        super().__init__(title, least=44)
        self.setObjectName(name)
        describe(self, title, help)
        self.key, self._title = key, Line(title)
        self._title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._title.setMinimumWidth(self._title.fontMetrics().horizontalAdvance(title) + 2)

    def with_words(self) -> QLayout:
        return column((self, 1), self._title, self.key, gap=2)


class FoolIt(View):
    def __init__(self, lab: Lab, why: Why) -> None:
        super().__init__()
        self._lab, self._why = lab, why
        self._classes: list[str] = []
        # The weights, the picture and the class that the tiles are about, or that are being searched.
        self._asked: tuple[Weights, Array, int] | None = None
        self._target = Choice(_("Turn it into")).fitted()
        self._target.setObjectName("fool-target")
        self._target.setMaximumWidth(theme.px(130))
        self._target.activated.connect(self._follow)
        self._button = button(_("Fool it"), self._search, "primary", name="fool-it")
        self._verdict = label(wrap=True)
        self._verdict.setObjectName("fool-verdict")
        self._verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        ramp = PictureKey("−", (theme.DARK.negative, "black", theme.DARK.positive), "+")
        self._drawing = _LabelledPicture(
            "fool-drawing", _("Drawing"), _("The picture as the network gets it"), PictureKey()
        )
        about = _("The change, amplified. Green pixels get lighter, and purple ones darker.")
        self._change = _LabelledPicture("fool-change", _("Change"), about, ramp)
        about = _("The drawing plus the change at its true size. This is what the network was given.")
        self._changed = _LabelledPicture("fool-changed", _("Result"), about, PictureKey())
        controls = row(label(_("Turn it into")), self._target, self._button, None, gap=6)
        drawing, change, changed = (
            (each.with_words(), 2) for each in (self._drawing, self._change, self._changed)
        )
        words = column(controls, (self._verdict, 1), gap=4)
        self.setLayout(
            row((words, 7), drawing, label("+", "title"), change, label("=", "title"), changed, gap=6)
        )
        self.follow(self._follow, why.picture_changed, lab.reader.changed, lab.document.changed)

    def _wanted(self) -> tuple[Weights, Array, int] | None:
        weights, picture = self._lab.reader.weights, self._why.picture
        if weights is None or picture is None or weights.project.has_encoder or not self._classes:
            return None
        return weights, picture, self._target.currentIndex()

    def _is_as_asked(self) -> bool:
        wanted, asked = self._wanted(), self._asked
        if not (wanted and asked):
            return False
        # While a run goes on, its weights are one object with no checkpoint.
        has_same_weights = wanted[0].checkpoint is asked[0].checkpoint
        return has_same_weights and np.array_equal(wanted[1], asked[1]) and wanted[2] == asked[2]

    def _follow(self) -> None:
        """What was found holds only for that drawing and those weights."""
        weights, picture = self._lab.reader.weights, self._why.picture
        classes = (weights.project if weights else self._lab.document.project).source.class_names
        if classes != self._classes:
            self._classes = classes
            self._target.offer(enumerate(classes))
        self._button.setEnabled(self._wanted() is not None)
        if self._is_as_asked():
            return
        self._asked = None
        self._show_tiles(picture, None)
        if weights is None:
            self._verdict.setText(_("Press Train first."))
        elif weights.project.has_encoder:
            self._verdict.setText(_("This cannot be tried through a pretrained network."))
        elif picture is None:
            self._verdict.setText(_("Draw something on the pad."))
        else:
            self._verdict.setText(
                _("It looks for a faint change that makes the network read something else.")
            )

    def _search(self) -> None:
        asked = self._asked = self._wanted()
        if asked is None:
            return
        weights, picture, target = asked
        self._verdict.setText(_("Searching…"))

        def question(model: Model) -> Fooling:
            return fool(model, picture, target, self._lab.worker.answer_urgent)

        def show(found: Fooling) -> None:
            if self._asked is asked:
                self._show_tiles(picture, found)
                self._verdict.setText(self._verdict_on(found))

        self._lab.worker.ask(self, "fool", weights, question, show)

    def _show_tiles(self, picture: Array | None, found: Fooling | None) -> None:
        self._drawing.show_picture(*([] if picture is None else [picture]))
        self._drawing.key.say(self._reading(found.before) if found else "")
        if found and found.is_fooled and found.largest_change:
            self._change.show_picture(_coloured(found.change))
            self._change.key.say(number(-found.largest_change), f"+{number(found.largest_change)}")
            self._changed.show_picture(found.changed)
            self._changed.key.say(self._reading(found.after))
        else:
            self._change.show_picture()
            self._change.key.say("−", "+")
            self._changed.show_picture()
            self._changed.key.say("")

    def _reading(self, probabilities: Array) -> str:
        name = self._classes[int(probabilities.argmax())]
        return f"{name if len(name) <= 12 else name[:11] + '…'}: {percent(float(probabilities.max()), 0)}"

    def _verdict_on(self, found: Fooling) -> str:
        levels = found.largest_change if found.is_fooled else max(LIMITS)
        if not found.is_fooled:
            text = _(
                "None found. Changing each pixel by up to {levels} of 255, the best try gave “{name}” only "
                "{chance}, short of {goal}. Try another answer."
            )
        elif not levels:
            text = _("It reads “{name}” already. Choose another answer.")
        else:
            text = _("Fooled: it reads “{name}”. No pixel changed by more than {levels} of 255 ({share}).")
        # Rounded down, so that a near miss does not read as the goal itself.
        chance = np.floor(100 * float(found.after[found.target])) / 100
        return text.format(
            name=self._classes[found.target],
            levels=number(levels),
            share=percent(levels / 255, 0),
            chance=percent(chance, 0),
            goal=percent(CONVINCED, 0),
        )
