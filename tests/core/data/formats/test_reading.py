import gzip
import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

from core.data.sources.picture_sets import first_pictures
from core.data.tables import data_file, grid
from core.data.tables.table import layout
from core.files import project_file
from core.problems import Problem
from core.project.checks import mistakes
from core.project.project import Project
from core.samples.dataset import load
from core.samples.importing import is_image_set, read_data, with_imported
from core.samples.input_kinds import input_kind
from core.samples.new_rows import encode_table

RNG = np.random.default_rng(0)
STONES = pd.DataFrame(
    {
        "width": RNG.uniform(0, 9, 150).round(3),
        "shade": RNG.choice(["dark grey", "white"], 150),
        "rock": RNG.choice(["flint", "chalk"], 150),
    }
)
ROWS = STONES.to_numpy().tolist()
CSV = STONES.to_csv(index=False, lineterminator="\n")
PICTURES, LABELS = first_pictures("mnist", 60), np.arange(60) % 10
FLAT = PICTURES.reshape(60, -1)
WEKA = (
    "% stones\n@RELATION 'my stones'\n@attribute 'width'\tREAL [0, 9]\n"
    "@attribute shade { 'dark grey' , white }\n@Attribute rock{flint,chalk} % last\n\n@data\n"
)


def lines(pattern):
    return "".join(pattern.format(*row) + "\n" for row in ROWS)


def zipped(members):
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return stored.getvalue()


def npz(**arrays):
    stored = io.BytesIO()
    np.savez(stored, **arrays)
    return stored.getvalue()


def npy(array):
    stored = io.BytesIO()
    np.save(stored, array)
    return stored.getvalue()


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + np.uint8(array).tobytes()


def csv(*arrays, header=False):
    return pd.DataFrame(np.column_stack(arrays)).to_csv(index=False, header=header)


@pytest.fixture
def write(tmp_path):
    def write(files):
        """Gives the path of the first."""
        for name, contents in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / next(iter(files))

    return write


def sparse(width, shade, rock):
    return f"{{0 {width}{', 1 white' * (shade == 'white')}{',2 chalk' * (rock == 'chalk')}}}\n"


