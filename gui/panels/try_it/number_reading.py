"""Reading the pad as a number, and which of its digits the other views explain."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QRectF, Signal

from core.data.handwriting.digits import ALL_STEPS, Prepared, Steps, Writing
from core.data.handwriting.marks import Mark
from core.data.handwriting.whole_numbers import WholeNumber, read_number, sure_of_everything
from core.i18n import _
from core.jobs import hooked_one
from core.jobs.weights import Model
from core.samples.number_answers import shown_label
from gui.panels.try_it.number import NumberAnswer
from gui.state.lab import Lab
from gui.widgets.digit_boxes import DigitBox
from gui.widgets.pad import Pad


class NumberReading(QObject):
    # The chosen digit as the network gets it, or None.
    chosen = Signal(object)
    answered = Signal()

    def __init__(self, lab: Lab, pad: Pad, answer: NumberAnswer) -> None:
        super().__init__(answer)
        self._lab, self._pad, self._answer = lab, pad, answer
        self.writing: Writing | None = None
        self._steps = ALL_STEPS
        # The last answer, with the writing and the steps that it is about. The pen may be ahead of it.
        self._read: tuple[Writing, Steps, WholeNumber] | None = None
        self._misled: list[bool] = []
        # A writing, and how many digits LayerLab's reader found in it.
        self._counted: tuple[Writing, int] | None = None
        # The digit that the user picked, until the drawing changes.
        self._picked: int | None = None
        self._prepared: Prepared | None = None
        pad.box_clicked.connect(self._pick)
        answer.stepped.connect(lambda places: self._pick(self._place + places))

    def take(self, writing: Writing | None, steps: Steps) -> None:
        """Call `ask` next."""
        if steps == self._steps:
            self._picked = None
        self._prepared = None
        self.writing, self._steps = writing, steps
        if writing is None or not (self._lab.worker.ready and self._lab.reader.weights):
            self.forget()
            self.chosen.emit(writing.prepared(steps) if writing else None)

    def forget(self) -> None:
        self._read, self._lab.focus.is_part_of_number = None, False
        self._pad.show_boxes([])

    def ask(self) -> None:
        writing, steps, weights = self.writing, self._steps, self._lab.reader.weights
        if writing is None or weights is None:
            return
        picture = self._pad.picture
        may_be_misled = (
            self._lab.reader.is_own and hooked_one.knows_only_mnist(weights) and steps == ALL_STEPS
        )

        def question(model: Model) -> tuple[WholeNumber, list[bool]]:
            read = read_number(writing, model.answers, steps)
            return read, [
                may_be_misled
                and digit.label != "1"
                and hooked_one.is_misled_by_hook(model.answers, digit.picture)
                for digit in read.digits
            ]

        def keep(found: tuple[WholeNumber, list[bool]]) -> None:
            if self.writing and self._lab.reader.weights and self._pad.picture is picture:
                self._read, self._misled = (writing, steps, found[0]), found[1]
                self._show()
                self.answered.emit()

        self._lab.worker.ask(self, "number", weights, question, keep, urgent=True)

    @property
    def has_several_digits(self) -> bool:
        """As the network reads it. Until one has answered, by the shapes alone."""
        if self.writing is None:
            return False
        return (self._digit_count or len(read_number(self.writing, sure_of_everything).digits)) > 1

    @property
    def _digit_count(self) -> int | None:
        """None until a network has divided the writing. With Crop off, it reads all as one."""
        if self._counted and self._counted[0] is self.writing:
            return self._counted[1]
        if self._read and self._read[0] is self.writing and self._read[1].crop:
            return len(self._read[2].digits)
        return None

    def if_one_digit(self, then: Callable[[], object]) -> None:
        """Shapes alone cannot part digits that touch, so it may have to ask LayerLab's reader first."""
        writing, reader = self.writing, self._lab.reader.shipped
        if self._digit_count == 1:
            then()
        elif writing and reader and self._digit_count is None:

            def keep(read: WholeNumber) -> None:
                if self.writing is writing:
                    self._counted = writing, len(read.digits)
                    self.answered.emit()
                    self.if_one_digit(then)

            self._lab.worker.ask(
                self, "count", reader, lambda model: read_number(writing, model.answers), keep, urgent=True
            )

    @property
    def _place(self) -> int:
        """Unless the user picked one, the digit that it is least sure of."""
        digits = self._read[2].digits if self._read else []
        if self._picked is not None and self._picked < len(digits):
            return self._picked
        if any(self._misled):
            return self._misled.index(True)
        # Of several that are all but certain, the last is the one under the pen.
        sureness = [min(float(digit.probabilities.max()), 0.9) for digit in digits]
        return min(reversed(range(len(digits))), key=sureness.__getitem__, default=0)

    def _pick(self, place: int) -> None:
        if self._read:
            self._picked, self._prepared = place % len(self._read[2].digits), None
            self._show()

    def _show(self) -> None:
        assert self._read
        (writing, steps, read), place = self._read, self._place
        self._lab.focus.is_part_of_number = len(read.digits) > 1
        hook = _(
            "This looks like a 1 with a hook. Your network learned only from MNIST, "
            "where nearly every 1 is a plain stroke. Without the hook, it reads 1."
        )
        self._answer.show_number(read, place, hook if self._misled[place] else "")
        boxes = [
            DigitBox(self._area(writing, digit.ink), shown_label(digit), index == place)
            for index, digit in enumerate(read.digits)
        ]
        boxes += [DigitBox(self._area(writing, mark)) for mark in read.left_out]
        self._pad.show_boxes(boxes if len(boxes) > 1 or self._pad.picture else [])
        self._announce(writing.prepared(steps, read.digits[place].part))

    def _area(self, writing: Writing, mark: Mark) -> QRectF:
        left, top = np.array(mark.box[:2])
        if mark.cover is None:
            return QRectF(left, top, mark.width, mark.height)
        x, y = (np.array([left, top]) - writing.corner) / writing.canvas - 0.5
        return QRectF(x, y, mark.width / writing.canvas, mark.height / writing.canvas)

    def _announce(self, prepared: Prepared | None) -> None:
        """New weights alone must not take Inside away from a sample that the user chose there."""
        earlier, self._prepared = self._prepared, prepared
        if not (earlier and prepared and all(map(np.array_equal, earlier.stages, prepared.stages))):
            self.chosen.emit(prepared)
