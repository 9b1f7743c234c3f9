"""The drawing playground: the pad, the guess, and under them why it said that and how to teach it."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QSlider, QTabWidget

from core.arrays import Array
from core.data.handwriting import digits
from core.i18n import _
from core.jobs.explaining import unfamiliar
from core.jobs.weights import Model
from core.samples.input_kinds import drawn_kind, input_kind
from gui.files.files import Files
from gui.panels.try_it.answer import Answer
from gui.panels.try_it.classes import ClassCards
from gui.panels.try_it.fool import FoolIt
from gui.panels.try_it.number import NumberAnswer
from gui.panels.try_it.number_reading import NumberReading
from gui.panels.try_it.readers import Readers
from gui.panels.try_it.teach import Teach
from gui.panels.try_it.why import Why
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import button, card, column, configured, describe, icon_button, row
from gui.widgets.pad import CANVAS, Pad
from gui.widgets.painting import image_of
from gui.widgets.view import View

if TYPE_CHECKING:
    from PIL.Image import Image


class DigitPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab = lab
        self._pad, self._readers, self._digit_answer = (
            Pad("digit-pad"),
            Readers(lab),
            NumberAnswer("digit-guess"),
        )
        self._prepared: digits.Prepared | None = None
        # A giant letter has room for a digit, but not for a name.
        self._named_answer = Answer("digit-guess", on_one_line=theme.now.scale > 1)
        self._answer: Answer = self._digit_answer
        self._number = NumberReading(lab, self._pad, self._digit_answer)
        self._number.chosen.connect(self._show)
        self._why, self._teach = Why(lab.worker, lab.reader), Teach(lab, files, self._pad, self._number)
        below = self._below = configured(
            QTabWidget(), objectName="digit-tabs", accessibleName=_("More about the drawing")
        )
        below.addTab(self._why, _("Why did it say that?"))
        below.addTab(self._teach, _("Teach it"))
        self._classes = ClassCards(lab, files, self._pad)
        below.addTab(self._classes, _("My classes"))
        below.addTab(FoolIt(lab, self._why), _("Fool it"))
        lower = card(below)
        lower.setContentsMargins(0, -theme.px(10), 0, -theme.px(4))
        inside = self._open_reader = icon_button(
            "sliders", _("Open LayerLab’s reader in the builder"), files.opening.open_reader, "open-reader"
        )
        answers = (self._digit_answer, 1), (self._named_answer, 1), self._digit_answer.note
        guess = card(row((self._readers, 1), inside, gap=4), *answers)
        self.setLayout(column((row((self._pad_card(files), 1), (guess, 1), gap=12), 5), (lower, 2), gap=12))
        self._kind: object = None
        self.follow(self._follow_kind, lab.document.changed)
        self._pad.changed.connect(self._prepare)
        self._pad.settled.connect(self._explain)
        self._why.steps_changed.connect(self._prepare)
        self._why.steps_changed.connect(self._explain)
        self.follow(self._take_strokes, lab.focus.changed)
        self.follow(
            self._ask, lab.reader.changed, lab.worker.loaded, lab.document.changed, lab.document.runs.added
        )
        self.follow(self._explain, lab.reader.changed)

    def _follow_kind(self) -> None:
        kind = drawn_kind(self._lab.document.project)
        if type(kind) is self._kind:
            return
        is_change = self._kind is not None
        is_left_over = is_change and self._pad.strokes == self._lab.focus.strokes
        self._kind, has_classes = type(kind), self._lab.own_classes.classes is not None
        self._answer = self._digit_answer if kind.reads_digits else self._named_answer
        self._digit_answer.setVisible(kind.reads_digits)
        self._named_answer.setVisible(not kind.reads_digits)
        self._open_reader.setVisible(kind.reads_digits)
        self._below.setTabVisible(1, kind.reads_digits)
        self._below.setTabVisible(2, has_classes)
        # Even with its tab hidden, a page would keep its height from the ten bars above.
        height = QSizePolicy.Policy.Preferred if has_classes else QSizePolicy.Policy.Ignored
        self._classes.setSizePolicy(QSizePolicy.Policy.Preferred, height)
        if is_change or has_classes:
            self._below.setCurrentIndex(2 if has_classes else 0)
        self._pad.hint = _(kind.invitation)
        self._digit_answer.say("")
        # A number on the pad is no garment, and no sample for the user's first class.
        if is_left_over and self._pad.strokes:
            self._pad.clear()
        if self._prepared or self._number.writing:
            self._number.take(None, self._why.steps)
            self._prepare()
        self._ask()

    def _pad_card(self, files: Files) -> QFrame:
        pad = self._pad
        eraser = icon_button("eraser", _("Eraser (or the right mouse button)"), name="digit-eraser")
        eraser.setCheckable(True)
        eraser.toggled.connect(lambda on: setattr(pad, "erasing", on))
        width = configured(QSlider(Qt.Orientation.Horizontal), objectName="pen-width", minimum=4, maximum=36)
        width.setValue(round(pad.pen_width))
        width.setMaximumWidth(theme.px(100))
        describe(width, _("Pen width"))
        width.valueChanged.connect(pad.set_pen_width)

        def clear() -> None:
            eraser.setChecked(False)
            pad.clear()

        tools = row(
            button(_("Clear"), clear, symbol="trash", name="digit-clear"),
            icon_button("undo", _("Undo the last stroke"), pad.undo, "digit-undo"),
            eraser,
            icon_button("picture", _("Read a picture…"), files.inputs.choose_picture),
            None,
            (width, 3),
            gap=4,
        )
        return card((pad, 1), tools)

    def read(self, image: "Image") -> None:
        self._lab.focus.photo = image
        self._pad.show_drawing(picture=image_of(np.asarray(image)))

    def _take_strokes(self) -> None:
        """Show what was drawn elsewhere: in the Inside tab, or before the window was rebuilt."""
        if self._pad.is_drawing:
            return  # The pen may be ahead of the focus, and its stroke would be cut short.
        focus = self._lab.focus
        if self._pad.strokes != focus.strokes:
            self._pad.show_drawing(focus.strokes)
        elif focus.photo is not None and self._pad.picture is None:
            self.read(focus.photo)

    def _prepare(self) -> None:
        pad, steps, photo = self._pad, self._why.steps, self._lab.focus.photo
        kind = drawn_kind(self._lab.document.project)
        self._lab.focus.strokes = pad.strokes
        if pad.picture is None or photo is None:
            self._lab.focus.photo = None
            if kind.reads_digits:
                self._take(digits.on_pad(pad.strokes, CANVAS, pad.pen_width))
            else:
                self._take(kind.from_strokes(pad.strokes, steps, CANVAS, pad.pen_width))
            return
        shown = pad.picture

        def find() -> digits.Writing | digits.Prepared | None:
            return digits.on_page(photo) if kind.reads_digits else kind.from_picture(photo, steps)

        def take(found: digits.Writing | digits.Prepared | None) -> None:
            if pad.picture is shown and type(kind) is self._kind:
                self._take(found)

        self._lab.loader.run(self, find, take, self._lab.notices.report)

    def _take(self, found: digits.Writing | digits.Prepared | None) -> None:
        """Writing may be a number, and only the network's answer tells which digit to show."""
        if isinstance(found, digits.Prepared):
            self._show(found)
        else:
            self._number.take(found, self._why.steps)
        self._ask()

    def _show(self, prepared: digits.Prepared | None) -> None:
        had_one, self._prepared = self._prepared is not None, prepared
        if not self._pad.is_drawing:
            self._explain()
        self._why.show_stages(prepared)
        if input_kind(self._lab.document.project).takes_strokes and (prepared or had_one):
            self._lab.focus.choose(prepared.picture if prepared else None)

    @property
    def _is_learning(self) -> bool:
        return self._lab.training.active is not None or self._lab.retraining.is_waiting

    def _ask(self) -> None:
        prepared, weights = self._prepared, self._lab.reader.weights
        source = self._lab.document.project.source
        if weights is None and self._lab.reader.is_own:
            classes = self._lab.own_classes.classes
            untrained = _("It is starting to learn…") if self._is_learning else _("Press Train first.")
            if classes:
                untrained = classes.shortfall or untrained
            self._answer.show_nothing(source, untrained)
            self._number.forget()
        elif self._number.writing:
            if not self._lab.worker.ready:
                self._answer.show_nothing(source, _("Loading TensorFlow…"))
            self._number.ask()
        elif prepared is None and self._answer is self._named_answer:
            self._answer.show_nothing(source, _("Draw something on the pad."))
        elif prepared is None:
            blank = self._pad.picture is not None
            self._answer.show_nothing(
                source,
                _("No digit was found in this picture.") if blank else _("Draw a digit or a whole number."),
            )
        elif weights:
            if not self._lab.worker.ready:
                self._answer.show_nothing(source, _("Loading TensorFlow…"))
            pictures, is_at_rest = prepared.picture[None], weights.checkpoint is not None

            def question(model: Model) -> tuple[Array, bool]:
                # Weights in training would have all the drawings compared anew at every step.
                return model.answers(pictures)[0], is_at_rest and bool(unfamiliar(model, pictures)[0])

            self._lab.worker.ask(self, "guess", weights, question, self._show_guess, urgent=True)

    def _show_guess(self, found: tuple[Array, bool]) -> None:
        probabilities, is_unfamiliar = found
        source = self._lab.document.project.source
        # The classes may have changed since it was asked.
        if not (self._prepared and self._lab.reader.weights and len(probabilities) == len(source.classes)):
            return
        if is_unfamiliar:
            why = _("This is unlike every drawing that it learned from.")
            self._answer.show_stranger(source, probabilities, why)
        else:
            self._answer.show_answer(source, probabilities)

    def _explain(self) -> None:
        self._why.explain(self._prepared)
