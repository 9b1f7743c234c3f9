import csv
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from core.data.tables import delimited, grid, workbook
from core.data.tables.table_reader import read_pasted, read_table
from core.problems import Problem

HEADER = ["peso", "preço", "fruta"]
ROWS = [[120.5, 1234.5, "limão"], [80.25, 20.0, "maçã"], [-95.0, 3.75, "limão"], [101.0, 15000.0, "maçã"]]
CLEAN = "peso,preço,fruta\n120.5,1234.5,limão\n80.25,20,maçã\n-95,3.75,limão\n101,15000,maçã\n"
BRAZILIAN = CLEAN.replace(",", ";").replace(".", ",")


def contents(table):
    rows = [[column.cell(row) for column in table.columns] for row in range(table.rows)]
    return [column.name for column in table.columns], [[c if c == c else None for c in row] for row in rows]


@pytest.fixture
def read(tmp_path):
    def read(data, name="table.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_table(tmp_path / name)

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": BRAZILIAN,
    "thousands points": BRAZILIAN.replace("1234", "1.234").replace("15000", "15.000"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("15000", '"15,000"'),
    "tabs": CLEAN.replace(",", "\t"),
    "runs of spaces": CLEAN.replace(",", "   ").replace("\n", "\n  "),
    "spaces and decimal commas": BRAZILIAN.replace(";", " "),
    "a space after each comma": CLEAN.replace(",", ", ").replace("limão", '"limão"'),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "MS-DOS": CLEAN.encode("cp850"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Feira de 2024,,\n,,\n" + CLEAN,
    "title without separators": "Feira de março, 2024\n\n" + BRAZILIAN,
    "comments": "# Exported today\n# by a scale\n" + CLEAN,
    "sep line": "sep=;\n" + BRAZILIAN,
    "groups above the names": "Medidas,,Tipo\n" + CLEAN,
    "units under the names": CLEAN.replace("fruta\n", "fruta\ng,R$,\n"),
    "empty rows and columns": "".join(f",{line},,\n,,,,,\n" for line in CLEAN.splitlines()),
    "total": CLEAN + "Total,16258.25,\n",
    "source under the table": CLEAN + "\nFonte: IBGE\n",
    "two files joined": CLEAN.replace("maçã\n-95", "maçã\npeso,preço,fruta\n-95"),
    "case and spaces": CLEAN.replace("3.75,limão", "3.75, LIMA\u0303O "),
    "typographic minus": CLEAN.replace("-", "−"),
    "Markdown": "".join(
        f"| {line} |\n" for line in CLEAN.replace("fruta", "fruta\n---,---,---").split()
    ).replace(",", " | "),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way):
    assert contents(read(SAVED[way])) == (HEADER, ROWS)


def test_a_pasted_range():
    assert contents(read_pasted(BRAZILIAN.replace(";", "\t").replace("\n", "\r\n"))) == (HEADER, ROWS)


def test_valid_utf8_is_never_taken_for_windows_1252(read):
    table = read("x\n" + "".join(f"−{n}.5\n" for n in range(40)))
    assert table.columns[0].values.tolist() == [-n - 0.5 for n in range(40)]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1.5,2,a\n3,4,b\n", ["Column 1", "Column 2", "Column 3"], 2),
        ("about 1,2,3,4\n3,4,5,6\n3,4,5,6\n", ["Column 1", "Column 2", "Column 3", "Column 4"], 3),
        ("p,x\ne,x\np,b\n", ["Column 1", "Column 2"], 3),
        ("colour,size\nred,big\nred,small\n", ["colour", "size"], 2),
        ("city,2019,2020,2021\na,5,6,9\nb,3,4,1\n", ["city", "2019", "2020", "2021"], 2),
        ("0,1,2\n1.5,2,3\n2,3,7\n", ["0", "1", "2"], 2),
        ("a,a,\n1,2,3\n", ["a", "a (2)", "Column 3"], 1),
        ("x\n1,5\n2,5\n", ["x"], 2),
        ('"x","y"\n' + "".join(f'"{n}",1.5,2\n' for n in range(1, 7)), ["Column 1", "x", "y"], 6),
    ],
)
def test_finding_the_names(text, names, rows):
    table = read_pasted(text)
    assert ([column.name for column in table.columns], table.rows) == (names, rows)


