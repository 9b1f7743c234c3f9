"""Works out a formula from its plain text, as a reader with a calculator would."""

import math
import re

_NAMES = {"e": math.e, "ceil": math.ceil, "sqrt": math.sqrt, "ln": math.log, "tanh": math.tanh}
_PYTHON = {"−": "-", "·": "*", "×": "*", "^": "**", "⌈": "ceil(", "⌉": ")", "√": "sqrt", ",": ""}


def _value(side):
    """None unless it is all numbers."""
    if not set(re.findall(r"[^\W\d]+", side)) <= _NAMES.keys() or re.search(r"[∑∏‖|±%…\[′]", side):
        return None
    return eval(side.translate(str.maketrans(_PYTHON)), {"__builtins__": {}}, _NAMES)


def equal_sides(text):
    """Each pair of numbers that an English formula says are equal, or nearly so."""
    for statement in re.split(r" ; |[<>≤≥≠←→]", text):
        if statement.count("(") == statement.count(")"):
            sides = re.split(r" [=≈] (?![^(]*\))", statement)
            values = [value for value in map(_value, sides) if value is not None]
            yield from ((values[0], other) for other in values[1:])
