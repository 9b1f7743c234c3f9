"""What a step asks for, as conditions on what the learner really did."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from core.data.hand_made import HAND_MADE
from core.i18n import N_, _, number, percent, value_text
from core.lessons.addresses import DATASET, PARTS, Address, addresses, checked
from core.lessons.controls import BUTTONS, INSIDE_PARTS, SWITCHES, TABS
from core.lessons.scenes import hand_made_inputs, switches, temperature
from core.lessons.section import Section
from core.project.project import Project
from core.project.stages import parameters
from core.runs.differences import setting_text
from core.runs.run import Run


@dataclass(frozen=True)
class Evidence:
    # The run's project where a step is about a run, and otherwise the one in the builder.
    project: Project
    # A finished run.
    run: Run | None = None
    tab: str = ""
    # The part of the Inside tab that is on show.
    inside: str = ""
    switches: Mapping[str, bool] = field(default_factory=dict)
    # The network's probabilities for the drawing or the point that the learner gave it.
    probabilities: tuple[float, ...] = ()
    kept_weights: bool = False
    cross_validated: bool = False
    own_pictures: bool = False
    pressed: frozenset[str] = frozenset()
    # How many batches the learner has stepped through, in a run that is paused.
    stepped: int = 0
    temperature: float | None = None


@dataclass(frozen=True)
class Measure:
    # Without one it goes unmentioned: nobody needs to be told which tab they are on.
    label: Callable[[], str]
    # None while there is nothing to measure.
    read: Callable[[Evidence], Any]
    show: Callable[[Any], str] = str
    # Whether it came out of the network, and so is worth reporting when the goal is met.
    is_result: bool = False


@dataclass(frozen=True)
class Condition:
    measure: Measure
    # "is", "includes", or one of _COMPARISONS.
    test: str
    wanted: Any

    def holds(self, evidence: Evidence) -> bool:
        value = self.measure.read(evidence)
        if value is None:
            return False
        if self.test == "includes":
            return bool(self.wanted <= value)
        same = math.isclose(value, self.wanted) if isinstance(value, float) else value == self.wanted
        if self.test in ("is", "is_not"):
            return bool(same == (self.test == "is"))
        return bool(same or (value > self.wanted if self.test == "at_least" else value < self.wanted))

    def shortfall(self, evidence: Evidence) -> str:
        """Why it does not hold, or nothing if it does or there is nothing to say yet."""
        measure, value = self.measure, self.measure.read(evidence)
        if value is None or not measure.label() or self.holds(evidence):
            return ""
        text = {
            "is": _("{name}: {value}. Here it should be {wanted}."),
            "includes": _("{name}: {value}. Here they should include {wanted}."),
            "is_not": _("{name}: {value}. Here it should be something else."),
            "at_least": _("{name}: {value}. Here it should be at least {wanted}."),
            "at_most": _("{name}: {value}. Here it should be at most {wanted}."),
        }[self.test]
        return text.format(name=measure.label(), value=measure.show(value), wanted=measure.show(self.wanted))


@dataclass(frozen=True)
class Goal:
    conditions: tuple[Condition, ...]

    def is_met(self, evidence: Evidence) -> bool:
        return all(condition.holds(evidence) for condition in self.conditions)

    def shortfalls(self, evidence: Evidence) -> list[str]:
        """A result is beside the point while the settings are not yet the ones asked for."""
        found = [
            (each.measure.is_result, text) for each in self.conditions if (text := each.shortfall(evidence))
        ]
        return [text for is_result, text in found if not is_result] or [text for _is_result, text in found]

    def results(self, evidence: Evidence) -> list[tuple[str, str]]:
        """(name, value) of what was measured, for a goal that is met."""
        measures = dict.fromkeys(each.measure for each in self.conditions if each.measure.is_result)
        return [(measure.label(), measure.show(measure.read(evidence))) for measure in measures]


def _score(part: str, name: str, evidence: Evidence) -> float | None:
    run = evidence.run
    if not (run and run.history):
        return None
    final = run.kept or run.history[-1]
    value: float | None = getattr(final.train if part == "train" else run.validation, name, None)
    return value


def _largest(name: str, kind: str, evidence: Evidence) -> float:
    layers = [layer for layer in evidence.project.layers if kind in ("", layer.kind)]
    return max((getattr(layer, name, 0.0) for layer in layers), default=0.0)


def _count(kind: str, evidence: Evidence) -> int:
    return sum(layer.kind == kind for layer in evidence.project.layers)


def _guess(evidence: Evidence) -> str | None:
    return (
        evidence.project.source.classes[int(np.argmax(evidence.probabilities))]
        if evidence.probabilities
        else None
    )


def _on_or_off(value: bool) -> str:
    return _("on") if value else _("off")


def _measure(label: str, read: Callable[[Evidence], Any], show: Any = str, result: bool = False) -> Measure:
    return Measure(partial(_, label), read, show, result)


_loss, _short = partial(number, spec=".3f"), partial(number, spec="g")
_SHARES = {
    "accuracy": _measure(N_("Validation accuracy"), partial(_score, "validation", "accuracy"), percent, True),
    "training_accuracy": _measure(
        N_("Training accuracy"), partial(_score, "train", "accuracy"), percent, True
    ),
    "confidence": _measure(
        N_("Confidence"), lambda seen: max(seen.probabilities, default=None), percent, True
    ),
}
_AMOUNTS = {
    "loss": _measure(N_("Validation loss"), partial(_score, "validation", "loss"), _loss, True),
    "training_loss": _measure(N_("Training loss"), partial(_score, "train", "loss"), _loss, True),
    "error": _measure(N_("Mean error"), partial(_score, "validation", "mae"), value_text, True),
    "mse": _measure(
        N_("Mean squared error"), partial(_score, "validation", "mse"), partial(number, spec=".4f"), True
    ),
    "stepped": _measure(N_("Steps taken"), lambda seen: seen.stepped, _short),
    "parameters": _measure(
        N_("Parameters"), lambda seen: parameters(seen.project), partial(number, spec=",.0f"), True
    ),
    "dense_layers": _measure(N_("Dense layers"), partial(_count, "Dense"), _short),
    "conv_layers": _measure(N_("Conv2D layers"), partial(_count, "Conv2D"), _short),
    "dropout": _measure(N_("Dropout rate"), partial(_largest, "rate", "Dropout"), _short),
    "l2": _measure(N_("L2 penalty"), partial(_largest, "l2", ""), _short),
}
_FLAGS = {
    "kept_weights": _measure(N_("Keep the trained weights"), lambda seen: seen.kept_weights, _on_or_off),
    "cross_validated": _measure("", lambda seen: seen.cross_validated),
    "own_pictures": _measure("", lambda seen: seen.own_pictures),
}
_GUESS = _measure(N_("Guess"), _guess, result=True)
_TAB = _measure("", lambda seen: seen.tab)
_PRESSED = _measure("", lambda seen: seen.pressed)
_INSIDE = _measure("", lambda seen: seen.inside)
_TEMPERATURE = _measure(N_("Temperature"), lambda seen: seen.temperature, _short)
_INPUTS = _measure(
    N_("Inputs"),
    lambda seen: frozenset(getattr(seen.project.source, "inputs", ())),
    lambda names: ", ".join(each.label for name, each in HAND_MADE.items() if name in names),
)
_COMPARISONS = ("at_least", "at_most", "is_not")
_OTHERS = ("guess", "inputs", "tab", "inside", "temperature", "switches", "pressed")


def read_goal(section: Section, project: Project) -> Goal:
    """`project` is the one that solves the step."""
    section.allow((*_SHARES, *_AMOUNTS, *_FLAGS, *_OTHERS, *PARTS))
    found = []
    for address, table in addresses(section, project):
        read = partial(checked, address=address, project=project)
        found += _conditions(table, address.name, _setting(address), read, bool(address.setting.high))
    for name, state in switches(section).items():
        switch = _measure(SWITCHES[name][0], partial(_switch, name), _on_or_off)
        found.append(Condition(switch, "is", state))
    for name in section.fields:
        if name in _SHARES:
            found += _conditions(section, name, _SHARES[name], _share, True)
        elif name in _AMOUNTS:
            found += _conditions(section, name, _AMOUNTS[name], _amount, True)
        elif name in _FLAGS:
            found.append(Condition(_FLAGS[name], "is", section.flag(name)))
        elif name == "guess":
            found += _conditions(section, name, _GUESS, partial(_class, project), False)
        elif name == "tab":
            found.append(Condition(_TAB, "is", section.option(name, TABS)))
        elif name == "inputs":
            found.append(Condition(_INPUTS, "includes", frozenset(hand_made_inputs(section, project))))
        elif name == "temperature":
            found += _conditions(section, name, _TEMPERATURE, temperature, True)
        elif name == "pressed":
            found.append(Condition(_PRESSED, "includes", {section.option(name, BUTTONS)}))
        elif name == "inside":
            found.append(Condition(_INSIDE, "is", section.option(name, INSIDE_PARTS)))
    if not found:
        raise section.mistake("", _("This is missing or empty."))
    if "source" not in section.inside("data").fields:
        # Any accuracy is easy to reach on other data.
        found.insert(0, Condition(_setting(DATASET), "is", project.source.name))
    return Goal(tuple(found))


def _conditions(
    table: Section, key: str, measure: Measure, read: Callable[[Section, str], Any], is_ordered: bool
) -> list[Condition]:
    if not isinstance(table.fields[key], dict):
        return [Condition(measure, "is", read(table, key))]
    tests = table.inside(key)
    tests.allow(_COMPARISONS if is_ordered else _COMPARISONS[-1:])
    return [Condition(measure, test, read(tests, test)) for test in tests.fields]


def _setting(address: Address) -> Measure:
    return Measure(
        lambda: address.label, lambda seen: address.read(seen.project), partial(setting_text, address.setting)
    )


def _switch(name: str, evidence: Evidence) -> bool:
    return evidence.switches.get(name, bool(SWITCHES[name][1]))


def _share(table: Section, key: str) -> Any:
    return table.value(key, Annotated[float, Meta(ge=0, le=1)], _("Write a share from 0 to 1: 0.95 is 95%."))


def _amount(table: Section, key: str) -> Any:
    return table.value(key, Annotated[float, Meta(ge=0)], _("Write a number from 0 up, without quotes."))


def _class(project: Project, table: Section, key: str) -> Any:
    if project.source.classes:
        return table.option(key, project.source.classes)
    return table.value(key, str, _("Write the name of a class, in quotes."))
