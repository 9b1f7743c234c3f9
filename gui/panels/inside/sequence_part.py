"""What the parts that follow a text or a series share: the chosen position, and the choice of a layer."""

from collections.abc import Sequence

from core.arrays import Array
from core.i18n import _
from core.inside.sequence import Places, depths_of
from core.project.project import Project
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Choice
from gui.widgets.inside import ink, units
from gui.widgets.legend import Legend, Mark, swatch

_MOST_WRITTEN = 3


class SequencePart(Part):
    # The kind of layer that it shows.
    kind: type

    def __init__(self, subject: Subject, name: str, title: str) -> None:
        super().__init__(subject, name, title)
        self.choices, self.legend = self.lab.inside.sequence, Legend()
        self.layers = Choice(_("Layer")).fitted()
        self.layers.setObjectName("inside-which-layer")
        self.layers.activated.connect(self._choose_layer)
        self.layers.hide()
        self.follow(self._ask, subject.changed)
        self.follow(lambda: self._ask(urgent=True), self.lab.focus.changed)

    def suits(self, project: Project) -> bool:
        return bool(depths_of(project, self.kind))

    def ask(self, sample: Array, depth: int, urgent: bool) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def _ask(self, urgent: bool = False) -> None:
        project, current = self.subject.project, self.lab.focus.current
        depths = depths_of(project, self.kind)
        if not (current and depths):
            return
        chosen = self.choices.depths.get(self.name, 0)
        depth = chosen if chosen in depths else depths[0]
        options = [(each, units.layer_title(each, project.layers[each - 1])) for each in depths]
        offer(self.layers, options, depth)
        self.layers.setVisible(len(depths) > 1)
        self.ask(current[0], depth, urgent)

    def _choose_layer(self) -> None:
        self.choices.depths[self.name] = self.layers.currentData()
        self._ask(urgent=True)

    def position(self, places: Places) -> int:
        """Another text starts again at its end."""
        return self.choices.position if self.choices.places == places else places.last

    def choose_position(self, places: Places, position: int) -> None:
        if position != self.position(places):
            self.choices.places, self.choices.position, self.choices.key = places, position, None
            self.redraw()

    def came_into_view(self) -> None:
        """Another part may have moved the position."""
        self.redraw()


def offer(choice: Choice, options: Sequence[tuple[int, str]], chosen: int) -> None:
    """A list that is open must not be filled anew with every step of training."""
    if [(choice.itemData(index), choice.itemText(index)) for index in range(choice.count())] != options:
        choice.offer(options)
    if choice.currentData() != chosen:
        choice.choose(chosen)


def sign_marks() -> list[Mark]:
    return [(_("positive"), swatch(theme.now.positive)), (_("negative"), swatch(theme.now.negative))]


def vector_text(vector: Array) -> str:
    written = [ink.short(value) for value in vector[:_MOST_WRITTEN].tolist()]
    if len(vector) > _MOST_WRITTEN:
        written.append("…")
    return f"[{'  '.join(written)}]"


def place_text(places: Places, position: int) -> str:
    name = places.names[position]
    return f"“{name}”" if places.are_tokens else _("step {number}").format(number=name)
