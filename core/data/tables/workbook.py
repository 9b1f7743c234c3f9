"""The cells of an Excel or LibreOffice workbook. Formulas give their saved results; nothing is run."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice
from typing import BinaryIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from core.data.tables.grid import Block, Grid, Lines, cannot_read, require_room
from core.data.tables.packed import pack
from core.i18n import _, number

# Unpacked. The whole sheet is held in memory, at several times this size.
MOST_BYTES = 2**29
_HEAD, _TAIL = 200, 20
_CELLS_AT_ONCE = 2**16
_DECIMAL_COMMA = re.compile(r"\d,\d")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>/]*>')


def split_workbook(name: str, file: BinaryIO) -> Grid:
    try:
        if zipfile.is_zipfile(file):
            _require_small(name, file)
        file.seek(0)
        # From its bytes, because the library would go by the ending of a file's name.
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        sheet = _data_sheet(book)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        cause = _("It is damaged, locked with a password, or not a spreadsheet. Try saving it as CSV.")
        raise cannot_read(name, cause) from error
    require_room(name, sheet.height - 1, sheet.width)
    texts = (cell for row in _rows(sheet) for cell in row if isinstance(cell, str))
    has_commas = any("," in text and _DECIMAL_COMMA.search(text) for text in texts)

    def lines(rows: Iterator[list[object]], count: int) -> Lines:
        return [[_text(cell, has_commas) for cell in row] for row in islice(rows, count)]

    def rest(_width: int) -> Iterator[Block]:
        rows = islice(_rows(sheet), head, None)
        waiting = lines(rows, _TAIL)
        while more := lines(rows, _CELLS_AT_ONCE // sheet.width):
            waiting += more
            yield pack(waiting[:-_TAIL])
            del waiting[:-_TAIL]
        if waiting:
            yield waiting

    head = _HEAD if sheet.height > _HEAD + _TAIL else sheet.height
    title = name if len(book.sheet_names) == 1 else f"{name} ({sheet.name})"
    return Grid(title, lines(_rows(sheet), head), rest, "", sheet.height)


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """Those with anything in them, from the first column that has."""
    for row in sheet.iter_rows() if sheet.height else ():
        if row.count("") < len(row):
            yield list(row[-sheet.width :])


def _text(cell: object, beside_commas: bool) -> str:
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits; any more are the dust of its sums.
        text = f"{cell:.15g}"
        # Beside text such as “2,5”, the text “1.234” is a thousand. So the number 1.234 is written 1.2340.
        return text + "0" if beside_commas and text[-4:-3] == "." else text
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(cell, date) and not isinstance(cell, datetime):
        return f"{cell} 00:00:00"
    return str(cell)


def _data_sheet(book: CalamineWorkbook) -> CalamineSheet:
    """The first sheet that could be a table to learn from, or else the largest."""
    visible = {sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}
    small = []
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if name in visible and sheet.width > 1 and sheet.height > 10:
            return sheet
        small.append(sheet)
    return max(small, key=lambda sheet: (sheet.name in visible, sheet.width * sheet.height))


def _require_small(name: str, file: BinaryIO) -> None:
    """The library sets memory aside for the whole rectangle round the filled cells, however few they are."""
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.filelist)
        if size > MOST_BYTES:
            cause = _("It unpacks to {size} MB, and up to {most} MB would fit. Save it as CSV.")
            cause = cause.format(size=number(size // 2**20), most=number(MOST_BYTES // 2**20))
            raise cannot_read(name, cause)
        for sheet in archive.namelist():
            if sheet.startswith("xl/worksheets/") and sheet.endswith(".xml"):
                require_room(name, *_extent(archive, sheet))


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
