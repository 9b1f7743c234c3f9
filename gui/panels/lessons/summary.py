"""The page that ends a lesson: the learner's score, what to remember, and handing the answers in."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from core.i18n import _, ngettext, number
from core.lessons.lesson import Lesson, built_in
from core.lessons.section import say
from gui.lessons.tutor import Tutor
from gui.panels.lessons.parts import Option, Page, badge, box, caption, paragraphs, prose
from gui.widgets.basics import Line, button, configured, describe, icon_button, label, row

_LONGEST_NAME = 100


class Summary(Page):
    def __init__(self, tutor: Tutor, lesson: Lesson) -> None:
        back = icon_button("book", _("All lessons"), tutor.leave, "lesson-list")
        super().__init__(tutor, back, (Line(say(lesson.title), "strong"), 1))
        self._lesson, self._document = lesson, tutor.lab.document
        self._progress()
        if lesson.questions:
            self._score()
            self._hand_in()
        if lesson.summary:
            self.add(caption(_("What to remember")), *paragraphs(say(lesson.summary)))
        self.body.addStretch()
        self.foot.addStretch()
        if lesson in built_in()[:-1]:
            following = built_in()[built_in().index(lesson) + 1]
            onwards = button(
                _("Next lesson"), partial(tutor.start, following), "primary", name="lesson-following"
            )
            describe(onwards, onwards.text(), say(following.title))
            self.foot.addWidget(onwards)
        else:
            self.foot.addWidget(button(_("All lessons"), tutor.leave, "primary"))

    def _progress(self) -> None:
        tutor, lesson = self._tutor, self._lesson
        left = [place for place in range(len(lesson.steps)) if place not in tutor.passed]
        if not left:
            self.add(row(badge(done=True), (prose(_("Lesson finished"), "title"), 1)))
            return
        text = ngettext("{count} step is still to do", "{count} steps are still to do", len(left))
        self.add(prose(text.format(count=len(left)), "title"))
        for place in left:
            title, go = say(lesson.steps[place].title), partial(tutor.start, lesson, place)
            self.add(Option("lesson-left", badge(number(place + 1)), title, "", go))

    def _score(self) -> None:
        right = sum(answer.is_right for answer in self._tutor.answers.values())
        score = label(_("{right} of {count}").format(right=right, count=self._lesson.questions), "figure")
        score.setObjectName("lesson-score")
        self.add(row(score, (prose(_("predictions right at the first try"), "muted"), 1), gap=10))

    def _hand_in(self) -> None:
        self._name = configured(
            QLineEdit(),
            objectName="lesson-student",
            placeholderText=_("Your name"),
            accessibleName=_("Your name"),
            maxLength=_LONGEST_NAME,
        )
        self._name.textEdited.connect(self._tutor.sign)
        self._status = configured(prose("", "small"), objectName="lesson-saved")
        save = button(_("Save to hand in…"), self._tutor.hand_in, name="lesson-hand-in")
        self.add(
            box("lesson-handing-in", "info", caption(_("For your teacher")), self._name, save, self._status)
        )
        self._document.saved_changed.connect(self._show_file)
        self._document.hand_in_changed.connect(self._show_file)
        self._show_file()

    def _show_file(self) -> None:
        document = self._document
        if self._name.text().strip() != document.hand_in.student:
            self._name.setText(document.hand_in.student)
        count = len(document.hand_in.lessons)
        holds = ngettext(
            "It will hold your first answers from {count} lesson.",
            "It will hold your first answers from {count} lessons.",
            count,
        )
        if document.path and not document.modified:
            self._status.setText(_("Saved as “{name}”.").format(name=document.path.name))
        else:
            self._status.setText(holds.format(count=count))