def test_gaps_and_slips_are_counted_and_named():
    table = read_pasted(
        "x,y\n" + "".join(f"{x},a\n" for x in [*range(20), "?", "NA", "", "-", "3.4e38", "about 5"])
    )
    assert np.isnan(table.columns[0].values).sum() == 6
    assert "about 5" in table.notes[0]


def test_one_odd_value_among_a_few_codes_makes_them_categories():
    table = read_pasted("children,y\n" + "0,a\n1,b\n2,a\n" * 10 + "3+,b\n")
    assert table.columns[0].categories == ("0", "1", "2", "3+")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("a;b\n1.234;2,5\n", 1234),
        ("a;b\n1.234;2.5\n", 1.234),
        ("a;b\n1.234;2,5\n0.5;1\n", 1.234),
        ("a;b\n1,234;1\n1,234,567;2\n", 1234),
        ("a,b\n1.234,2\n", 1.234),
    ],
)
def test_the_rest_of_the_file_settles_an_ambiguous_number(text, first):
    assert read_pasted(text).columns[0].values[0] == first


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("", "empty"),
        (";;\n;;\n", "empty"),
        ("a,b\n", "no rows of data"),
        ("a\na\na\n", "no rows of data"),
        ("a;b\n1.234;2\n", "“a”, 1.234 could be"),
        ("a,b\n1.234,2\n987,3\n", "“a”, 1.234 could be"),
        ("a,b\n1,5,x\n2,5,y\n", "“1,5,x” has 3 cells"),
        ('a,b\n1,"x\n2,y\n3,z\n4,k\n', "never closed"),
        (b"\x89PNG\x81\x8d\x00", "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        pytest.param("x" * 2**24, "million characters", id="one endless line"),
        pytest.param("1," * 5001 + "1\n", "5,000 would fit", id="too wide"),
    ],
)
def test_a_refusal_names_the_cause(read, data, said):
    with pytest.raises(Problem, match=said):
        read(data)


def test_a_table_past_the_limits_is_told_what_would_fit(read, monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS", 9)
    with pytest.raises(Problem, match="up to 3 rows would fit"):
        read(CLEAN)
    monkeypatch.setattr(grid, "MOST_BYTES", 9)
    with pytest.raises(Problem, match="would fit"):
        read(CLEAN)


def test_a_missing_file(tmp_path):
    with pytest.raises(Problem, match="no file"):
        read_table(tmp_path / "gone.csv")


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ","), (" ", ".")])
def test_a_long_table_read_in_bulk_equals_what_was_written(read, monkeypatch, separator, mark):
    for name, size in {"_HEAD": 500, "_SMALL": 2000, "_BLOCK": 6000, "_TAIL": 200}.items():
        monkeypatch.setattr(delimited, name, size)
    rng = np.random.default_rng(0)
    words = ["São Paulo", "a, b; c"] + (["two\nlines", '5" disk'] if separator != " " else [])
    rows = [
        [int(rng.integers(-(10**6), 10**6)) / 4, None if n % 7 == 0 else n / 8, str(rng.choice(words)), None]
        for n in range(900)
    ]
    for row in rows[500:]:
        row[3] = str(rng.choice(["late", "later"]))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["big", "gappy", "place", "sparse"])
    local = str.maketrans(",.", ".," if mark == "," else ",.")
    for big, gappy, place, sparse in rows:
        numbers = [f"{big:,.2f}".translate(local), "NA" if gappy is None else str(gappy).translate(local)]
        writer.writerow([*numbers, place, sparse or "?"])
    writer.writerow(["Total", "1", "?", "?"])
    wanted = [[big, gappy, place.replace("\n", " "), sparse] for big, gappy, place, sparse in rows]
    assert contents(read(text.getvalue()))[1] == wanted


