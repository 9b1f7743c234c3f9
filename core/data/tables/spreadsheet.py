"""Writing a CSV file that a double click opens rightly in Excel or LibreOffice."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from core.atomic_write import replacing
from core.data.tables.values import shortest
from core.i18n import current_language

Cell = str | float | None

# LibreOffice splits at commas, semicolons and tabs alike unless told otherwise, so a formula can start there.
_FORMULA = re.compile(r'(^|[,;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])')
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)*([eE][-+]?\d+)?")
# In characters: 15 digits and a point. Only a longer number can be a float32 written out in full.
_SURELY_SHORTEST = 16


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Give numbers as numbers: they get the language's decimal mark. None and NaN leave the cell empty."""
    separator, mark = current_language().cell_separator, current_language().decimal_mark
    with replacing(path) as file:
        # Without the byte-order mark, Excel garbles accents.
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
        writer = csv.writer(text, delimiter=separator)
        writer.writerow(map(harmless, header))
        writer.writerows(
            [harmless(c) if isinstance(c, str) else _number(c, mark) for c in row] for row in rows
        )
        text.detach()


def harmless(text: str) -> str:
    """An apostrophe before =, +, - or @ keeps a spreadsheet from running the text as a formula."""
    if not text.isprintable():
        text = "".join(c for c in text if c in "\t\n" or unicodedata.category(c) != "Cc")
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)


def _number(value: float | None, mark: str) -> str:
    if value is None or not math.isfinite(value):
        return ""
    text = str(value := float(value))
    if value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return (text if len(text) <= _SURELY_SHORTEST else str(shortest(value))).replace(".", mark)
