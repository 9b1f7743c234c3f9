"""A recurrent layer unrolled: all its units, or the arithmetic of one."""

from core.arrays import Array
from core.i18n import N_, _, number
from core.inside.recurrence import CARRIED, GATES, Unrolled, unroll
from core.project.layers.recurrent import Recurrent
from gui.panels.inside.sequence_part import SequencePart, offer, place_text, sign_marks
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Choice, Line, row
from gui.widgets.inside import ink
from gui.widgets.inside.unrolled import MOST_STRIPES, UnrolledLayer
from gui.widgets.legend import swatch

# In the place of a unit's index.
_ALL = -1
# For each kind: its rule in words, and the same with numbers.
_RULES = {
    "SimpleRNN": (
        N_("The state is tanh of two weighted sums: one of the input, and one of all the old states."),
        N_("state = tanh({from_input} + {from_state}) = {state}"),
    ),
    "GRU": (
        N_("state = update gate × old state + (1 − update gate) × candidate."),
        N_("state = {update} × {old_state} + (1 − {update}) × {candidate} = {state}"),
    ),
    "LSTM": (
        N_("memory = forget gate × old memory + input gate × candidate; state = output gate × tanh(memory)."),
        N_(
            "memory = {forget} × {old_memory} + {input} × {candidate} = {memory}\n"
            "state = {output} × tanh({memory}) = {state}"
        ),
    ),
}


class RecurrencePart(SequencePart):
    kind = Recurrent

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "recurrence", _("Recurrence"))
        self._unrolled: Unrolled | None = None
        self._picture = picture = UnrolledLayer()
        self._title, self._units = Line(look="title"), Choice(_("Unit")).fitted()
        self._units.setObjectName("inside-which-unit")
        self._units.activated.connect(lambda: self._choose_unit(self._units.currentData()))
        picture.position_chosen.connect(lambda position: self.choose_position(picture.places, position))
        picture.unit_chosen.connect(self._choose_unit)
        picture.stepped.connect(lambda by: self._choose_unit(self._units.currentData() + by))
        self.fill(row((self._title, 1), self.layers, self._units), (picture, 1), self.legend, self.working)

    def ask(self, sample: Array, depth: int, urgent: bool) -> None:
        self.subject.ask(
            self, lambda model: unroll(model.project, model.checkpoint(), sample, depth), self._show, urgent
        )

    def _show(self, unrolled: Unrolled) -> None:
        self._unrolled = unrolled
        self.redraw()

    def _choose_unit(self, unit: int) -> None:
        self.choices.unit = None if unit <= _ALL else unit
        self.redraw()

    def redraw(self) -> None:
        if not (unrolled := self._unrolled):
            return
        position, unit = self.position(unrolled.places), self.choices.unit
        if unit is not None and unit >= unrolled.units:
            unit = None
        name = _("Unit {number}")
        options = [(each, name.format(number=number(each + 1))) for each in range(unrolled.units)]
        offer(self._units, [(_ALL, _("Many units")), *options], _ALL if unit is None else unit)
        self._title.setText(_("{kind}, unrolled").format(kind=unrolled.kind))
        self._picture.show_layer(unrolled, position, unit)
        gate = (_("open gate: 1 lets all through, 0 nothing"), swatch(theme.now.marker))
        self.legend.show_marks([*sign_marks(), gate] if unrolled.quantities.keys() & GATES else sign_marks())
        if unit is None:
            said = _(
                "Every box is the same layer with the same weights, one position later. "
                "Each stripe in it is one unit: click one to see its numbers."
            )
            if unrolled.units > MOST_STRIPES:
                rest = _("These are the first {shown} of {count}, and the list has them all.")
                said += " " + rest.format(shown=MOST_STRIPES, count=number(unrolled.units))
            self.say(said)
            return
        values = {name: ink.factor(each[position, unit]) for name, each in unrolled.quantities.items()}
        for carried in unrolled.quantities.keys() & CARRIED:
            values[f"old_{carried}"] = ink.factor(unrolled.before(carried, position, unit))
            values[carried] = ink.short(unrolled.quantities[carried][position, unit])
        rule, working = map(_, _RULES[unrolled.kind])
        self.say(rule, f"{place_text(unrolled.places, position)}:   {working.format(**values)}")
