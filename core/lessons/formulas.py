"""A formula in a small part of LaTeX's notation, read into a tree. Nothing in it is ever worked out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from core.i18n import _, current_language, number

Role = Literal["variable", "upright", "function", "operator", "product", "relation", "comma", "large", "gap"]
LONGEST, _DEEPEST = 400, 8
_TOKEN = re.compile(r"\\(?:text|run)\{[^{}]*\}|\\[A-Za-z]+|\\.|[0-9]+(?:\.[0-9]+)?|\S")
_GREEK = "alpha α beta β gamma γ delta δ epsilon ε eta η theta θ kappa κ lambda λ mu μ pi π rho ρ sigma σ"
_SIGNS: dict[Role, str] = {
    "variable": f"{_GREEK} tau τ phi φ ell ℓ",
    "upright": "Delta Δ partial ∂ nabla ∇ infty ∞ dots … top T % % | ‖",
    "operator": "pm ±",
    "product": "cdot · times × odot ⊙",
    "relation": "approx ≈ le ≤ ge ≥ ne ≠ gets ← to →",
    "large": "sum ∑ prod ∏",
}
_FUNCTIONS = ("exp", "ln", "log", "max", "min", "sin", "cos", "tanh", "softmax")
_BRACKETS = {"(": ")", "[": "]", r"\lceil": r"\rceil"}
_CEILINGS = {r"\lceil": "⌈", r"\rceil": "⌉"}


@dataclass(frozen=True)
class Glyphs:
    text: str
    role: Role


@dataclass(frozen=True)
class Numeral:
    """As the file has it, with a decimal point."""

    digits: str


@dataclass(frozen=True)
class RunNumber:
    name: str


@dataclass(frozen=True)
class Compound:
    """`rows` holds a fraction's top and bottom; a base, subscript and superscript; or else just one row."""

    form: Literal["group", "fraction", "scripts", "root", "hat", "bracketed"]
    rows: tuple["Formula", ...]
    brackets: str = ""


Formula = tuple[Glyphs | Numeral | RunNumber | Compound, ...]


class FormulaError(Exception):
    """A sentence that says what is wrong."""


def _symbols() -> dict[str, Glyphs]:
    found = {f"\\{name}": Glyphs(name, "function") for name in _FUNCTIONS}
    for role, listed in _SIGNS.items():
        words = listed.split()
        found |= {f"\\{name}": Glyphs(sign, role) for name, sign in zip(words[::2], words[1::2], strict=True)}
    found |= {sign: Glyphs(sign, "relation") for sign in "=<>"}
    found |= {sign: Glyphs(sign, "comma") for sign in ",;"}
    found |= {"+": Glyphs("+", "operator"), "-": Glyphs("−", "operator"), "'": Glyphs("′", "upright")}
    return found | {r"\quad": Glyphs("", "gap"), r"\,": Glyphs(" ", "upright")}


_SYMBOLS = _symbols()
_FORMS: dict[str, Literal["fraction", "root", "hat"]] = {
    r"\frac": "fraction",
    r"\sqrt": "root",
    r"\hat": "hat",
}


def read_formula(text: str) -> Formula:
    if len(text) > LONGEST:
        raise FormulaError(_("A formula can have up to {most} characters.").format(most=LONGEST))
    # Brackets grow by themselves.
    tokens = [token for token in _TOKEN.findall(text) if token not in (r"\left", r"\right")]
    return _row(iter(tokens), "", 0)


def _unmatched() -> FormulaError:
    return FormulaError(_("In this formula, a bracket has no partner or a part is missing."))


def _row(tokens: Iterator[str], closing: str, depth: int) -> Formula:
    row: Formula = ()
    for token in tokens:
        if token == closing:
            return row
        if token not in "_^":
            row += _item(token, tokens, depth)
            continue
        if not row:
            raise _unmatched()
        last, script = row[-1], _item(next(tokens, "}"), tokens, depth + 1)
        base, below, above = (
            last.rows if isinstance(last, Compound) and last.form == "scripts" else ((last,), (), ())
        )
        row = (
            *row[:-1],
            Compound("scripts", (base, script, above) if token == "_" else (base, below, script)),
        )
    if closing:
        raise _unmatched()
    return row


