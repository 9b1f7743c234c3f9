"""The maths of a step: sentences, and formulas that may hold the numbers of the learner's run."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.i18n import _
from core.lessons import quantities
from core.lessons.formulas import Formula, FormulaError, filled, read_formula, run_numbers
from core.lessons.section import Section, say

_MOST_LINES = 30
Line = str | Formula


@dataclass(frozen=True)
class Maths:
    # Each line, by language.
    lines: tuple[dict[str, Line], ...]

    @property
    def wanted(self) -> set[str]:
        """The names of the run's numbers that it shows."""
        formulas = (each for line in self.lines for each in line.values() if not isinstance(each, str))
        return set().union(*map(run_numbers, formulas))

    def written(self, numbers: Mapping[str, float]) -> list[Line]:
        """In the user's language. A formula is left out if one of its numbers is missing."""
        lines: list[Line] = [say(line) for line in self.lines]
        return [
            line if isinstance(line, str) else filled(line, numbers)
            for line in lines
            if isinstance(line, str) or run_numbers(line) <= numbers.keys()
        ]


def read_maths(listed: Section) -> Maths:
    if len(listed.fields) > _MOST_LINES:
        raise listed.mistake("", _("The maths can have up to {most} lines.").format(most=_MOST_LINES))
    return Maths(
        tuple(
            {code: _line(listed, place, text) for code, text in listed.words(place).items()}
            for place in listed.fields
        )
    )


def _line(listed: Section, place: str, text: str) -> Line:
    if not (text.startswith("$") and text.endswith("$")):
        return text
    if any(escape in str(listed.fields[place]) for escape in "\b\f\t\r"):
        # Between double quotes, TOML has made a tab of the start of \times.
        raise listed.mistake(place, _("Put a formula between single quotes, which keep its backslashes."))
    try:
        formula = read_formula(text.strip("$"))
    except FormulaError as error:
        raise listed.mistake(place, str(error)) from None
    for name in sorted(run_numbers(formula)):
        if not quantities.is_known(name):
            names = ", ".join((*quantities.NAMES, *quantities.PATTERNS))
            raise listed.mistake(
                place, _("“{value}” is not one of: {names}.").format(value=name, names=names)
            )
    return formula
