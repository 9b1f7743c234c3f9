"""One step: predict, then try, then read why."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QLayout

from core.i18n import _
from core.lessons.goals import Evidence
from core.lessons.lesson import Lesson
from core.lessons.maths import Line as MathsLine
from core.lessons.section import say
from gui.files.pretrained_offer import PretrainedOffer
from gui.lessons.attempt import Attempt
from gui.lessons.tutor import Tutor
from gui.panels.lessons.parts import Option, Page, badge, box, caption, empty_circle, paragraphs, prose
from gui.panels.lessons.typeset import Typeset
from gui.style import theme
from gui.widgets.basics import Item, Line, button, clear, column, configured, frame, icon_button, label, row

_LAYOUT_MS = 30


def _result(name: str, value: str) -> QLayout:
    figure = prose(value, "strong")
    figure.setAlignment(Qt.AlignmentFlag.AlignRight)
    return row((prose(name), 2), (figure, 1))


class StepPage(Page):
    def __init__(self, tutor: Tutor, lesson: Lesson, attempt: Attempt) -> None:
        back = icon_button("book", _("All lessons"), tutor.leave, "lesson-list")
        super().__init__(tutor, back, (Line(say(lesson.title), "strong"), 1))
        self._lesson, self._attempt, self._step = lesson, attempt, attempt.step
        self._place = tutor.place
        self._shown: object = None
        self._do = button(_("Do it for me"), attempt.do_it, name="lesson-do")
        is_last = self._place == len(lesson.steps) - 1
        onwards = partial(tutor.move, 1)
        self._next = button(
            _("Finish") if is_last else _("Next step"), onwards, "primary", name="lesson-next"
        )
        skip = icon_button("right", _("Skip this step"), onwards, "lesson-skip")
        earlier = icon_button("left", _("Previous step"), partial(tutor.move, -1), "lesson-previous")
        earlier.setEnabled(self._place > 0)
        again = icon_button("reset", _("Start this step again"), partial(tutor.move, 0), "lesson-again")
        self.foot.addLayout(row(earlier, again, skip, None, self._do, self._next, gap=0))
        tutor.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        attempt = self._attempt
        if attempt is not self._tutor.attempt:
            return
        passed = attempt.passed_with
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        if self._do.hasFocus() and self._tutor.performer.busy:
            self.setFocus()  # Or Qt would pass the focus out of the panel.
        self._do.setEnabled(not self._tutor.performer.busy)
        self._do.setVisible(not (attempt.is_predicting or passed or attempt.lacks_pretrained))
        self._next.setVisible(bool(passed))
        obstacles = attempt.shortfalls, attempt.lacks_pretrained, attempt.needs_sidebar
        state = attempt.prediction, bool(passed), obstacles
        if state == self._shown:
            if passed:
                self._show_maths()
            return
        is_news, self._shown = self._shown is not None, state
        clear(self.body)
        self._heading()
        if passed:
            self._explanation(passed)
        elif attempt.is_predicting:
            self._question()
        else:
            self._task()
        self.body.addStretch()
        if had_focus:
            (self._next if passed else self).setFocus()
        if is_news and (passed or attempt.shortfalls):
            news = say(self._step.explanation) if passed else " ".join(attempt.shortfalls)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, news))

    def _heading(self) -> None:
        count, marks = len(self._lesson.steps), row(gap=3)
        for place in range(count):
            mark = frame(row(), "progress")
            mark.setFixedHeight(theme.px(4))
            state = "passed" if place in self._tutor.passed else "ahead"
            mark.setProperty("state", "here" if place == self._place else state)
            marks.addWidget(mark, 1)
        where = label(_("Step {place} of {count}").format(place=self._place + 1, count=count), "small")
        self.add(row(where, (marks, 1), gap=10), prose(say(self._step.title), "door"))

    def _story(self) -> None:
        if self._step.text:
            self.add(*paragraphs(say(self._step.text)))

    def _question(self) -> None:
        self._story()
        self.add(caption(_("Predict")), prose(say(self._step.question), "strong"))
        self.add(
            *(
                Option(
                    "lesson-choice",
                    empty_circle(),
                    say(choice),
                    "",
                    partial(self._attempt.predict, place),
                )
                for place, choice in enumerate(self._step.choices)
            )
        )

    def _task(self) -> None:
        step, prediction = self._step, self._attempt.prediction
        if not (self._attempt.shortfalls or self._attempt.lacks_pretrained):
            self._story()
        if prediction is not None:
            said = _("You predicted: {choice}").format(choice=say(step.choices[prediction]))
            self.add(prose(say(step.question), "muted"), prose(said, "strong"))
        tasks = [say(step.task)]
        if self._attempt.needs_sidebar:
            tasks.insert(0, _("First press Network, at the top left, to see the layers and settings."))
        self.add(box("lesson-task", "info", caption(_("Try")), *map(prose, tasks)))
        if self._attempt.lacks_pretrained:
            offer = PretrainedOffer(self._tutor.lab.pretrained, self._tutor.files.dialogs, narrow=True)
            self.add(offer, button(_("Go on without it"), self._attempt.waive, name="lesson-waive"))
            offer.offer(is_wanted=True, is_needed=True)
        elif shortfalls := self._attempt.shortfalls:
            self.add(box("lesson-not-yet", "warning", prose(_("Not yet"), "strong"), *map(prose, shortfalls)))

    def _explanation(self, seen: Evidence) -> None:
        step, prediction = self._step, self._attempt.prediction
        if self._attempt.is_waived:
            said = _("This step was not run. With the pretrained network, this is what you would see.")
            self.add(box("lesson-waived", "warning", prose(said)))
        else:
            results = [_result(name, value) for name, value in step.goal.results(seen)]
            # Opening a tab meets a goal at once, and the task still says what to look for there.
            rest: list[Item] = [*results] or [prose(say(step.task), "muted")]
            self.add(
                box("lesson-done", "good", row(badge(done=True), (prose(_("Done"), "strong"), 1)), *rest)
            )
        if prediction is not None:
            choice, answer = say(step.choices[prediction]), say(step.choices[step.answer])
            predictions = [prose(_("You were right: {answer}").format(answer=answer), "strong")]
            if prediction != step.answer:
                predictions = [
                    prose(_("You predicted: {choice}").format(choice=choice)),
                    prose(_("The answer: {answer}").format(answer=answer), "strong"),
                ]
            first = self._tutor.answers.get(self._place)
            if first and first.is_right != (prediction == step.answer):
                predictions.append(
                    prose(_("Your score keeps the answer that you gave the first time."), "small")
                )
            self.add(prose(say(step.question), "muted"), *predictions, gap=3)
        self.add(caption(_("Why")), *paragraphs(say(step.explanation)))
        self._lines: list[MathsLine] = []
        self._maths = column(gap=8)
        if step.maths.lines:
            self._opener = button(_("The maths"), self._attempt.maths.toggle, name="lesson-maths")
            self.add(configured(self._opener, checkable=True), self._maths, gap=10)
            self._show_maths()

    def _show_maths(self) -> None:
        maths = self._attempt.maths
        lines = maths.lines if maths.is_open else []
        if lines == self._lines:
            return
        self._lines = lines
        self._opener.setChecked(maths.is_open)
        clear(self._maths)
        for line in lines:
            self._maths.addWidget(prose(line) if isinstance(line, str) else Typeset(line))
        if lines and maths.run and self._step.maths.wanted:
            said = _("The numbers are those of run {number}, rounded.").format(number=maths.run.number)
            self._maths.addWidget(prose(said, "small"))
        if lines:
            # Once the layout has made room.
            QTimer.singleShot(_LAYOUT_MS, self._opener, self._scroll_to_maths)

    def _scroll_to_maths(self) -> None:
        self.area.verticalScrollBar().setValue(self._opener.y() - theme.px(8))
