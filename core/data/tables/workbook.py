"""The cells of an Excel or LibreOffice workbook. Formulas give their saved results; nothing is run."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import fastexcel
import polars as pl

from core.data.tables.grid import Block, Grid, Lines, cannot_read, require_room
from core.i18n import _, number

# Unpacked. The whole sheet is held in memory, at several times this size.
MOST_BYTES = 2**29
_HEAD, _TAIL = 200, 20
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>/]*>')


def split_workbook(path: Path) -> Grid:
    try:
        if zipfile.is_zipfile(path):
            _require_small(path)
        book = fastexcel.read_excel(path.read_bytes())
        sheet = _data_sheet(book)
        require_room(path.name, sheet.height - 1, sheet.width)
        frame = _with_plain_decimals(book, sheet.name, _with_small_numbers(book, sheet))
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        cause = _("It is damaged, locked with a password, or not a spreadsheet. Try saving it as CSV.")
        raise cannot_read(path.name, cause) from error
    head = _HEAD if frame.height > _HEAD + _TAIL else frame.height

    def rest(_width: int) -> Iterator[Block]:
        if head < frame.height:
            yield frame[head:-_TAIL]
            yield _lines(frame[-_TAIL:])

    name = path.name if len(book.sheet_names) == 1 else f"{path.name} ({sheet.name})"
    return Grid(name, _lines(frame[:head]), rest, "")


def _with_small_numbers(book: fastexcel.ExcelReader, sheet: fastexcel.ExcelSheet) -> pl.DataFrame:
    """The library rounds a number to nine decimals to make it text, so tiny ones are fetched again."""
    frame = sheet.to_polars()
    tiny = [
        column.name
        for column in frame
        if column.str.contains(r"^-?0\.0000").any() or column.cast(pl.Float64, strict=False).abs().max() == 0
    ]
    if not tiny:
        return frame
    exact = book.load_sheet(sheet.name, header_row=None, dtypes="float").to_polars()
    return frame.with_columns(
        pl.when(pl.col(name).str.contains(r"^-?0(\.0000\d*)?$"))
        .then(pl.coalesce(exact[name].cast(pl.String), name))
        .otherwise(name)
        .alias(name)
        for name in tiny
    )


def _with_plain_decimals(book: fastexcel.ExcelReader, sheet: str, frame: pl.DataFrame) -> pl.DataFrame:
    """Beside text such as “2,5”, the text “1.234” is a thousand. So the number 1.234 is written 1.2340."""
    if not any(column.str.contains(r"\d,\d").any() for column in frame):
        return frame
    # Asked for true or false, the library answers for numbers and not for text.
    is_number = book.load_sheet(sheet, header_row=None, dtypes="boolean").to_polars()
    return frame.with_columns(
        pl.when(is_number[name].is_not_null())
        .then(pl.col(name).str.replace(r"^(-?\d+\.\d{3})$", "${1}0"))
        .otherwise(name)
        .alias(name)
        for name in frame.columns
    )


def _lines(frame: pl.DataFrame) -> Lines:
    return [[cell or "" for cell in row] for row in frame.iter_rows()]


def _data_sheet(book: fastexcel.ExcelReader) -> fastexcel.ExcelSheet:
    """The first sheet that could be a table to learn from, or else the largest."""
    small = []
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, dtypes="string")
        if sheet.visible == "visible" and sheet.width > 1 and sheet.height > 10:
            return sheet
        small.append(sheet)
    return max(small, key=lambda sheet: (sheet.visible == "visible", sheet.width * sheet.height))


def _require_small(path: Path) -> None:
    """The library sets memory aside for the whole rectangle round the filled cells, however few they are."""
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.filelist)
        if size > MOST_BYTES:
            cause = _("It unpacks to {size} MB, and up to {most} MB would fit. Save it as CSV.")
            cause = cause.format(size=number(size // 2**20), most=number(MOST_BYTES // 2**20))
            raise cannot_read(path.name, cause)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                require_room(path.name, *_extent(archive, name))


def _extent(archive: zipfile.ZipFile, sheet: str) -> tuple[int, int]:
    rows, letters = 0, {b"A"}
    with archive.open(sheet) as file:
        piece = b""
        while more := file.read(2**19):
            piece = piece[-200:] + more
            if cells := _FILLED_CELL.findall(piece):
                rows = max(rows, int(cells[-1][1]))
                letters.update(column for column, _row in cells)
    widest = max(letters, key=lambda column: (len(column), column))
    return rows - 1, sum((letter - 64) * 26**place for place, letter in enumerate(reversed(widest)))
