import random

import pytest

from core.data.handwriting import strokes
from core.data.handwriting.strokes import Drawing, merge, read_strokes, write_strokes
from core.problems import Problem

LINE = '{"label": 3, "writer": "João", "strokes": [[[0, 1], [2.5, 3]], [[4, 5]]]}'
DRAWING = Drawing(label=3, writer="João", strokes=(((0, 1), (2.5, 3)), ((4, 5),)))


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "class.jsonl"
    path.write_bytes(text.encode(encoding))
    return read_strokes(path)


def test_what_is_written_is_read_back(tmp_path):
    drawings = (
        DRAWING,
        Drawing(writer="a\nb\u2028c", strokes=(((0.1, 1e-9),),)),
        Drawing(label=0, strokes=()),
    )
    write_strokes(tmp_path / "saved.jsonl", drawings)
    assert read_strokes(tmp_path / "saved.jsonl") == drawings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n\n"])
def test_encodings_and_line_endings_make_no_difference(tmp_path, encoding, ending):
    assert read(tmp_path, LINE + ending + LINE, encoding) == (DRAWING, DRAWING)


@pytest.mark.parametrize(
    ("plain", "other"),
    [
        ('"label": 3', '"label": "3"'),
        ('"label": 3', '"label": 3.0, "device": {"name": "tablet"}'),
        ("[2.5, 3]", "[2.5, 3, 1700000000000000, 0.7]"),
        ("[[4, 5]]", "[], [[4, 5]]"),
        ('{"label"', '\ufeff{"label"'),
    ],
)
def test_other_spellings_give_the_same_drawing(tmp_path, plain, other):
    assert read(tmp_path, f"{LINE}\n{LINE.replace(plain, other)}") == (DRAWING, DRAWING)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (LINE[:-9], "JSON"),
        ("[1, 2]", "JSON"),
        ('{"strokes": ' + "[" * 100_000, "JSON"),
        (LINE.replace("2.5", "NaN"), "JSON"),
        (LINE.replace("2.5", '"nan"'), "“strokes”"),
        (LINE.replace("2.5", "1e300"), "“strokes”"),
        (LINE.replace("[4, 5]", "[4]"), "“strokes”"),
        # The x values of a stroke and then its y values, which must not pass for two points.
        ('{"strokes": [[[1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 3, 4, 5, 6, 7, 8]]]}', "“strokes”"),
        ('{"label": 3}', "“strokes”"),
        (LINE.replace('l": 3', 'l": 3.5'), "“label”"),
        (LINE.replace('l": 3', f'l": "{"a" * 81}"'), "“label”"),
        (LINE.replace('l": 3', 'l": true'), "“label”"),
        (LINE.replace("[[4, 5]]", "[[4, 5]], " * 1000 + "[]"), "1,000 strokes"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_line_is_named_with_its_file(tmp_path, line, named):
    with pytest.raises(Problem) as caught:
        read(tmp_path, f"{LINE}\n\n{line}\n{LINE}")
    assert "class.jsonl" in caught.value.headline
    assert "Line 3 " in caught.value.cause
    assert named in caught.value.cause


@pytest.mark.parametrize(
    ("written", "label"), [("10", "10"), ('" 7 "', 7), ('"−"', "−"), ('"ma\u0303o  "', "mão"), ('" "', None)]
)
def test_a_label_is_a_digit_or_a_name(tmp_path, written, label):
    assert read(tmp_path, LINE.replace('l": 3', f'l": {written}'))[0].label == label


def test_empty_missing_and_oversized_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(Problem, match="no drawings"):
        read(tmp_path, "\n")
    with pytest.raises(Problem, match="no file"):
        read_strokes(tmp_path / "absent.jsonl")
    monkeypatch.setattr(strokes, "MOST_DRAWINGS", 1)
    with pytest.raises(Problem, match="up to 1 drawings"):
        read(tmp_path, f"{LINE}\n{LINE}")
    monkeypatch.setattr(strokes, "MOST_BYTES", 10)
    with pytest.raises(Problem, match="MB"):
        read(tmp_path, LINE)


def test_random_damage_is_read_or_explained(tmp_path):
    rng, outcomes = random.Random(0), set()
    for _try in range(300):
        letters = list(LINE)
        letters[rng.randrange(len(letters))] = rng.choice('[]{}",:-e09 \0\\é')
        try:
            outcomes.add(len(read(tmp_path, "".join(letters))))
        except Problem as problem:
            outcomes.add(problem.cause[:6])
    assert outcomes == {1, "Line 1"}


def test_merging_keeps_order_and_drops_repeats_and_unlabelled_drawings():
    one, two = (Drawing(label=n, strokes=(((0, 0), (n, 9)),)) for n in (1, 2))
    relabelled = Drawing(label=7, writer="b", strokes=(((0.0, 0.0), (2.0, 9.0)),))
    assert merge([two, DRAWING], [Drawing(strokes=one.strokes), relabelled, one, one]) == (two, DRAWING, one)
