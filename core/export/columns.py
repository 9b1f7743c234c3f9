"""Tables, points and curves all reach generated code as named columns."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import count, groupby

import numpy as np

from core.data.tables.table import Layout
from core.export.syntax import INDENT, Lines, listed, literal
from core.project.project import Project


@dataclass(frozen=True)
class Field:
    name: str
    # Empty for a column of numbers.
    categories: tuple[str, ...] = ()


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
        inputs = tuple(Field(column.name, column.categories) for column in project.layout.inputs)
        return Columns(inputs, Field(source.target, source.classes))
    plain = tuple(Field(name.translate(str.maketrans("₁₂", "12"))) for name in source.features)
    return Columns(plain, Field(source.target or "class", source.classes))


@lru_cache(maxsize=1)
def has_missing_values(used: Layout) -> bool:
    return any(np.isnan(column.values).any() for column in used.inputs if not column.categories)


def encoding(inputs: tuple[Field, ...], indent: str = "") -> Lines:
    """Code that turns `table` into `x`, with the numbers in the order that the app gives them."""
    if not any(field.categories for field in inputs):
        return listed(f"{indent}x = table[", (field.name for field in inputs), '].to_numpy("float32")')
    lines, inside = [], indent + INDENT
    for are_categories, fields in groupby(inputs, lambda field: bool(field.categories)):
        if not are_categories:
            lines += listed(f"{inside}table[", (field.name for field in fields), "],")
            continue
        for field in fields:
            before = f"{inside}pd.get_dummies(table[{literal(field.name)}]).reindex(columns="
            lines += listed(before, field.categories, ", fill_value=0),")
    return [f"{indent}x = np.hstack([", *lines, f'{indent}]).astype("float32")']
