import unicodedata

import pytest

from core.data.sequences import text_reader
from core.data.sequences.corpus import Corpus
from core.data.sequences.text_form import form_of
from core.data.sequences.tokens import NEVER_SEEN, decode, encode, vocabulary_of
from core.data.tables.table import Table
from core.problems import Problem
from core.samples.importing import read_data
from tests.texts import names, prose, words

WORDS = words(200)
ANSWERS = ["yes", "no", "maybe"]


def rows(line):
    texts = [" ".join(WORDS[n : n + 2 + n % 9]) for n in range(60)]
    return "\n".join(line.format(n=n, word=WORDS[n], label=ANSWERS[n % 3], text=texts[n]) for n in range(60))


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (prose(), "book"),
        (prose().replace("\n", " "), "book"),
        (rows("“{text},” said {word}, “{text}.”"), "book"),
        (rows('"{text}," said {word}; {text}'), "book"),
        (rows("{word} {text}, {text},"), "book"),
        (rows("{word}:\n{text}.\n"), "book"),
        (rows("{n} {word} {text} {text}."), "book"),
        (rows("\t{word} {text} {text}"), "book"),
        ("春眠不觉晓，处处闻啼鸟。\n夜来风雨声，花落知多少。\n" * 9, "book"),
        ("\n".join(names()), "list"),
        ("\n".join(map(" ".join, zip(names(), names(seed=1), strict=True))), "list"),
        ("\n\n".join(names()), "list"),
        *(
            (rows(f"{{word}}{sign}{{n}}{sign}{{label}}"), "table")
            for sign in (",", ", ", ";", "\t", " ", "|", ":")
        ),
        (rows("{word} {word} {word} {label}"), "table"),
        (rows("{word}, {label}"), "table"),
        (rows("{label}\t{text}, {text}."), "table"),
        (rows("{label},{text}, {text}"), "table"),
        (rows('"{text}, {text}",{label}'), "table"),
        (rows("{n}.5"), "table"),
        ("value\n" + rows("{n}"), "table"),
        (rows("2020-01-{n} {n}"), "table"),
        (rows('{{"text": "{text}", "label": "{label}"}}'), "table"),
        ("", "table"),
    ],
    ids=lambda value: value[:24],
)
def test_a_text_a_list_and_a_table_are_told_apart(text, form):
    assert form_of(text) == form


@pytest.mark.parametrize("text", [prose(), "\n".join(names())], ids=["book", "list"])
def test_however_it_was_saved_it_reads_the_same(text, tmp_path):
    path = tmp_path / "a.txt"
    for stored in (
        text.encode(),
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        text.encode("cp1252"),
        (text + "\n\n").replace("\n", "\r\n").encode(),
        unicodedata.normalize("NFD", text).encode(),
        text.replace(" ", "\xa0").replace("\n", "  \n").encode(),
        text.replace("\n", "\0\n", 1).encode(),
    ):
        path.write_bytes(stored)
        assert read_data(path).text.strip() == text


def test_a_column_of_names_loses_its_heading_and_quotes(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("\n".join(["Nome", '"Silva, Ana"', *names()]), "utf-8")
    corpus = read_data(path)
    assert corpus.text.splitlines() == ["Silva, Ana", *names()] and corpus.heading == "Nome"


@pytest.mark.parametrize(
    ("before", "after_each"), [("", ";"), ("", ","), ("sep=;\n", ""), ("```\n", ""), ("My class\n\n", "")]
)
def test_what_a_spreadsheet_adds_is_no_name(before, after_each, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(before + "".join(f"{name}{after_each}\n" for name in ["Name", *names()]), "utf-8")
    assert read_data(path).text.splitlines() == names()


def test_a_table_stays_a_table_under_any_name(tmp_path):
    for name in ("a.txt", "a", "a.csv", "a.md"):
        (tmp_path / name).write_text(rows("{n} {n}.5 {label}"), "utf-8")
        assert isinstance(read_data(tmp_path / name), Table)
    assert isinstance(text_reader.read_text(tmp_path / "a.txt"), Corpus)


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (b" \n", "empty"),
        (bytes(range(256)) * 9, "not plain text"),
        (b"%PDF-1.4", "PDF"),
        (b"a" * 101, "more than"),
    ],
    ids=["empty", "binary", "pdf", "long"],
)
def test_what_is_no_text_or_too_long_is_refused(stored, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(text_reader, "MOST_CHARACTERS", 100)
    (tmp_path / "a.txt").write_bytes(stored)
    with pytest.raises(Problem, match=cause):
        text_reader.read_text(tmp_path / "a.txt")


def test_tokens_give_the_text_back_but_for_what_was_never_seen():
    vocabulary = vocabulary_of("olá 😀")
    assert decode(encode("lá 😀", vocabulary), vocabulary) == "lá 😀"
    assert encode("x🚀", vocabulary).tolist() == [NEVER_SEEN] * 2
    assert vocabulary_of("aaabbc", most=4)[2:] == ("a", "b")
