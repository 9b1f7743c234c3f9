"""Values and remarks as Python source. A user's text enters generated code only through `literal`."""

import textwrap
from collections.abc import Iterable, Mapping

from core.project.project import Project

Lines = list[str]
# Names to import, by their module.
Uses = Mapping[str, list[str]]
WIDTH = 88
INDENT = "    "
# The generated code's imports, each under the name that it brings in.
_IMPORTS = {
    "Path": "from pathlib import Path\n",
    "keras": "import keras",
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "layers": "from keras import layers",
    "SimpleImputer": "from sklearn.impute import SimpleImputer",
    "balanced_accuracy_score": "from sklearn.metrics import balanced_accuracy_score",
    "r2_score": "from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score",
    "MinMaxScaler": "from sklearn.preprocessing import MinMaxScaler",
    "StandardScaler": "from sklearn.preprocessing import StandardScaler",
}


def splits_of(project: Project) -> dict[str, str]:
    """The suffix that each split has in the script's variables, and its name in the data file."""
    validation = {"val": "validation"} if project.data.has_validation else {}
    test = {"test": "test"} if project.data.has_test else {}
    return {"train": "train", **validation, **test}


def literal(value: object) -> str:
    """Python's own `repr`, with double quotes where that needs no more escapes."""
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in value else text


def comment(text: str, indent: str = "") -> Lines:
    """It leaves room for one more indent."""
    return [f"{indent}# {line}" for line in textwrap.wrap(text, WIDTH - len(f"{INDENT}{indent}# "))]


def indented(lines: Lines) -> Lines:
    return [INDENT + line for line in lines]


def call(function: str, *arguments: str, **named: object) -> str:
    """`arguments` are code, and `named` are values."""
    written = [*arguments, *(f"{name}={literal(value)}" for name, value in named.items())]
    return f"{function}({', '.join(written)})"


def listed(before: str, values: Iterable[object], after: str = "") -> Lines:
    """A list in the middle of a statement, on as few lines as it fits."""
    items = [literal(value) for value in values]
    whole = f"{before}[{', '.join(items)}]{after}"
    if len(whole) <= WIDTH:
        return [whole]
    indent = before.removesuffix(before.lstrip())
    return [f"{before}[", *packed(items, indent + INDENT), f"{indent}]{after}"]


def packed(items: Lines, indent: str) -> Lines:
    """As many to a line as fit, each with a comma after it."""
    rows: Lines = []
    for item in items:
        if rows and len(rows[-1]) + len(item) + 2 <= WIDTH:
            rows[-1] += f" {item},"
        else:
            rows.append(f"{indent}{item},")
    return rows


def imports(names: Iterable[str]) -> Lines:
    wanted = set(names)
    return "\n".join(line for name, line in _IMPORTS.items() if name in wanted).split("\n")
