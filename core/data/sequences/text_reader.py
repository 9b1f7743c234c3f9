"""Reading a long text or a list of names from a file or the clipboard. Any thread may call this."""

import csv
import re
from pathlib import Path

from core.data.sequences.corpus import MOST_CHARACTERS, Corpus, book_corpus, list_corpus
from core.data.sequences.text_form import TextForm, form_of, is_list
from core.data.sequences.tokens import normalised
from core.data.tables.data_file import first_bytes, on_disk
from core.data.tables.spelling import name_key
from core.data.tables.table_reader import valid_text
from core.data.tables.unread import require_known_format
from core.data.text import open_text
from core.i18n import _, number
from core.problems import Problem, unreadable

TEXT_SUFFIXES = (".txt", ".text", ".md")
# A spreadsheet saves a column of names under these.
_LIST_SUFFIXES = (".csv", ".tsv")
_ENOUGH_TO_TELL = 2**16
# A code fence, and Excel's note of the separator.
_NOT_NAMES = ("```", "sep=")
_MOST_TITLE_LINES = 4
_HEADING = re.compile(
    r"(name|nome|firstname|primeironome|town|city|citie|cidade|municipio|word|palavra|title|titulo)s?"
)


def read_if_text(path: Path) -> Corpus | None:
    """None for a table, and for whatever is not plain text: the reader of tables then has its say."""
    suffix = path.suffix.lower()
    if suffix not in (*TEXT_SUFFIXES, *_LIST_SUFFIXES, "") or not path.is_file():
        return None
    try:
        start = _read(path, _ENOUGH_TO_TELL)
    except Problem:
        return None
    form = form_of(start)
    if form == "table" or (suffix in _LIST_SUFFIXES and not _is_column_of_names(start, form)):
        return None
    return read_text(path)


def _is_column_of_names(start: str, form: TextForm) -> bool:
    """A column that holds a few words over and over is a table's labels."""
    lines = start.splitlines()
    return form == "list" and len(set(lines)) > min(20, len(lines) / 2)


def read_text(path: Path, as_list: bool | None = None) -> Corpus:
    """As a text or a list, even if it looks like a table."""
    return corpus_of(valid_text(path.name), _read(path, MOST_CHARACTERS + 1), as_list)


def _read(path: Path, most: int) -> str:
    with on_disk(path).open() as file:
        require_known_format(path.name, file)
        not_text = unreadable(path, _("It is not plain text in a known encoding. Save it as UTF-8 text."))
        if first_bytes(file).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
            raise not_text
        try:
            with open_text(file) as opened:
                text = opened.read(most)
        except UnicodeError as error:
            raise not_text from error
    start = text[:_ENOUGH_TO_TELL]
    if start.count("\0") > max(1, len(start) / 1000):
        raise not_text
    return text


def pasted_text(text: str) -> Corpus:
    return corpus_of(_("Pasted text"), text)


def is_pasted_table(text: str) -> bool:
    return form_of(normalised(text[:_ENOUGH_TO_TELL])) == "table"


def corpus_of(name: str, text: str, as_list: bool | None = None) -> Corpus:
    """Without `as_list`, it goes by how the lines look."""
    if len(text) > MOST_CHARACTERS or len(text := normalised(text).strip()) > MOST_CHARACTERS:
        cause = _("It has more than {most} characters. Keep a part of it.")
        raise unreadable(Path(name), cause.format(most=number(MOST_CHARACTERS)))
    if not text:
        raise unreadable(Path(name), _("It is empty."))
    if not (is_list(text[:_ENOUGH_TO_TELL]) if as_list is None else as_list):
        # Nobody can see the spaces at the end of a line, so a network should not learn them.
        return book_corpus(name, "\n".join(map(str.rstrip, text.split("\n"))) if " \n" in text else text)
    names = [name for line in text.split("\n") if (name := line.rstrip(",; \t").strip())]
    if any(sign in text for sign in ('"', *_NOT_NAMES)):
        names = [_unquoted(name) for name in names if not name.startswith(_NOT_NAMES)]
    if not names:
        raise unreadable(Path(name), _("It is empty."))
    for place, line in enumerate(names[: min(_MOST_TITLE_LINES, len(names) - 1)]):
        if _HEADING.fullmatch(name_key(line)):
            return list_corpus(name, names[place + 1 :], heading=" / ".join(names[: place + 1]))
    return list_corpus(name, names)


def _unquoted(line: str) -> str:
    """A spreadsheet puts quotes round a cell that holds a comma."""
    if not (line[0] == line[-1] == '"' and len(line) > 2):
        return line
    first, *others = next(csv.reader([line]))
    return line if others else first.strip() or line