SAVED = {
    "dense.arff": WEKA + lines("{},'{}',{}"),
    "spaced.arff": WEKA + lines('{} "{}"\t{}, {{2}} % a remark'),
    "sparse.arff": WEKA + "".join(sparse(*row) for row in ROWS),
    "orange.tab": "width\tshade\trock\nc\tdark\\ grey white\td\n\t\tclass\n" + lines("{}\t{}\t{}"),
    "no flags.tab": "width\tshade\trock\ncontinuous\tdiscrete\tdiscrete\n\n" + lines("{}\t{}\t{}"),
    "titled.tab": "Stones\n\nwidth\tshade\trock\nc\td\td\n  \n\t\tclass\n" + lines("{}\t{}\t{}"),
    "fenced.json": f"```json\n// stones\n{STONES.to_json(orient='records')}\n```",
    "prefixes.csv": "C#width,D#shade,cD#rock\n" + lines("{},{},{}"),
    **{f"{way}.json": STONES.to_json(orient=way) for way in ("records", "columns", "index", "split")},
    "lists.json": json.dumps(STONES.to_dict("list")),
    "arrays.json": json.dumps([list(STONES), *ROWS]),
    "wrapped.json": json.dumps({"count": 150, "result": {"rows": STONES.to_dict("records")}}),
    "lines.jsonl": STONES.to_json(orient="records", lines=True),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "one.zip": zipped({"a/stones.csv": CSV, "a/README.txt": "Stones. " * 900, "a/figure.png": "x"}),
    "nested.zip": zipped({"stones.csv.zip": zipped({"stones.csv": CSV})}),
    **{f"sign {ord(sign)}.txt": CSV.replace(",", sign) for sign in "~^:#§@/\x01"},
    "quoted rows.csv": '"width,""shade"",""rock"""\n' + lines('"{},""{}"",""{}"""'),
    "some quoted rows.csv": "width,shade,rock\n" + lines('"{},""{}"",{}"'),
    "total.csv": CSV + "TOTAL da AMOSTRA:,150,150\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_and_is_predicted_the_same_in_every_format(write, monkeypatch, name):
    monkeypatch.setattr(grid, "_CELLS_AT_ONCE", 1)
    path = write({name: SAVED[name]})
    table = read_data(path)
    assert [column.name for column in table.columns] == list(STONES)
    assert [[column.cell(row) for column in table.columns] for row in range(table.rows)] == ROWS
    project = with_imported(Project(), table)
    assert project.source.target == "rock"
    np.testing.assert_array_equal(input_kind(project).read(project, path)[0], load(project).inputs)


@pytest.mark.parametrize("mark", ["(3)", " (12)", "*", "¹", "[a]"])
@pytest.mark.parametrize("count", [30, 30_000])
def test_footnote_marks_are_not_part_of_a_number(write, mark, count):
    people = 1_000_000 + 7 * np.arange(count)
    cells = [f"{n:,}".replace(",", ".") + mark * (n % 4 == 0) for n in people.tolist()]
    table = read_data(write({"towns.csv": "area;people\n" + "".join(f"1,5;{cell}\n" for cell in cells)}))
    np.testing.assert_array_equal(table.columns[1].values, people)


def test_what_a_file_declares_overrules_the_guesses(write):
    rows = "".join(f"{n % 7}\t{n % 3 + 1}\t{n % 4}\t{n}.5\n" for n in range(40))
    table = read_data(write({"a.tab": "label\tgrade\troom\tsize\nc\tc\td\tc\nmeta\tclass\n" + rows}))
    assert [(c.role, c.type) for c in table.columns] == [
        ("ignored", "number"), ("target", "number"), ("input", "category"), ("input", "number"),
    ]  # fmt: skip


def test_answers_to_a_quiz_are_not_the_types_of_a_tab_file(write):
    assert read_data(write({"a.tab": "q1\tq2\n" + "c\td\nc\tc\nd\tc\n" * 5})).rows == 15


def test_nested_records_become_columns(write):
    records = [{"size": {"w": n}, "x": [n, 1.5], "ok": n % 2 == 0, "gap": None} for n in range(9)]
    assert [c.name for c in read_data(write({"a.json": json.dumps(records)})).columns] == [
        "size.w", "x.1", "x.2", "ok", "gap",
    ]  # fmt: skip


X = np.float32(RNG.normal(size=(60, 3)))


@pytest.mark.parametrize(
    "files",
    [
        {"a.npz": npz(inputs=X, targets=LABELS % 3)},
        {"a.npz": npz(arr_0=X, arr_1=(LABELS % 3)[:, None])},
        {"a.npz": npz(y=np.eye(3)[LABELS % 3], X=X, classes=np.array(["a", "b", "c"]))},
        {"y.npy": npy(LABELS % 3), "X.npy": npy(X), "other.npy": b"damaged"},
        {"a.npy": npy(np.float32(np.column_stack([X, LABELS % 3])))},
        {"y_train.csv": csv(LABELS % 3), "X_train.csv": csv(X)},
        {"x_test.csv": csv(X[40:]), "x_train.csv": csv(X[:40])}
        | {"y_test.csv": csv(LABELS[40:] % 3), "y_train.csv": csv(LABELS[:40] % 3)},
    ],
    ids=range(7),
)
def test_arrays_are_inputs_and_targets(write, files):
    project = with_imported(Project(), read_data(write(files)))
    np.testing.assert_array_equal(load(project).inputs, X)
    np.testing.assert_array_equal(load(project).labels, LABELS % 3)
    np.testing.assert_array_equal(encode_table(project, write({"new.npy": npy(X[:2])}))[1], X[:2])


PIXELS = {
    "label first": {"a.csv": csv(LABELS, FLAT)},
    "label last": {"a.csv": csv(FLAT, LABELS)},
    "header": {"a.csv": csv(np.arange(60), LABELS, FLAT, header=["id", "y", *(f"p{n}" for n in range(784))])},
    "npz": {"a.npz": npz(x=PICTURES, y=LABELS)},
    "scaled and flat": {"a.npz": npz(x=FLAT / 255, y=LABELS)},
    "channels first": {"a.npz": npz(images=PICTURES[:, None], labels=LABELS)},
    "idx": {"a-labels-idx1-ubyte": idx(LABELS), "a-images-idx3-ubyte.gz": gzip.compress(idx(PICTURES))},
}


@pytest.mark.parametrize("way", PIXELS)
def test_pixels_become_pictures_that_the_pad_can_draw(write, tmp_path, way):
    path = write(PIXELS[way])
    project_file.save(tmp_path / "saved", project_file.Work(with_imported(Project(), read_data(path))))
    project = project_file.load(tmp_path / "saved").project
    np.testing.assert_array_equal(load(project).inputs[..., 0], PICTURES)
    np.testing.assert_array_equal(load(project).labels, LABELS)
    assert input_kind(project).takes_strokes and not mistakes(project)
    for new in ({"new.csv": csv(FLAT[:2])}, {"new.npy": npy(PICTURES[:2])}):
        np.testing.assert_array_equal(encode_table(project, write(new))[1][..., 0], PICTURES[:2])


def test_clothes_are_not_digits_and_counts_or_curves_are_not_pictures(write):
    clothes = read_data(write({"a.csv": csv(LABELS, first_pictures("fashion-mnist", 60).reshape(60, -1))}))
    assert with_imported(Project(), clothes).source.kind == "greys"
    counts = RNG.integers(0, 200, (60, 64))
    for values in (counts, np.sort(counts)):
        assert (
            with_imported(Project(), read_data(write({"a.csv": csv(values, LABELS)}))).source.kind == "table"
        )


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 3, 1, 2)])
def test_flat_colour_pictures_in_either_order(write, order):
    colour = np.stack([PICTURES, 255 - PICTURES, PICTURES // 2], axis=-1)
    found = read_data(write({"a.npz": npz(x=colour.transpose(order).reshape(60, -1), y=LABELS)}))
    np.testing.assert_array_equal(found.pixels, colour)


TRAIN, TEST = STONES[:110].to_csv(index=False), STONES[110:].iloc[:, ::-1].to_csv(index=False)


@pytest.mark.parametrize(
    "names", [("train.csv", "test.csv"), ("Pedras_treino.csv", "Pedras_teste.csv"), ("a.data", "a.test")]
)
@pytest.mark.parametrize("opened", range(4))
def test_a_labelled_test_file_is_the_test_split(write, names, opened):
    files = dict(zip(names, (TRAIN, TEST), strict=True)) | {"sample_submission.csv": "id,rock\n1,flint\n"}
    packed = write({"a.zip": zipped(files)} | {f"in/{name}": text for name, text in files.items()})
    folder = packed.with_name("in")
    path = (folder / names[0], folder / names[1], folder, packed)[opened]
    assert not is_image_set(path)
    project = with_imported(Project(), read_data(path))
    for split in ("auto", "time", "random"):
        dataset = load(project.with_data(split=split))
        assert dataset.test.tolist() == list(range(110, 150))
        assert sorted([*dataset.train, *dataset.validation]) == list(range(110))
    np.testing.assert_array_equal(dataset.inputs[:, 0], np.float32(STONES.width))


def test_a_training_row_that_is_in_the_test_file_is_not_trained_on(write):
    stones = STONES.assign(shade=RNG.normal(size=150))
    path = write(
        {"train.csv": stones[:110].to_csv(index=False), "test.csv": stones[100:].to_csv(index=False)}
    )
    dataset = load(with_imported(Project(), read_data(path)))
    assert len(dataset.test) == 50 and max(*dataset.train, *dataset.validation) == 99


def test_an_unlabelled_test_file_names_the_target_and_is_predicted(write):
    test = STONES[110:].drop(columns="shade").to_csv(index=False)
    path = write({"a.zip": zipped({"test.csv": test, "train.csv": TRAIN})})
    table = read_data(path)
    assert (table.rows, table.unlabelled, layout(table, ()).target.name) == (110, "test.csv", "shade")
    inputs = encode_table(with_imported(Project(), table), path)[1]
    np.testing.assert_array_equal(inputs[:, 0], np.float32(STONES.width[110:]))


@pytest.mark.parametrize("other", ["a,b,c\n1,2,3\n4,5,6\n", b"%PDF-1.7"])
def test_a_namesake_that_does_not_fit_is_left_out(write, other):
    table = read_data(write({"train.csv": TRAIN, "test.csv": other}))
    assert table.rows == 110 and "without test.csv" in table.notes[0]


def test_labels_in_another_order_are_not_joined(write):
    inputs = csv(np.arange(60), X, header=["id", "a", "b", "c"])
    for ids, joined in ((np.arange(60), True), (np.arange(60)[::-1], False)):
        labels = csv(ids, LABELS, header=["id", "kind"])
        table = read_data(write({"train_features.csv": inputs, "train_labels.csv": labels}))
        assert (table.columns[-1].name == "kind") == joined


def test_four_idx_files_are_one_set(write):
    parts = {"train": slice(40), "t10k": slice(40, 60)}
    files = {f"{name}-images.idx3-ubyte": idx(PICTURES[rows]) for name, rows in parts.items()}
    files |= {f"{name}-labels.idx1-ubyte": idx(LABELS[rows]) for name, rows in parts.items()}
    folder = write(files).parent
    for path in (folder, *folder.iterdir()):
        dataset = load(with_imported(Project(), read_data(path)))
        np.testing.assert_array_equal(dataset.inputs[dataset.test, ..., 0], PICTURES[40:])


@pytest.mark.parametrize(
    ("name", "contents", "said"),
    [
        ("a.csv", b"PAR1\x15\x04", "Parquet"),
        ("a", b"$FL2@(#) IBM", "SPSS"),
        ("a.dta", b"<stata_dta><header>", "Stata"),
        ("a.RData", gzip.compress(b"RDX3\nX\n"), "RData"),
        ("a.mat", b"MATLAB 5.0 MAT-file", "MATLAB"),
        ("a.db", b"SQLite format 3\0", "SQLite"),
        ("a.pdf", b"%PDF-1.7", "PDF"),
        ("a.zip", b"Rar!\x1a\x07\0", "RAR"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "7z"),
        ("a.docx", zipped({"word/document.xml": ""}), "Word"),
        ("a.zip", zipped({"a.parquet": b"PAR1\x15"}), "Parquet"),
        ("a.csv", "\n<!DOCTYPE html>", "web page"),
        ("a.pkl", pickle.dumps([1, 2]), "pickle"),
        ("a.npz", npz(x=np.array([{}])), "Python objects"),
        ("a.npz", npz(x=X, y=LABELS[:9]), "60 samples"),
        ("a.npz", npz(x=X, y=X), "3 targets"),
        ("a.npy", npy(X)[:-9], "cut short"),
        ("a.npy", npy(X).replace(b"(60, 3), }" + b" " * 9, b"(60000000000, 3), }"), "would fit"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-30], "cut short"),
        ("a-labels-idx1-ubyte", idx(LABELS), "IDX file of pictures"),
        ("a-images-idx3-ubyte", idx(PICTURES), "no labels"),
        ("a-images-idx3-ubyte", idx(PICTURES)[:99], "cut short"),
        ("a.csv", csv(FLAT), "no labels"),
        ("a.arff", WEKA + "1,white\n", "Line 8"),
        ("a.arff", WEKA + "{7 white}\n", "Line 8"),
        ("a.json", '[{"a": 1},\n{"a" 2}]', "line 2"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.json", '{"a": 1}', "not a list of records"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_refusal_says_what_the_file_is(write, name, contents, said):
    with pytest.raises(Problem, match=said):
        read_data(write({name: contents}))


def test_the_limits(write, monkeypatch):
    monkeypatch.setattr(grid, "MOST_LISTED_CELLS", 30)
    monkeypatch.setattr(data_file, "MOST_BYTES", 99)
    for name in ("sparse.arff", "records.json", "packed.csv.gz", "one.zip"):
        with pytest.raises(Problem, match=r"10 rows would fit|unpacks to more"):
            read_data(write({name: SAVED[name]}))
