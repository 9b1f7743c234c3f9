"""Python, for Keras 3."""

from collections.abc import Iterable

from core.export import syntax
from core.export.languages.language import Code, Language
from core.export.syntax import Lines
from core.project.layers.base import KerasObject


class Python(Language):
    title = "Python"
    indent = syntax.INDENT
    gap = ("", "")
    unnamed = ("units", "filters", "pool_size", "rate")

    def pick(self, *, python: Code, r: Code) -> Code:
        return python

    def literal(self, value: object) -> str:
        return syntax.literal(value)

    def listed(self, before: str, values: Iterable[object], after: str = "") -> Lines:
        return syntax.listed(before, values, after)

    def assign(self, name: str, code: str) -> str:
        return f"{name} = {code}"

    def argument(self, name: str, code: str) -> str:
        return f"{name}={code}"

    def one_to_a_line(self, opening: str, items: Lines, closing: str = ")") -> Lines:
        return [opening, *(f"{self.indent}{item}," for item in items), closing]

    def function(self, name: str, parameters: str, body: Lines, result: str) -> Lines:
        return [f"def {name}({parameters}):", *self.indented([*body, f"return {result}"])]

    def report(self, label: str, value: str, spec: str) -> str:
        return f'print({self.literal(label)}, f"{{{value}:{spec}}}")'

    def layer_function(self, kind: str) -> str:
        return f"layers.{kind}"

    def keras_object(self, made: KerasObject) -> str:
        return self.call(f"keras.{made.module}.{made.name}", **made.options)

    def apply(self, layer: str, given: str) -> str:
        return f"{layer}({given})"

    def optimizer(self, kind: str) -> str:
        return f"keras.optimizers.{kind}"

    def load_arrays(self, name: str, path: str) -> str:
        return f"{name} = dict(np.load({path}))"


PYTHON = Python()
