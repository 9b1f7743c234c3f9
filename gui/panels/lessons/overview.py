"""The list of lessons, a track at a time."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from core.i18n import _, number
from core.lessons.lesson import TRACKS, Lesson, built_in
from core.lessons.section import say
from gui.lessons.tutor import Tutor
from gui.panels.lessons.parts import Option, Page, badge, prose
from gui.style import theme
from gui.widgets.basics import Line, button, configured, frame, row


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


def _track_button(tutor: Tutor, track: str) -> QPushButton:
    made = button(_(TRACKS[track]), partial(tutor.show_track, track), "flat", name=f"track-{track}")
    return configured(made, checkable=True, autoExclusive=track == tutor.track, checked=track == tutor.track)


class Catalogue(Page):
    def __init__(self, tutor: Tutor) -> None:
        title = Line(_("Lessons"), "title")
        title.setContentsMargins(theme.px(6), 0, 0, 0)
        super().__init__(tutor, (title, 1))
        finished = tutor.finished
        self.add(prose(_("Predict what will happen, try it on a real network, then read why."), "muted"))
        self.add(frame(row(*((_track_button(tutor, track), 1) for track in TRACKS), gap=2, margin=2), "card"))
        # A teacher's own lesson must be found whichever track is open.
        listed = [each for each in tutor.lessons if each.track == tutor.track or each not in built_in()]
        self.add(*(_option(tutor, lesson, lesson.name in finished) for lesson in listed), gap=4)
        self.body.addStretch()
        self.foot.addWidget(
            button(_("Open a lesson file…"), tutor.choose_file, "link", "open", "lesson-open")
        )
        self.foot.addStretch()
