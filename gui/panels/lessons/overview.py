"""The list of lessons, and the page that ends one."""

from functools import partial

from core.i18n import _, ngettext, number
from core.lessons.lesson import Lesson, built_in
from core.lessons.section import say
from gui.lessons.tutor import Tutor
from gui.panels.lessons.parts import Option, Page, badge, paragraphs, prose
from gui.style import theme
from gui.widgets.basics import Line, button, icon_button, row


def _option(tutor: Tutor, lesson: Lesson, is_finished: bool) -> Option:
    place = number(built_in().index(lesson) + 1) if lesson in built_in() else "+"
    made = Option(
        f"lesson-{lesson.name}",
        badge(place, is_finished),
        say(lesson.title),
        say(lesson.about),
        partial(tutor.start, lesson),
    )
    if is_finished:
        made.setAccessibleName(_("{lesson} (finished)").format(lesson=say(lesson.title)))
    return made


class Catalogue(Page):
    def __init__(self, tutor: Tutor) -> None:
        title = Line(_("Lessons"), "title")
        title.setContentsMargins(theme.px(6), 0, 0, 0)
        super().__init__(tutor, (title, 1))
        finished = tutor.finished
        self.add(prose(_("Predict what will happen, try it on a real network, then read why."), "muted"))
        self.add(*(_option(tutor, lesson, lesson.name in finished) for lesson in tutor.lessons), gap=4)
        self.body.addStretch()
        self.foot.addWidget(
            button(_("Open a lesson file…"), tutor.choose_file, "link", "open", "lesson-open")
        )
        self.foot.addStretch()


class Summary(Page):
    def __init__(self, tutor: Tutor, lesson: Lesson) -> None:
        back = icon_button("book", _("All lessons"), tutor.leave, "lesson-list")
        super().__init__(tutor, back, (Line(say(lesson.title), "strong"), 1))
        left = [place for place in range(len(lesson.steps)) if place not in tutor.passed]
        if left:
            text = ngettext("{count} step is still to do", "{count} steps are still to do", len(left))
            self.add(prose(text.format(count=len(left)), "title"))
            for place in left:
                title, go = say(lesson.steps[place].title), partial(tutor.start, lesson, place)
                self.add(Option("lesson-left", badge(number(place + 1)), title, "", go))
        else:
            self.add(row(badge(done=True), (prose(_("Lesson finished"), "title"), 1)))
        if lesson.summary:
            self.add(prose(_("What to remember"), "strong"), *paragraphs(say(lesson.summary)))
        if lesson in built_in()[:-1]:
            following = built_in()[built_in().index(lesson) + 1]
            self.add(prose(_("Next lesson"), "strong"), _option(tutor, following, False))
        self.body.addStretch()
        self.foot.addWidget(button(_("All lessons"), tutor.leave, "link", "left"))
        self.foot.addStretch()
