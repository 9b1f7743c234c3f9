"""The pretrained network on its own: its maps of a photo, and what it would call it."""

import numpy as np

from core.arrays import Array
from core.i18n import _, number
from core.inside.pretrained import MAPS_SHOWN, Sight, class_names, sight_of
from core.project.project import Project
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.widgets.basics import Line, button, column, row
from gui.widgets.inside.map_strip import Guesses, MapStrip
from gui.widgets.painting import RIGHT


class PretrainedPart(Part):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "pretrained", _("Pretrained network"))
        self._depths = (_("Early: edges and colours"), _("Middle: textures"), _("Late: parts of things"))
        self._titles = [Line(depth, "strong") for depth in self._depths]
        self._counts = [Line(look="small") for _depth in self._depths]
        for count in self._counts:
            count.setAlignment(RIGHT)
        self._strips = [MapStrip(depth) for depth in self._depths]
        self.guesses = Guesses(_("What it would call this photo"))
        self._photo: Array | None = None
        where = button(
            _("Where the photos lie among its features"),
            lambda: self.part_wanted.emit("representation"),
            "link",
            name="inside-features",
        )
        depths = [
            (column(row((title, 1), (count, 1)), (strip, 1), gap=2), 1)
            for title, count, strip in zip(self._titles, self._counts, self._strips, strict=True)
        ]
        heading = row((Line(_("Its guesses among its own 1,000 classes"), "strong"), 1), where)
        self.fill(column(heading, self.guesses, gap=0), *depths)
        self.follow(self._ask, subject.changed, self.lab.focus.changed)

    def suits(self, project: Project) -> bool:
        return project.has_encoder

    def _ask(self) -> None:
        current = self.lab.focus.current
        # Training never changes the answer.
        if self.is_on_show() and current and not np.array_equal(current[0], self._photo):  # type: ignore[arg-type]
            photo = current[0]
            self.subject.ask(self, lambda _model: sight_of(photo), lambda sight: self._show(photo, sight))

    def _show(self, photo: Array, sight: Sight) -> None:
        self._photo = photo
        self.guesses.show_guesses(class_names(sight.guesses), sight.probabilities)
        for count, strip, maps in zip(self._counts, self._strips, sight.rows, strict=True):
            height, width, channels = maps.shape
            said = _("{shown} of {count} maps, each {size}")
            count.setText(said.format(shown=MAPS_SHOWN, count=number(channels), size=f"{height}×{width}"))
            strip.show_maps(maps.maps)
        self.say(
            _(
                "These maps vary most over this photo: the lighter, the higher the value. Your layers get "
                "features made from the means of the late maps, and never see its 1,000 classes."
            )
        )
