"""The whole network, then one layer, then one neuron, with a trail of crumbs back."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QScrollArea, QStackedWidget, QWidget

from core.i18n import _, number, percent
from core.inside.block import BlockStep, through_parts
from core.inside.look import Look, look_at
from core.inside.neuron import Softmax
from core.jobs.weights import Model
from core.project.project import Project
from core.project.stages import stages
from gui.panels.inside.chooser import Chooser
from gui.panels.inside.neuron import Neuron, Pixel, output_names
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Line, button, column, icon_button, label, row, scrolling
from gui.widgets.boundary import grid
from gui.widgets.inside import ink, units
from gui.widgets.inside.block_rows import BlockRows
from gui.widgets.inside.network_map import NetworkMap
from gui.widgets.inside.spots import Spot, Spots
from gui.widgets.inside.terms import SoftmaxTable
from gui.widgets.inside.unit_grid import MOST_UNITS, UnitGrid

_MAP_SIDE = 36
_WHOLE: Spot = (0, None)


class NetworkPart(Part):
    def __init__(self, subject: Subject, chooser: Chooser) -> None:
        super().__init__(subject, "network", _("Network"))
        self._chooser = chooser
        self.look: Look | None = None
        self._choices = self.lab.inside.network
        self._map, self._grid, self._softmax = (
            NetworkMap("inside-map"),
            UnitGrid(),
            SoftmaxTable("inside-softmax"),
        )
        self._neuron, self._pixel = Neuron(), Pixel()
        self._neuron.setFocusProxy(self._neuron.terms)
        self._pages, self._holders = QStackedWidget(), dict[QWidget, QScrollArea]()
        for picture in (self._map, self._grid, self._softmax):
            self._holders[picture] = scrolling(column(picture))
            picture.pointed.connect(lambda picture=picture: self._pointed(picture))
            picture.chosen.connect(self.open)
        self._block = BlockRows()
        self._holders[self._block] = scrolling(column(self._block))
        for page in (*self._holders.values(), self._neuron, self._pixel):
            self._pages.addWidget(page)
        self._neuron.softmax.chosen.connect(self.open)
        self._pixel.moved.connect(self._redraw)
        self._map.dragged.connect(self._set_weight)
        self._neuron.terms.dragged.connect(lambda place, value: self._set_weight(*self.place, place, value))
        self._crumbs: list[tuple[QPushButton, QWidget]] = [
            (
                button(_("Whole network"), lambda: self.open(_WHOLE), "link", name="inside-whole"),
                label("›", "muted"),
            ),
            (
                button("", lambda: self.open((self.place[0], None)), "link", name="inside-up"),
                label("›", "muted"),
            ),
        ]
        self._here = Line(look="title")
        self._here.setObjectName("inside-here")
        self._here.setMinimumHeight(theme.px(30))
        self._turners = (
            icon_button("left", _("The one before"), lambda: self._turn(-1), "inside-previous"),
            icon_button("right", _("The next one"), lambda: self._turn(1), "inside-next"),
        )
        trail = (each for crumb in self._crumbs for each in crumb)
        self.fill(
            row(*trail, (self._here, 1), *self._turners, gap=4),
            (self._pages, 1),
            self.working,
        )
        self.footer.addWidget(self._pixel.channels)
        self._show_trail()
        self.follow(self._ask, subject.changed)
        self.follow(lambda: self._ask(urgent=True), self.lab.focus.changed)

    def suits(self, project: Project) -> bool:
        return not project.source.vocabulary

    @property
    def place(self) -> Spot:
        return self._choices.place if self.look else _WHOLE

    def open(self, place: Spot) -> None:
        had_focus = self._pages.isAncestorOf(self.window().focusWidget() or self)
        depth = place[0]
        # Only a layer whose arithmetic is known has a sum to open.
        self._choices.place = place if self.look is None or self.look.arithmetic(depth) else (depth, None)
        self._pixel.forget()
        self._redraw()
        if had_focus:
            self._picture().setFocus()

    def _turn(self, by: int) -> None:
        """To the neighbouring neuron or layer."""
        if look := self.look:
            depth, unit = self.place
            self.open(
                (1 + (depth - 1 + by) % look.last, None)
                if unit is None
                else (depth, (unit + by) % look.units(depth))
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Backspace and self.place != _WHOLE:
            self.open(_WHOLE if self.place[1] is None else (self.place[0], None))
        else:
            super().keyPressEvent(event)

    def _set_weight(self, depth: int, unit: int | None, place: int | None, value: float) -> None:
        if self.look and unit is not None:
            self.subject.set_weight(self.look, depth, unit, place, value)

    def _ask(self, urgent: bool = False) -> None:
        if current := self.lab.focus.current:
            bounds = self._chooser.bounds
            plane = grid(bounds, _MAP_SIDE) if bounds else None
            self.subject.ask(
                self,
                lambda model: look_at(model.project, model.checkpoint(), current[0], plane),
                self._show,
                urgent,
            )

    def _show(self, look: Look) -> None:
        if self._choices.stages != stages(look.project):
            self._choices.stages, self._choices.place = stages(look.project), _WHOLE
            self._map.wire = None
            self._map.current = self._grid.current = self._softmax.current = None
        self.look = look
        self._redraw()

    def _picture(self) -> QWidget:
        (depth, unit), look = self.place, self.look
        if not (depth and look):
            return self._map
        if look.is_block(depth):
            return self._block
        is_row = look.outputs[depth].ndim == 1
        if unit is None:
            return self._softmax if is_row and look.activation(depth) == "softmax" else self._grid
        return self._neuron if is_row else self._pixel

    def _redraw(self) -> None:
        (depth, unit), look, picture = self.place, self.look, self._picture()
        if look is None:
            return
        self._pages.setCurrentWidget(self._holders.get(picture, picture))
        if unit is not None and picture is self._neuron:
            self.say(self._neuron.show_unit(look, depth, unit, self.subject.editable))
        elif unit is not None:
            self.say(
                _("Point at another pixel, or use the arrow keys."), self._pixel.show_unit(look, depth, unit)
            )
        elif picture is self._map:
            self._map.editable = self.subject.editable
            self._map.show_look(look)
        elif picture is self._block:
            self._open_block(look, depth)
        elif picture is self._grid:
            self._grid.show_layer(look, depth)
        else:
            self._softmax.show_scores(depth, Softmax(look.sums[depth]), output_names(look, depth))
        if isinstance(picture, Spots):
            self._describe(look, picture)
        self._show_trail()

    def _open_block(self, look: Look, depth: int) -> None:
        x = look.outputs[depth - 1].reshape(look.shape(depth - 1))

        def question(_model: Model) -> list[BlockStep]:
            return through_parts(look.project, look.checkpoint, x, depth)

        if depth != self._block.opened:
            self._block.show_steps(depth, [])
        self.subject.ask(
            self._block, question, lambda steps: self._block.show_steps(depth, steps), urgent=True
        )
        said = _("Each row is a layer in it, outside training. Green is positive and purple negative.")
        self.say(f"{_(look.project.layers[depth - 1].help)} {said}")

    def _show_trail(self) -> None:
        (depth, unit), look = self.place, self.look
        layer = units.layer_title(depth, look.layer(depth)) if look and depth else _("Whole network")
        self._here.setText(units.unit_title(look, depth, unit) if look and unit is not None else layer)
        self._crumbs[1][0].setText(layer)
        self._crumbs[1][0].setAccessibleName(layer)
        for widgets, shown in zip(
            (*self._crumbs, self._turners), (depth, unit is not None, depth), strict=True
        ):
            for widget in widgets:
                widget.setVisible(bool(shown))
        self._pixel.channels.setVisible(self._picture() is self._pixel and self._pixel.channels.count() > 0)

    def _pointed(self, picture: Spots) -> None:
        if self.look and picture is self._picture():
            self._describe(self.look, picture)
            box = picture.spots.get(picture.current or _WHOLE)
            if box and not picture.underMouse():
                centre = box.center().toPoint()
                self._holders[picture].ensureVisible(centre.x(), centre.y())

    def _describe(self, look: Look, picture: Spots) -> None:
        spot = picture.current if picture.current and self.place[0] in (0, picture.current[0]) else None
        if picture is self._map and (wire := self._map.wire):
            self.say(self._about_wire(look, wire.depth, wire.start, wire.end))
        elif spot and spot[1] is not None:
            self.say(_about_unit(look, spot[0], spot[1]))
        elif depth := (spot or self.place)[0]:
            self.say(_about_layer(look, depth))
        else:
            said = _(
                "Click a layer or a neuron to open it. Solid green lines are positive weights, "
                "dashed purple ones negative, and thicker is larger."
            )
            if not all(look.arithmetic(depth) for depth in range(1, look.last + 1)):
                said += " " + _("A layer with no lines going in is still connected: its sums are not drawn.")
            self.say(
                said + " " + _("Drag a line up or down to change its weight.") if self._map.editable else said
            )
        picture.setAccessibleDescription(self.caption.text())

    def _about_wire(self, look: Look, depth: int, start: int, end: int) -> str:
        kernel = look.checkpoint.variables[look.name(depth, "kernel")]
        if look.outputs[depth].ndim == 3:
            return _("This line stands for a whole filter. Click the map at its end to see the weights.")
        said = _("The weight from {start} to {end} is {value}.").format(
            start=units.unit_title(look, depth - 1, start),
            end=units.unit_title(look, depth, end),
            value=ink.short(kernel[start, end]),
        )
        return said + " " + _("Drag up or down to change it.") if self._map.editable else said


def _about_unit(look: Look, depth: int, unit: int) -> str:
    name, values = units.unit_title(look, depth, unit), look.outputs[depth]
    if not look.arithmetic(depth):
        if values.ndim == 3:
            said, value = _("{name}: its largest value is {value}."), values[..., unit].max()
        else:
            said, value = _("{name} gives {value} for this input."), values[unit]
        return said.format(name=name, value=ink.short(value))
    if values.ndim == 3:
        return _("{name}: its strongest pixel is {value}. Click to see how each pixel is worked out.").format(
            name=name, value=ink.short(values[..., unit].max())
        )
    if look.activation(depth) == "softmax":
        softmax = Softmax(look.sums[depth])
        return _("{name}: {power} ÷ {sum} = {share}. Click to see where its score comes from.").format(
            name=name,
            power=ink.short(softmax.powers[unit]),
            sum=ink.short(softmax.powers.sum()),
            share=percent(values[unit]),
        )
    return _("{name} gives {value} for this input. Click to see its sum.").format(
        name=name, value=ink.short(values[unit])
    )


def _about_layer(look: Look, depth: int) -> str:
    layer, values = look.project.layers[depth - 1], look.outputs[depth]
    if look.is_block(depth):
        return _(layer.help) + " " + _("Click to see the layers in it.")
    if not look.arithmetic(depth):
        return (
            _(layer.help) + " " + _("These are its outputs outside training. Its sums are not written out.")
        )
    if values.ndim == 1 and look.activation(depth) == "softmax":
        return _(
            "Softmax makes every score positive with exp, then divides each by their sum, so the shares "
            "add up to 100%."
        )
    if look.kernel(depth) is not None and layer.needs_picture:
        return _(
            "Each small square is a filter, and beside it is the map of where its pattern appears. "
            "Click one to see it slide."
        )
    if look.weight_pictures(depth) is not None:
        return _(
            "Each picture is one neuron’s weights, laid out like the input: ink on green raises its sum, "
            "and ink on purple lowers it."
        )
    if look.maps:
        return _(
            "Each square is one neuron’s output over the whole plane: "
            "the stronger the colour, the larger it is."
        )
    if look.units(depth) > MOST_UNITS:
        return (
            _(layer.help) + " " + _("These are its first {count} numbers.").format(count=number(MOST_UNITS))
        )
    return _(layer.help)