def _item(token: str, tokens: Iterator[str], depth: int) -> Formula:
    if depth > _DEEPEST:
        raise FormulaError(_("This formula is nested too deeply."))
    if token in ("}", "_", "^", *_BRACKETS.values()):
        raise _unmatched()
    if token == "{":
        return (Compound("group", (_row(tokens, "}", depth + 1),)),)
    if token in _BRACKETS:
        pair = "".join(_CEILINGS.get(each, each) for each in (token, _BRACKETS[token]))
        return (Compound("bracketed", (_row(tokens, _BRACKETS[token], depth + 1),), pair),)
    if token in _FORMS:
        count = 2 if _FORMS[token] == "fraction" else 1
        parts = tuple(_item(next(tokens, "}"), tokens, depth + 1) for _part in range(count))
        return (Compound(_FORMS[token], parts),)
    return (_leaf(token),)


def _leaf(token: str) -> Glyphs | Numeral | RunNumber:
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    command, _brace, inside = token.partition("{")
    if inside:
        return RunNumber(inside[:-1].strip()) if command == r"\run" else Glyphs(inside[:-1], "upright")
    if token.startswith("\\"):
        known = ", ".join([*_FORMS, r"\text{}", r"\run{}", *(name for name in _SYMBOLS if name[0] == "\\")])
        raise FormulaError(_("“{value}” is not one of: {names}.").format(value=token, names=known))
    if token[0] in "0123456789":
        return Numeral(token)
    return Glyphs(token, "variable" if token.isalpha() else "upright")


def run_numbers(formula: Formula) -> set[str]:
    """The names that it asks for."""
    names = {item.name for item in formula if isinstance(item, RunNumber)}
    rows = (row for item in formula if isinstance(item, Compound) for row in item.rows)
    return names.union(*map(run_numbers, rows))


def filled(formula: Formula, numbers: Mapping[str, float], is_base: bool = False) -> Formula:
    """With all its numbers written as the user's language has them."""
    row: Formula = ()
    mark = current_language().decimal_mark
    has_numbers = any(isinstance(item, Numeral | RunNumber) for item in formula)
    for item in formula:
        if isinstance(item, Numeral):
            row += (Glyphs(item.digits.replace(".", mark), "upright"),)
        elif item == Glyphs(mark, "comma") and has_numbers:
            row += (Glyphs(";", "comma"),)
        elif isinstance(item, RunNumber):
            written = _written(numbers[item.name])
            follows_sign = (
                bool(row) and isinstance(row[-1], Glyphs) and row[-1].role in ("operator", "product")
            )
            is_plain = numbers[item.name] >= 0 and len(written) == 1
            needs_brackets = (follows_sign or is_base) and not is_plain
            row += (
                Compound("bracketed", (written,), "()") if needs_brackets else Compound("group", (written,)),
            )
        elif isinstance(item, Compound):
            rows = (
                filled(each, numbers, item.form == "scripts" and not place)
                for place, each in enumerate(item.rows)
            )
            row += (Compound(item.form, tuple(rows), item.brackets),)
        else:
            row += (item,)
    return row


def _written(value: float) -> Formula:
    """A count in full, and anything else to four significant digits."""
    if value == round(value) and abs(value) < 1e9:
        return (Glyphs(number(round(value)), "upright"),)
    digits, _e, power = number(value, ".4g").partition("e")
    if not power:
        return (Glyphs(digits, "upright"),)
    exponent = Glyphs(number(int(power.replace("−", "-"))), "upright")
    ten = Compound("scripts", ((Glyphs("10", "upright"),), (), (exponent,)))
    return Glyphs(digits, "upright"), Glyphs("×", "product"), ten


def on_one_line(formula: Formula) -> str:
    """A filled formula as plain text, for a screen reader."""
    return " ".join(filter(None, map(_plain, formula)))


def _plain(item: Glyphs | Numeral | RunNumber | Compound) -> str:
    if not isinstance(item, Compound):
        assert isinstance(item, Glyphs)
        return ";" if item.role == "gap" else item.text
    first, *rest = map(on_one_line, item.rows)
    match item.form:
        case "fraction":
            return f"(({first}) / ({rest[0]}))"
        case "scripts":
            return first + "".join(f"{mark}({each})" for mark, each in zip("_^", rest, strict=True) if each)
        case "root":
            return f"√({first})"
        case "hat":
            return first + "\N{COMBINING CIRCUMFLEX ACCENT}"
    return first.join(item.brackets) if item.brackets else first
