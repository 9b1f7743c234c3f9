"""R, for the keras3 package, in words that the older keras package also knows wherever there are such."""

import re
from collections.abc import Iterable

from core.export.languages.language import Code, Language
from core.export.syntax import WIDTH, Lines, packed
from core.project.layers.base import KerasObject

# No string of R's can hold a NUL.
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\ufffd"}
# The others are their Keras names in snake case.
_NAMES = {"LeakyReLU": "activation_leaky_relu", "UpSampling2D": "upsampling_2d", "L1L2": "l1_l2"}


def _character(character: str) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    return f"\\U{{{ord(character):x}}}"


def _snake_case(kind: str) -> str:
    return _NAMES.get(kind) or re.sub("(?<=[a-z])(?=[A-Z0-9])|(?<=[0-9]D)(?=[A-Z])", "_", kind).lower()


class RLanguage(Language):
    title = "R"
    indent = "  "
    gap = ("",)
    # The two packages have different names for it.
    unnamed = ("negative_slope",)

    def pick(self, *, python: Code, r: Code) -> Code:
        return r

    def literal(self, value: object) -> str:
        match value:
            case None:
                return "NULL"
            case bool():
                return str(value).upper()
            case str():
                return f'"{"".join(map(_character, value))}"'
            case tuple():
                return self.call("c", *map(self.literal, value))
        return repr(value).removesuffix(".0")

    def listed(self, before: str, values: Iterable[object], after: str = "") -> Lines:
        items = [self.literal(value) for value in values]
        whole = f"{before}{self.call('c', *items)}{after}"
        if len(whole) <= WIDTH or not items:
            return [whole]
        margin = before.removesuffix(before.lstrip())
        *rows, last = packed(items, margin + self.indent)
        return [f"{before}c(", *rows, last.removesuffix(","), f"{margin}){after}"]

    def assign(self, name: str, code: str) -> str:
        return f"{name} <- {code}"

    def argument(self, name: str, code: str) -> str:
        return f"{name} = {code}"

    def one_to_a_line(self, opening: str, items: Lines, closing: str = ")") -> Lines:
        return [opening, *self.indented([*(f"{item}," for item in items[:-1]), items[-1]]), closing]

    def function(self, name: str, parameters: str, body: Lines, result: str) -> Lines:
        return [f"{name} <- function({parameters}) {{", *self.indented([*body, result]), "}"]

    def report(self, label: str, value: str, spec: str) -> str:
        return f'cat({self.literal(label)}, sprintf("%{spec}\\n", {value}))'

    def layer_function(self, kind: str) -> str:
        return f"layer_{_snake_case(kind)}"

    def keras_object(self, made: KerasObject) -> str:
        function = f"{made.module.removesuffix('s')}_{_snake_case(made.name)}"
        if len(made.options) == 1:
            # The two packages name a lone argument differently.
            return self.call(function, *map(self.literal, made.options.values()))
        return self.call(function, **made.options)

    def apply(self, layer: str, given: str) -> str:
        return f"{given} |> {layer}"

    def optimizer(self, kind: str) -> str:
        """The older package has no function for AdamW."""
        return "keras$optimizers$AdamW" if kind == "AdamW" else f"optimizer_{kind.lower()}"

    def load_arrays(self, name: str, path: str) -> str:
        return f'{name} <- reticulate::import("numpy")$load({path})'


R = RLanguage()
