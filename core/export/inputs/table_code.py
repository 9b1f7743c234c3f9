"""The code that reads a script's CSV file, and turns its columns into numbers."""

from itertools import groupby

from core.data.tables.spreadsheet import harmless
from core.export.inputs.fields import Columns, Field
from core.export.languages import Language
from core.export.syntax import Lines, comment
from core.i18n import _


def column(name: str, language: Language) -> str:
    text = language.literal(name)
    return language.pick(python=f"table[{text}]", r=f"table[[{text}]]")


def read_table(columns: Columns, path: str, language: Language) -> Lines:
    """Code that defines `table`."""
    categories = [category for field in (*columns.inputs, columns.target) for category in field.categories]
    opening, arguments = language.pick(
        python=("table = pd.read_csv(", [path]),
        r=("table <- read.csv(", [path, 'fileEncoding = "UTF-8", check.names = FALSE']),
    )
    lines = [f"{opening}{', '.join(arguments)})"]
    if categories:
        why = _("Read as text, a category such as 1 or NA stays as it was written.")
        as_text = language.pick(
            python='dtype=str, keep_default_na=False, na_values=[""]',
            r='colClasses = "character", na.strings = ""',
        )
        lines = [*comment(why), *language.one_to_a_line(opening, [*arguments, as_text])]
    if any(not name or name.strip() != name or harmless(name) != name for name in columns.names):
        lines += language.listed(
            language.pick(python="table.columns = ", r="names(table) <- "), columns.names
        )
    if marked := {harmless(category): category for category in categories if harmless(category) != category}:
        lines += comment(_("The file marks text that a spreadsheet would take for a formula."))
        lines += language.listed(language.assign("marked", ""), marked)
        lines += language.listed(language.assign("plain", ""), marked.values())
        lines += language.pick(
            python=["table = table.replace(marked, plain)"],
            r=["table[] <- lapply(table, function(x) ifelse(x %in% marked, plain[match(x, marked)], x))"],
        )
    return lines


def encoding(inputs: tuple[Field, ...], language: Language) -> Lines:
    """Code that turns `table` into `x`, with the numbers in the order that the app gives them."""
    if not any(field.categories for field in inputs):
        before, after = language.pick(
            python=("x = table[", '].to_numpy("float32")'), r=("x <- sapply(table[", "], as.numeric)")
        )
        return language.listed(before, (field.name for field in inputs), after)
    lines = []
    for are_categories, fields in groupby(inputs, lambda field: bool(field.categories)):
        if are_categories:
            for field in fields:
                lines += _one_hot(field, language)
        else:
            before, after = language.pick(python=("table[", "],"), r=("sapply(table[", "], as.numeric),"))
            lines += language.listed(language.indent + before, (field.name for field in fields), after)
    why = _("Each category becomes its own column of 0s and 1s.")
    return comment(why) + language.pick(
        python=["x = np.hstack([", *lines, ']).astype("float32")'],
        r=[
            "one_hot <- function(x, categories) sapply(categories, function(one) as.numeric(x %in% one))",
            "x <- cbind(",
            *lines[:-1],
            lines[-1].removesuffix(","),
            ")",
        ],
    )


def _one_hot(field: Field, language: Language) -> Lines:
    values = column(field.name, language)
    before, after = language.pick(
        python=(f"pd.get_dummies({values}).reindex(columns=", ", fill_value=0),"),
        r=(f"one_hot({values}, ", "),"),
    )
    return language.listed(language.indent + before, field.categories, after)
