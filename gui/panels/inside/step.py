"""One step of learning on the current input: forward, the loss, gradients back, and the update."""

import dataclasses

import numpy as np
from msgspec.structs import replace
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup

from core.i18n import _, number
from core.inside.learning import DescentStep, step_on
from core.inside.look import Look, is_small
from core.project.project import Project
from core.project.stages import last_activation, loss_name, stages
from gui.panels.inside.chain_rule import chain_rule, explanation, sources_of_delta
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.state.inside_choices import FIRST_MOMENT, Moment, Phase
from gui.style import theme
from gui.widgets.basics import Choice, Line, button, column, icon_button, row, scrolling
from gui.widgets.inside import ink, units
from gui.widgets.inside.network_map import NetworkMap
from gui.widgets.inside.spots import Spot
from gui.widgets.inside.tables import Figures
from gui.widgets.inside.way_back import WayBack

_PHASES: tuple[Phase, ...] = ("forward", "loss", "backward", "update")
_HEADING_MARGINS = 40
_RATES = (0.001, 0.01, 0.1, 1.0)
_LOSSES = {
    "binary_crossentropy": "−[y·ln(p) + (1 − y)·ln(1 − p)]",
    "categorical_crossentropy": "−Σ y·ln(p)",
    "mean_squared_error": "(p − y)²",
    "mean_absolute_error": "|p − y|",
}

FigureRows = list[list[str]]


