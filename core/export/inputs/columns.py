"""Tables, points and curves: a CSV file of named columns, which the script fills and scales."""

from functools import lru_cache
from typing import BinaryIO, ClassVar, NamedTuple

import numpy as np

from core.data.preparation import Preparation
from core.data.tables.table import Layout
from core.data.tables.values import shortest
from core.export.inputs.fields import Field, columns_of
from core.export.inputs.table_code import column, encoding, read_table
from core.export.inputs.table_file import write_table
from core.export.inputs.writer import InputWriter
from core.export.syntax import INDENT, Lines, Uses, call, comment, indented, listed, literal, splits_of
from core.export.tasks.writer import TaskWriter
from core.i18n import _, current_language
from core.samples.dataset import Dataset
from core.samples.new_rows import category_inputs, missing_code_of


class _Scaler(NamedTuple):
    in_sklearn: str
    offset_in_r: str
    spread_in_r: str


_SCALERS = {
    "min-max": _Scaler("MinMaxScaler", "min", "max(x) - min(x)"),
    "standard": _Scaler("StandardScaler", "mean", "sqrt(mean((x - mean(x))^2))"),
}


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
        scaler = _SCALERS.get(self.project.data.scaling)
        return {"SimpleImputer" if self._has_missing_values else "", scaler.in_sklearn if scaler else ""}

    def load(self, path: str, task: TaskWriter) -> Lines:
        language, columns = self.language, columns_of(self.project)
        return [
            *read_table(columns, path, language),
            *encoding(columns.inputs, language),
            *task.definitions(),
            language.assign("y", task.labels(column(columns.target.name, language))),
        ]

    def split(self) -> Lines:
        language = self.language
        lines = [language.assign("part", column(columns_of(self.project).split, language))]
        for name, split in splits_of(self.project).items():
            chosen = f'part == "{split}"'
            rows = language.pick(python=f"x[{chosen}]", r=f"x[{chosen}, , drop = FALSE]")
            lines += language.assign_both(f"x_{name}", rows, f"y_{name}", f"y[{chosen}]")
        return lines

    def _on_each_split(self, function: str, *arguments: str) -> Lines:
        names = [f"x_{name}" for name in splits_of(self.project)]
        return self.language.pick(
            python=[f"{', '.join(names)} = map({function}, [{', '.join(names)}])"],
            r=[f"{name} <- {call(function, name, *arguments)}" for name in names],
        )

    def scale(self) -> Lines:
        lines = self._filling() if self._has_missing_values else []
        if self.project.data.scaling != "none":
            lines += self._scaling()
        why = _("Measure on the training part only, so that the test stays fair.")
        return [*comment(why), *lines] if lines else []

    def _filling(self) -> Lines:
        return self.language.pick(
            python=[
                'filler = SimpleImputer(strategy="median", keep_empty_features=True).fit(x_train)',
                *self._on_each_split("filler.transform"),
            ],
            r=[
                "medians <- apply(x_train, 2, median, na.rm = TRUE)",
                "medians[is.na(medians)] <- 0",
                "fill <- function(x) ifelse(is.na(x), medians[col(x)], x)",
                *self._on_each_split("fill"),
            ],
        )

    def _scaling(self) -> Lines:
        scaler = _SCALERS[self.project.data.scaling]
        return self.language.pick(
            python=[f"scaler = {scaler.in_sklearn}().fit(x_train)", *self._on_each_split("scaler.transform")],
            r=[
                f"offset <- apply(x_train, 2, {scaler.offset_in_r})",
                f"spread <- apply(x_train, 2, function(x) {scaler.spread_in_r})",
                *comment(_("A column that never varies always enters as 0.")),
                "spread[spread == 0] <- Inf",
                *self._on_each_split("scale", "offset", "spread"),
            ],
        )

    def scale_as_kept(self) -> Lines:
        language = self.language
        filling = language.pick(
            python='x = np.where(np.isnan(x), kept["fill"], x)',
            r='x <- ifelse(is.na(x), kept["fill"][col(x)], x)',
        )
        scaled = language.pick(
            python='(x - kept["offset"].astype("float32")) * kept["factor"]',
            r='scale(x, c(kept["offset"]), 1 / c(kept["factor"]))',
        )
        return [
            *language.gap,
            *language.function("prepare", "x", [filling] if self._has_missing_values else [], scaled),
            *language.gap,
            *self._on_each_split("prepare"),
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
    return any(np.isnan(each.values).any() for each in used.inputs if not each.categories)
