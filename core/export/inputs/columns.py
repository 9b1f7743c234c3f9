"""Tables, points and curves: a CSV file of named columns, which scikit-learn fills and scales."""

from functools import lru_cache
from itertools import groupby
from typing import BinaryIO, ClassVar

import numpy as np

from core.data.preparation import Preparation
from core.data.tables.spreadsheet import harmless
from core.data.tables.table import Layout
from core.data.tables.values import shortest
from core.export.inputs.fields import Columns, Field, columns_of
from core.export.inputs.table_file import write_table
from core.export.inputs.writer import InputWriter
from core.export.syntax import INDENT, Lines, Uses, call, comment, indented, listed, literal, splits_of
from core.export.tasks.writer import TaskWriter
from core.i18n import _, current_language
from core.samples.dataset import Dataset
from core.samples.new_rows import category_inputs, missing_code_of

_SCALERS = {"min-max": "MinMaxScaler", "standard": "StandardScaler"}


class ColumnsWriter(InputWriter):
    suffix = ".csv"
    reads = "rows"
    uses: ClassVar[Uses] = {"core.data.tables.row_inputs": ["CategoryInput", "NumberInput", "encode_cells"]}
    argument = "row"

    @property
    def _has_missing_values(self) -> bool:
        return self.project.layout is not None and _has_missing_numbers(self.project.layout)

    def write_data(self, file: BinaryIO, dataset: Dataset) -> None:
        write_table(file, self.project, dataset)

    def libraries(self) -> set[str]:
        return {"pd"}

    def scaling_libraries(self) -> set[str]:
        return {
            "SimpleImputer" if self._has_missing_values else "",
            _SCALERS.get(self.project.data.scaling, ""),
        }

    def load(self, path: str, task: TaskWriter) -> Lines:
        columns = columns_of(self.project)
        target = f"table[{literal(columns.target.name)}]"
        return [
            *_read_csv(columns, path),
            *_encoding(columns.inputs),
            *task.definitions(),
            f"y = {task.labels(target)}",
        ]

    def split(self) -> Lines:
        lines = [f"part = table[{literal(columns_of(self.project).split)}]"]
        for name, split in splits_of(self.project).items():
            lines.append(f'x_{name}, y_{name} = x[part == "{split}"], y[part == "{split}"]')
        return lines

    def _on_each_split(self, function: str) -> str:
        names = ", ".join(f"x_{name}" for name in splits_of(self.project))
        return f"{names} = map({function}, [{names}])"

    def scale(self) -> Lines:
        steps = {}
        if self._has_missing_values:
            steps["filler"] = 'SimpleImputer(strategy="median", keep_empty_features=True)'
        if self.project.data.scaling != "none":
            steps["scaler"] = f"{_SCALERS[self.project.data.scaling]}()"
        lines = comment(_("Measure on the training part only, so that the test stays fair.")) if steps else []
        for name, step in steps.items():
            lines.append(f"{name} = {step}.fit(x_train)")
            lines.append(self._on_each_split(f"{name}.transform"))
        return lines

    def scale_as_kept(self) -> Lines:
        filling = ['x = np.where(np.isnan(x), kept["fill"], x)'] if self._has_missing_values else []
        return [
            "",
            "",
            "def prepare(x):",
            *indented([*filling, 'return (x - kept["offset"].astype("float32")) * kept["factor"]']),
            "",
            "",
            self._on_each_split("prepare"),
        ]

    def definitions(self, preparation: Preparation) -> Lines:
        lines = []
        for field, median in self._medians(preparation):
            lines += self._category_input(field) if field.categories else [self._number_input(field, median)]
        why = _("A gap is filled with the median of the training part.")
        return [*comment(why), "inputs = [", *lines, "]"]

    def _medians(self, preparation: Preparation) -> list[tuple[Field, float]]:
        found, place = [], 0
        for field in columns_of(self.project).inputs:
            found.append((field, shortest(preparation.fill[place])))
            place += len(field.categories) or 1
        return found

    def _number_input(self, field: Field, median: float) -> str:
        options: dict[str, object] = {"median": median}
        if (mark := field.decimal_mark or current_language().decimal_mark) != ".":
            options["decimal_mark"] = mark
        if (code := missing_code_of(self.project, field.name)) is not None:
            options["missing_code"] = code
        return f"{INDENT}{call('NumberInput', literal(field.name), **options)},"

    def _category_input(self, field: Field) -> Lines:
        unseen = category_inputs(self.project.data_only)[field.name].unseen
        rest = f", unseen=[{', '.join(map(literal, unseen))}]" if unseen else ""
        return listed(f"{INDENT}CategoryInput({literal(field.name)}, ", field.categories, f"{rest}),")

    def read(self) -> Lines:
        why = _("The row is a dict with a value for each input, and None for a gap.")
        return [*comment(why), "x = encode_cells(inputs, row)"]

    def example(self, preparation: Preparation) -> Lines:
        lines = []
        for field, median in self._medians(preparation):
            value = field.categories[0] if field.categories else float(f"{median:.6g}")
            lines.append(f"{literal(field.name)}: {literal(value)},")
        return ["print(predict({", *indented(lines), "}))"]


@lru_cache(maxsize=1)
def _has_missing_numbers(used: Layout) -> bool:
    return any(np.isnan(column.values).any() for column in used.inputs if not column.categories)


def _read_csv(columns: Columns, path: str) -> Lines:
    categories = [category for field in (*columns.inputs, columns.target) for category in field.categories]
    lines = [f"table = pd.read_csv({path})"]
    if categories:
        options = f'{INDENT}dtype=str, keep_default_na=False, na_values=[""],'
        why = _("Read as text, a category such as 1 or NA stays as it was written.")
        lines = [*comment(why), "table = pd.read_csv(", f"{INDENT}{path},", options, ")"]
    if any(not name.strip() or harmless(name) != name for name in columns.names):
        lines += listed("table.columns = ", columns.names)
    if marked := {harmless(category): category for category in categories if harmless(category) != category}:
        lines += comment(_("The file marks text that a spreadsheet would take for a formula."))
        lines += [
            *listed("marked = ", marked),
            *listed("table = table.replace(marked, ", marked.values(), ")"),
        ]
    return lines


def _encoding(inputs: tuple[Field, ...]) -> Lines:
    """Code that turns `table` into `x`, with the numbers in the order that the app gives them."""
    if not any(field.categories for field in inputs):
        return listed("x = table[", (field.name for field in inputs), '].to_numpy("float32")')
    lines = []
    for are_categories, fields in groupby(inputs, lambda field: bool(field.categories)):
        if not are_categories:
            lines += listed(f"{INDENT}table[", (field.name for field in fields), "],")
            continue
        for field in fields:
            before = f"{INDENT}pd.get_dummies(table[{literal(field.name)}]).reindex(columns="
            lines += listed(before, field.categories, ", fill_value=0),")
    one_hot = _("Each category becomes its own column of 0s and 1s.")
    return [*comment(one_hot), "x = np.hstack([", *lines, ']).astype("float32")']