class StepPart(Part):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "step", _("One step"))
        self.step: DescentStep | None = None
        self._choices = self.lab.inside.step
        self._phases = QButtonGroup(self)
        self._titles = _("Forward"), _("Loss"), _("Backward"), _("Update")
        for index, title in enumerate(self._titles):
            made = button(f"{index + 1}  {title}", look="flat", name=f"step-{_PHASES[index]}")
            made.setCheckable(True)
            self._phases.addButton(made, index)
        self._phases.idClicked.connect(self._go_to_phase)
        self._back = icon_button("left", _("Back"), lambda: self._move(-1), "step-back")
        self._next = button(_("Next"), lambda: self._move(1), "primary", name="step-next")
        self._rate = Choice(
            _("Learning rate"), [(r, _("rate {rate}").format(rate=number(r, "g"))) for r in _RATES]
        )
        self._rate.fitted().setObjectName("step-rate")
        self._rate.choose(self._choices.rate)
        self._rate.activated.connect(self._ask)
        self._keep = button(_("Keep it"), self._adopt, symbol="check", name="step-keep")
        self._keep.setToolTip(_("Keep the new weights, as a run of their own"))
        self._map, self._about = NetworkMap("step-map", answers=False), Line(look="strong")
        self._map.chosen.connect(self._choose)
        self._map.wire_chosen.connect(lambda depth, unit, place: self._choose((depth, unit), place))
        self._weight = Choice(_("The weight to follow"))
        self._weight.setObjectName("step-weight")
        self._weight.activated.connect(self._choose_weight)
        self._sources = Figures("step-sources", _("Where this neuron’s δ comes from"))
        self._figures = Figures("step-figures", _("The numbers of this moment"))
        beside = column(
            self._about,
            self._weight,
            (scrolling(column(self._sources, (self._figures, 1))), 1),
            row(self._rate, self._keep, None),
            gap=4,
        )
        self.fill(
            row(*self._phases.buttons(), None, self._back, self._next, gap=2),
            (row((scrolling(column(self._map)), 4), (beside, 3), gap=8), 1),
            self.working,
        )
        self.follow(self._ask, subject.changed, self.lab.focus.changed)

    def suits(self, project: Project) -> bool:
        return is_small(project) and last_activation(project) != "threshold"

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._name_phases()

    def _name_phases(self) -> None:
        """Where the four names do not fit, only the current phase keeps its own."""
        buttons = self._phases.buttons()
        for index, (each, title) in enumerate(zip(buttons, self._titles, strict=True), 1):
            each.setText(f"{index}  {title}")
        needed = sum(each.sizeHint().width() for each in (*buttons, self._back, self._next))
        if needed + theme.px(_HEADING_MARGINS) > self.width():
            for index, each in enumerate(buttons, 1):
                each.setText(each.text() if each.isChecked() else str(index))

    def _ask(self) -> None:
        current, dataset, rate = self.lab.focus.current, self.subject.dataset, self._rate.currentData()
        self._choices.rate = rate
        if not (current and dataset):
            return
        sample, label = current
        if label is None:
            # Learning needs a right answer, so a clicked point gives way to the nearest sample.
            rows = np.concatenate([dataset.train, dataset.validation])
            distances = np.square(
                dataset.preparation.apply(dataset.inputs[rows]) - dataset.preparation.apply(sample)
            )
            self.lab.focus.choose_row(rows[distances.sum(axis=1).argmin()])
            return
        self.subject.ask(
            self, lambda model: step_on(model.project, model.checkpoint(), sample, label, rate), self._show
        )

    def _show(self, step: DescentStep) -> None:
        if self._choices.stages != stages(step.before.project):
            self._choices.stages = stages(step.before.project)
            self._choices.moment, self._choices.neuron, self._choices.weight = FIRST_MOMENT, None, None
        self.step = step
        self._go(self._choices.moment)

    def _moments(self) -> list[Moment]:
        weights = self.subject.weights
        depths = range(1, (len(weights.project.layers) if weights else 1) + 1)
        forward: list[Moment] = [("forward", depth) for depth in depths]
        backward: list[Moment] = [("backward", depth) for depth in reversed(depths)]
        return [*forward, ("loss", depths[-1]), *backward, ("update", depths[-1])]

    def _go_to_phase(self, index: int) -> None:
        self._go(next(moment for moment in self._moments() if moment[0] == _PHASES[index]))

    def _move(self, by: int) -> None:
        moments = self._moments()
        self._go(
            moments[(moments.index(self._choices.moment) + by) % len(moments)]
            if self._choices.moment in moments
            else FIRST_MOMENT
        )

    def _choose_weight(self, place: int) -> None:
        if self.step:
            depth = self._choices.moment[1]
            self._choose((depth, self._unit(self.step, depth)), place)

    def _choose(self, spot: Spot, weight: int | None = None) -> None:
        self._choices.neuron, self._choices.weight = spot, weight
        phase = self._choices.moment[0]
        self._go((phase, spot[0]) if phase in ("forward", "backward") else self._choices.moment)

    def _adopt(self) -> None:
        if self.step:
            self.subject.adopt(self.step.after.checkpoint.variables)

    def _go(self, moment: Moment) -> None:
        self._choices.moment, (phase, depth), step = moment, moment, self.step
        self._phases.button(_PHASES.index(phase)).setChecked(True)
        self._name_phases()
        self._back.setEnabled(moment != FIRST_MOMENT)
        self._rate.setVisible(phase == "update")
        self._keep.setVisible(phase == "update")
        for each in (self._weight, self._sources):
            each.setVisible(phase == "backward")
        self._keep.setEnabled(self.subject.editable)
        if step and depth <= step.before.last:
            show = {
                "forward": self._forward,
                "loss": self._loss,
                "backward": self._backward,
                "update": self._update,
            }
            title, rows, said = show[phase](step, depth)
            self._about.setText(title)
            self._figures.show_rows(rows)
            way = self._map.way_back
            self.say(said, "\n".join(chain_rule(step, way.depth, way.unit, way.place)) if way else "")

    def _forward(self, step: DescentStep, depth: int) -> tuple[str, FigureRows, str]:
        look = step.before
        self._map.show_look(look, depth, depth)
        rows = [
            [units.unit_title(look, depth, unit), *map(ink.short, values)]
            for unit, values in enumerate(zip(look.sums[depth], look.outputs[depth], strict=True))
        ]
        said = _(
            "Each neuron adds up inputs × weights and its bias, and passes the sum through its activation."
        )
        return units.layer_title(depth, look.layer(depth)), [["", _("sum"), _("output")], *rows], said

    def _loss(self, step: DescentStep, depth: int) -> tuple[str, FigureRows, str]:
        look, found = step.before, step.gradients
        self._map.show_look(look, depth + 1)
        rows = [
            [units.unit_title(look, depth, unit), *map(ink.short, values)]
            for unit, values in enumerate(zip(found.wanted[0], look.outputs[depth], strict=True))
        ]
        if found.class_weight != 1:
            rows.append([_("class weight"), "", f"× {ink.short(found.class_weight)}"])
        rows += [[_("penalty"), "", ink.short(found.penalty)]] * bool(found.penalty)
        said = _("The loss is one number for how far the output p is from the right answer y: {formula}.")
        return (
            _("Loss = {loss}").format(loss=ink.short(found.loss)),
            [["", _("wanted y"), _("got p")], *rows],
            said.format(formula=_LOSSES[loss_name(look.project)]),
        )

    def _unit(self, step: DescentStep, depth: int) -> int:
        """The chosen neuron or else, of those in the picture, the one that learns most."""
        chosen = self._choices.neuron
        if chosen and chosen[0] == depth and chosen[1] is not None:
            return chosen[1]
        sizes = np.abs(step.gradients.of_sums[depth - 1][0])
        return max(self._map.units_in_view(depth), key=lambda unit: sizes[unit])

    def _backward(self, step: DescentStep, depth: int) -> tuple[str, FigureRows, str]:
        look, found = step.before, step.gradients
        self._map.show_look(_with_gradients(step, depth), depth)
        unit = self._unit(step, depth)
        weights = _weights(look, depth, unit)
        gradients = [found.of_weights[variable][place] for _name, variable, place in weights]
        followed = self._choices.weight if self._choices.neuron == (depth, unit) else None
        if followed is None:
            followed = max(self._map.units_in_view(depth - 1), key=lambda place: abs(gradients[place]))
        self._map.show_way_back(WayBack(found.loss, depth, unit, followed))
        names = [name for name, _variable, _place in weights]
        self._offer_weights(names, look.units(depth - 1), followed)
        self._sources.show_rows(sources_of_delta(step, depth, unit))
        self._sources.setMaximumHeight(theme.px(24) * len(self._sources.rows))
        rows = [
            [name, ink.short(given), ink.short(gradient)]
            for name, given, gradient in zip(names, [*look.outputs[depth - 1], 1.0], gradients, strict=False)
        ]
        said = _(
            "Circles now show δ, how much the loss changes with a neuron’s sum, and lines show gradients. "
            "Click a neuron or a line to light its path from the loss."
        )
        title = f"{units.unit_title(look, depth, unit)}:  δ = {ink.short(found.of_sums[depth - 1][0, unit])}"
        return title, [["", _("input"), _("gradient")], *rows], f"{explanation(step, depth, unit)} {said}"

    def _offer_weights(self, names: list[str], inputs: int, followed: int) -> None:
        texts = [_("The weight from {start}").format(start=name) for name in names[:inputs]]
        if len(names) > inputs:
            texts.append(_("The bias"))
        # Refilling the list, as training goes on, would disturb a user who has it open.
        if texts != [self._weight.itemText(index) for index in range(self._weight.count())]:
            self._weight.offer(enumerate(texts))
        self._weight.choose(followed)

    def _update(self, step: DescentStep, depth: int) -> tuple[str, FigureRows, str]:
        depth = self._choices.neuron[0] if self._choices.neuron else depth
        look = step.after
        self._map.show_look(look)
        unit = self._unit(step, depth)
        self._map.show_look(look, marked=(depth, unit))
        tables = (step.before.checkpoint.variables, step.gradients.of_weights, look.checkpoint.variables)
        rows = [
            [name, *(ink.short(table[variable][place]) for table in tables)]
            for name, variable, place in _weights(look, depth, unit)
        ]
        said = _(
            "New = old − {rate} × gradient, and this sample’s loss goes from {before} to {after}. "
            "Training averages the gradients of a batch, and optimizers such as Adam also resize each step."
        ).format(
            rate=number(step.rate, "g"),
            before=ink.short(step.gradients.loss),
            after=ink.short(step.loss_after),
        )
        title = f"{units.layer_title(depth, look.layer(depth))} › {units.unit_title(look, depth, unit)}"
        return title, [["", _("old"), _("gradient"), _("new")], *rows], said


def _weights(look: Look, depth: int, unit: int) -> list[tuple[str, str, tuple[int, ...]]]:
    """One neuron's weights and bias: what to call each, its variable, and its place in that."""
    found: list[tuple[str, str, tuple[int, ...]]] = [
        (units.unit_title(look, depth - 1, place), look.name(depth, "kernel"), (place, unit))
        for place in range(look.units(depth - 1))
    ]
    return found + [(_("bias"), look.name(depth, "bias"), (unit,))] * (
        look.variable(depth, "bias") is not None
    )


def _with_gradients(step: DescentStep, depth: int) -> Look:
    """The network with gradients in place of its weights and outputs, from the end back to `depth`."""
    look, found = step.before, step.gradients
    kernels = {
        name: found.of_weights[name] for name in (look.name(d, "kernel") for d in range(depth, look.last + 1))
    }
    return dataclasses.replace(
        look,
        checkpoint=replace(look.checkpoint, variables=look.checkpoint.variables | kernels),
        outputs=[*look.outputs[:depth], *(each[0] for each in found.of_sums[depth - 1 :])],
    )