def test_a_long_table_with_ids_and_one_late_accent_in_windows_1252(read):
    lines = [f"person number {n} of the survey,{n % 7},lime\n" for n in range(30_000)]
    table = read(("who,x,fruit\n" + "".join(lines) + "last,1,limão\n").encode("cp1252"))
    assert table.rows == 30_001
    assert table.columns[0].role == "ignored" and not np.isnan(table.columns[0].values).any()
    assert table.columns[2].categories == ("lime", "limão")


def test_a_small_table_needs_no_heavy_library():
    code = (
        "import sys, resources; from core.data.tables.table_reader import read_table; "
        "read_table(resources.path('datasets', 'iris.csv')); sys.exit('python_calamine' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[4]).returncode == 0


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def xlsx(*sheets, extra=""):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def sheet(rows):
        cells = (
            "".join(cell(f"{'BCDE'[c]}{r}", v) for c, v in enumerate(row)) for r, row in enumerate(rows, 2)
        )
        lines = "".join(f'<row r="{r}">{row}</row>' for r, row in enumerate(cells, 2))
        return f"<worksheet><sheetData>{lines}{extra}</sheetData></worksheet>"

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    numbers = range(1, len(sheets) + 1)
    listed = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/sheet{n}.xml"/>' for n in numbers
    )
    root = f'<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{root}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        }
        | {f"xl/worksheets/sheet{n}.xml": sheet(rows) for n, rows in enumerate(sheets, 1)}
    )


def ods(rows):
    def cell(value):
        if str(value).startswith("<"):
            return value
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:body><table:table table:name="S">{lines}</table:table></office:body>',
        }
    )


def test_workbooks_are_known_by_their_contents(read):
    assert contents(read(xlsx([["Read me"]], [["Feira"], HEADER, *ROWS]), "wrong.csv")) == (HEADER, ROWS)
    assert contents(read(ods([HEADER, *ROWS]), "table.ods")) == (HEADER, ROWS)


def test_a_workbook_keeps_tiny_numbers_and_three_decimals(read):
    rows = [[n / 1e12, 1.234, "2,5"] for n in range(300)]
    table = read(xlsx([HEADER, *rows]), "table.xlsx")
    wanted = np.array([[row[0], 1.234, 2.5] for row in rows])
    np.testing.assert_array_equal(np.column_stack([column.values for column in table.columns]), wanted)


def test_in_a_workbook_a_number_is_never_ambiguous_but_text_can_be(read):
    assert contents(read(xlsx([["a", "b"], [1.125, "2,5"]])))[1] == [[1.125, 2.5]]
    assert contents(read(xlsx([["a", "b"], ["1.125", "2,5"]])))[1] == [[1125, 2.5]]


@pytest.mark.parametrize("rows", [219, 221, 240, 500])
def test_a_long_workbook_loses_no_row_between_its_blocks(read, monkeypatch, rows):
    monkeypatch.setattr(workbook, "_CELLS_AT_ONCE", 100)
    wanted = [[n / 8, 84334762.85 + n, ['say ""hi""', "maçã"][n % 2]] for n in range(rows)]
    assert contents(read(xlsx([HEADER, *wanted, ["Total", 1]]), "table.xlsx")) == (HEADER, wanted)


def test_a_workbook_s_dates_and_times_are_moments(read):
    def typed(kind, value):
        return f'<table:table-cell office:value-type="{kind}" office:{kind}-value="{value}"/>'

    rows = [[typed("date", f"1970-01-0{n}"), typed("time", f"PT1{n}H30M00S"), n] for n in (2, 3)]
    day, time, _count = read(ods([["day", "time", "count"], *rows]), "table.ods").columns
    assert (day.moments + time.moments).tolist() == [3600 * 36.5, 3600 * 61.5]


def test_an_empty_workbook(read):
    with pytest.raises(Problem, match="empty"):
        read(xlsx([]), "table.xlsx")


def test_a_stray_cell_far_away_is_refused_before_memory_is_set_aside(read):
    far = '<row r="1048576"><c r="ZZ1048576"><v>1</v></c></row>'
    with pytest.raises(Problem, match="would fit"):
        read(xlsx([HEADER, *ROWS], extra=far), "table.xlsx")
