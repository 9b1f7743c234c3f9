"""Tables, points and curves all reach generated code as named columns."""

from dataclasses import dataclass
from itertools import count

from core.project.project import Project


@dataclass(frozen=True)
class Field:
    name: str
    # Empty for a column of numbers.
    categories: tuple[str, ...] = ()
    # What its table's numbers were read with, if that is known.
    decimal_mark: str = ""


@dataclass(frozen=True)
class Columns:
    inputs: tuple[Field, ...]
    target: Field

    @property
    def split(self) -> str:
        """The name of the extra column that tells training, validation and test rows apart."""
        taken = {field.name for field in (*self.inputs, self.target)}
        return next(name for extra in count() if (name := "part" + "_" * extra) not in taken)

    @property
    def names(self) -> list[str]:
        return [*(field.name for field in self.inputs), self.target.name, self.split]


def columns_of(project: Project) -> Columns:
    source = project.source
    if project.layout:
        inputs = tuple(Field(c.name, c.categories, c.decimal_mark) for c in project.layout.inputs)
        return Columns(inputs, Field(source.target, source.classes))
    plain = tuple(Field(name.translate(str.maketrans("₁₂", "12"))) for name in source.features)
    return Columns(plain, Field(source.target or "class", source.classes))
