"""What a writer may ask of a language."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, TypeVar

from core.export.syntax import Lines
from core.project.layers.base import KerasObject, Options

Code = TypeVar("Code")


class Language(ABC):
    """A user's text enters its code only through `literal` and `listed`."""

    title: ClassVar[str]
    indent: ClassVar[str]
    # The blank lines around a function.
    gap: ClassVar[tuple[str, ...]]
    # The options that a layer is given without their names, where they come first.
    unnamed: ClassVar[tuple[str, ...]]

    @abstractmethod
    def pick(self, *, python: Code, r: Code) -> Code:
        """Its own spelling of a step that the caller has decided on."""

    @abstractmethod
    def literal(self, value: object) -> str: ...

    @abstractmethod
    def listed(self, before: str, values: Iterable[object], after: str = "") -> Lines:
        """A list in the middle of a statement, on as few lines as it fits."""

    @abstractmethod
    def assign(self, name: str, code: str) -> str: ...

    @abstractmethod
    def argument(self, name: str, code: str) -> str: ...

    @abstractmethod
    def one_to_a_line(self, opening: str, items: Lines, closing: str = ")") -> Lines: ...

    @abstractmethod
    def function(self, name: str, parameters: str, body: Lines, result: str) -> Lines: ...

    @abstractmethod
    def report(self, label: str, value: str, spec: str) -> str:
        """Code that prints `label`, and then the code `value` with a spec such as `.4f`."""

    @abstractmethod
    def layer_function(self, kind: str) -> str:
        """The function that makes a layer of this Keras class."""

    def layer(self, kind: str, options: dict[str, str]) -> str:
        """Code that makes one, from the code for each of its options."""
        arguments = [
            code if place == 0 and name in self.unnamed else self.argument(name, code)
            for place, (name, code) in enumerate(options.items())
        ]
        return self.call(self.layer_function(kind), *arguments)

    @abstractmethod
    def keras_object(self, made: KerasObject) -> str: ...

    @abstractmethod
    def apply(self, layer: str, given: str) -> str:
        """Code that sends the tensor `given` through the code `layer`."""

    @abstractmethod
    def optimizer(self, kind: str) -> str:
        """The function that makes one."""

    @abstractmethod
    def load_arrays(self, name: str, path: str) -> str:
        """Code after which `name["x"]` is an array of the NumPy archive at the code `path`."""

    def assign_both(self, first: str, first_code: str, second: str, second_code: str) -> Lines:
        return self.pick(
            python=[self.assign(f"{first}, {second}", f"{first_code}, {second_code}")],
            r=[self.assign(first, first_code), self.assign(second, second_code)],
        )

    def predict(self, model: str, inputs: str) -> str:
        return self.pick(
            python=f"{model}.predict({inputs}, verbose=0)", r=f"predict({model}, {inputs}, verbose = 0)"
        )

    def call(self, function: str, *arguments: str, **named: object) -> str:
        """`arguments` are code, and `named` are values."""
        return f"{function}({', '.join([*arguments, *self.arguments(named)])})"

    def arguments(self, options: Options) -> Lines:
        return [self.argument(name, self.literal(value)) for name, value in options.items()]

    def indented(self, lines: Lines) -> Lines:
        return [self.indent + line for line in lines]
