import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.data.handwriting.digits import Steps, on_pad, on_page, picture_of
from core.data.handwriting.whole_numbers import MOST_PARTS, read_number, read_numbers
from core.jobs import digit_reader
from core.jobs.weights import model_of
from core.samples.number_answers import ink_note, is_doubtful, number_fields, shown_text
from tools.handwriting import forms
from tools.handwriting.curves import trace
from tools.handwriting.photos import TROUBLES, photo
from tools.handwriting.written_numbers import amount, bold_scan, on_paper, on_the_pad

PATHS = {
    "0": "30,0 8,18 0,55 12,92 30,100 52,82 60,42 50,10 30,0",
    "1": "30,0 30,100",
    "2": "2,22 28,0 54,20 40,58 0,100! 60,100",
    "3": "4,10 34,0 52,22 24,46! 58,68 36,100 0,90",
    "4": "20,0 0,62! 60,62 | 44,20 44,100",
    "5": "10,4 6,44! 30,37 56,54 56,82 32,100 0,88 | 18,0 62,-2",
    "7": "0,0 60,0! 20,100 | 14,52 58,52",
    "8": "30,0 8,12 12,38 30,46 50,34 50,10 30,0 | 30,50 4,64 8,92 30,100 56,88 54,62 30,50",
    ".": "30,98 31,99",
    ",": "34,90 32,106 24,120",
    "-": "8,52 52,52",
    "#": "24,0 12,100 | 52,0 40,100 | 0,34 64,32 | -4,68 60,66",
}


def written(text, pitch=85):
    rng = np.random.default_rng(0)
    return [
        stroke + np.array([place * pitch, row * 150])
        for row, line in enumerate(text.split("\n"))
        for place, letter in enumerate(line)
        for stroke in trace(PATHS[letter], rng, 0)
    ]


def page(strokes, size=(520, 200), at=(40, 45), shades=(), pen=5):
    image = Image.new("L", size, 235)
    for place, stroke in enumerate(strokes):
        shade = shades[place] if shades else 30
        ImageDraw.Draw(image).line((stroke + at).ravel().tolist(), shade, pen, "curve")
    return image


@pytest.fixture(scope="module")
def reader():
    project, run = digit_reader.shipped()
    return model_of(project, run.checkpoint).answers


def cocksure(pictures):
    return np.eye(10)[np.full(len(pictures), 3)]


@pytest.mark.parametrize("text", ["42", "11", "170", "58", "13540", "1.250,75", "-37", "12\n345", "4\n7\n2"])
def test_numbers_with_separators_and_lines_on_the_pad_and_on_a_page(reader, text):
    strokes = written(text)
    dotted = [np.array([[0, -3], [0, 3]]) + s[0] if np.ptp(s, axis=0).max() < 3 else s for s in strokes]
    for writing in (on_pad(strokes), on_page(page(dotted, (820, 560), (90, 90), pen=7))):
        read = read_number(writing, reader)
        assert (read.text, is_doubtful(read), ink_note(read)) == (text, False, "")
        assert read.label == "".join(filter(str.isdigit, text))
        assert [digit.line for digit in read.digits][-1] == text.count("\n")
        assert len(read_number(writing, cocksure).digits) == len(read.label)


def test_the_order_of_the_strokes_and_their_scale_change_nothing(reader):
    rng, strokes = np.random.default_rng(0), written("5478")
    for _try in range(8):
        zoom = 10 ** rng.uniform(-3, 3)
        shuffled = [strokes[row] * zoom for row in rng.permutation(len(strokes))]
        assert read_number(on_pad(shuffled), reader).label == "5478"


@pytest.mark.parametrize("text", ["200", "30", "5023"])
def test_digits_that_touch_are_cut_apart(reader, text):
    writing = on_page(page(written(text, pitch=56), pen=7))
    assert len(writing.marks) < len(text)
    assert read_number(writing, reader).label == text


def test_no_form_of_a_single_digit_is_split_whatever_the_network(reader):
    rng = np.random.default_rng(3)
    drawings = [forms.write(d, name, rng) for d, names in forms.FORMS.items() for name in [*names] * 3]
    for network in (reader, cocksure):
        numbers = read_numbers([on_pad(strokes) for strokes in drawings], network)
        assert [len(read.digits) for read in numbers] == [1] * len(drawings)
    assert (numbers[0].digits[0].picture == picture_of(drawings[0])).all()


@pytest.mark.slow
def test_most_made_up_numbers_are_right_and_wrong_ones_are_doubted(reader):
    rng = np.random.default_rng(4)
    truths = [amount(rng) for _number in range(60)]
    pads = [on_pad(on_the_pad([forms.any_form(d, rng) for d in digits], rng)) for digits in truths]
    papers = [on_page(on_paper(digits, lambda d: forms.any_form(d, rng), rng).image) for digits in truths]
    for writings, least in ((pads, 0.93), (papers, 0.8)):
        numbers = read_numbers(writings, reader)
        wrong = [
            read for read, digits in zip(numbers, truths, strict=True) if [*map(int, read.label)] != digits
        ]
        assert len(wrong) <= (1 - least) * len(truths)
        assert sum(not is_doubtful(read) for read in wrong) <= 2


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_number_in_a_troubled_photo(reader, trouble):
    image = photo(written("352"), {trouble}, np.random.default_rng(1), (400, 400))
    assert read_number(on_page(image), reader).label == "352"


def test_all_ink_is_in_a_digit_a_separator_or_what_was_left_out(reader):
    rng = np.random.default_rng(0)
    for _try in range(40):
        strokes = [rng.random(2) * 300 + rng.normal(0, rng.uniform(1, 40), (3, 2)) for _stroke in range(6)]
        writing = on_pad(strokes)
        read = read_number(writing, reader)
        used = {
            tuple(point) for mark in (*(d.ink for d in read.digits), *read.left_out) for point in mark.points
        }
        others = [mark for mark in writing.marks if not used >= set(map(tuple, mark.points))]
        assert len(others) == sum(letter in ".,-" for letter in read.text)


def test_writing_far_from_the_rest_and_a_sign_beside_an_amount_are_reported(reader):
    far = page(
        [*written("42"), *(stroke + np.array([620, 0]) for stroke in written("7"))], (1000, 400), (180, 150)
    )
    for image in (far, page(written("42#"))):
        fields = number_fields(read_number(on_page(image), reader))
        assert (fields["label"], fields["left_out"], fields["unsure"]) == ("42", 1, True)


@pytest.mark.parametrize("size", [(640, 480), (900, 300)])
@pytest.mark.parametrize("digit", "023578")
def test_a_digit_that_any_edge_of_the_photo_cuts_is_read_or_reported(reader, size, digit):
    (width, height), middle = size, np.array(size) / 2
    number = [stroke + middle - (72, 50) for stroke in written("42")]
    for corner in ((-25, middle[1] - 50), (width - 35, middle[1] - 50), (20, -40), (20, height - 60)):
        image = page([*number, *(stroke + corner for stroke in written(digit))], size, (0, 0))
        read = read_number(on_page(image), reader)
        assert len(read.digits) > 2 or ink_note(read), corner
        # What a side leaves of a 3 is no higher than a dash.
        assert len(read.digits) > 2 or is_doubtful(read) or digit == "3", corner


@pytest.mark.parametrize("size", [(640, 480), (900, 300)])
@pytest.mark.parametrize("digit", "0128")
@pytest.mark.parametrize("inside", [4, 9])
def test_so_is_a_thin_sliver_of_one(reader, size, digit, inside):
    width, middle = size[0], np.array(size) / 2
    number = [stroke + middle - (72, 50) for stroke in written("42")]
    (left, _top), (right, bottom) = (end(np.concatenate(written(digit)), axis=0) for end in (np.min, np.max))
    shows = inside - 2
    corners = [(shows - right, middle[1] - 50), (width - shows - left, middle[1] - 50)]
    if digit == "1":
        corners = [(-left, middle[1] - 50), (width - 1 - left, middle[1] - 50)]
    elif digit == "2":
        corners = [(middle[0], shows - bottom)]
    for corner in corners:
        image = page([*number, *(stroke + corner for stroke in written(digit))], size, (0, 0))
        read = read_number(on_page(image), reader)
        assert len(read.digits) > 2 or ink_note(read), corner
        assert len(read.digits) > 2 or is_doubtful(read) or digit != "1", corner


@pytest.mark.parametrize("shade", [20, 150, 195])
@pytest.mark.parametrize(
    "line", [(15, 0, 15, 200), (0, 160, 520, 158), (230, 45, 230, 145), (505, 20, 505, 180)]
)
def test_a_line_however_pale_is_read_or_reported(reader, shade, line):
    image = page(written("42"))
    ImageDraw.Draw(image).line(line, shade, 3)
    read = read_number(on_page(image), reader)
    assert read.label == "421" or (read.label == "42" and ink_note(read))


def test_a_doubted_digit_shows_as_a_question_mark(reader):
    assert shown_text(read_number(on_pad(written("4#2")), reader)) == "4?2"


def test_too_many_marks_are_refused_with_a_reason(reader):
    read = read_number(on_pad(written("1" * (MOST_PARTS + 1))), reader)
    assert is_doubtful(read) and "too much" in ink_note(read)


def test_a_step_that_is_off_changes_what_each_digit_is_read_from(reader):
    writing = on_pad(written("42"), canvas=280, pen=10)
    for digit in read_number(writing, reader, Steps(centre=False)).digits:
        assert (digit.picture == writing.prepared(Steps(centre=False), digit.part).picture).all()
        assert digit.probabilities == pytest.approx(reader(digit.picture[None])[0], abs=1e-5)
    assert len(read_number(writing, reader, Steps(crop=False)).digits) == 1


@pytest.mark.parametrize("digit", "01247")
@pytest.mark.parametrize(
    "lines",
    [
        [(98, 0, 98, 150)],
        [(0, 129, 100, 128)],
        [(6, 0, 8, 150), (0, 140, 100, 140)],
        [(5, 5, 95, 5, 95, 145, 5, 145, 5, 5)],
    ],
    ids=["side", "stood on", "corner", "frame"],
)
def test_the_lines_of_a_box_do_not_join_its_digit(reader, digit, lines):
    image = page(written(digit), (100, 150), (20, 25), pen=4)
    for line in lines:
        ImageDraw.Draw(image).line(line, 20, 3)
    read = read_number(on_page(image), reader)
    assert (read.label, is_doubtful(read)) == (digit, False)


@pytest.mark.parametrize("text", ["7", "2", "4", "101", "1111", "71"])
def test_straight_strokes_in_a_tight_crop_are_no_box_lines(reader, text):
    image = page([2 * stroke for stroke in written(text)], (900, 300), pen=7)
    tight = image.crop(image.point(lambda shade: shade < 200).getbbox())
    assert read_number(on_page(tight), reader).label == text


def test_a_faint_stroke_beside_a_dark_one_is_kept(reader):
    assert read_number(on_page(page(written("42"), shades=(20, 170, 170))), reader).label == "42"


def test_a_small_bold_zero_is_no_blot(reader):
    image = Image.new("L", (640, 480), 255)
    ImageDraw.Draw(image).ellipse((280, 200, 350, 276), outline=0, width=20)
    assert read_number(on_page(image), reader).label == "0"


def test_bold_squarish_scans(reader):
    rng = np.random.default_rng(0)
    scans = [on_page(bold_scan(written(digit), rng)) for digit in "01234578" * 3]
    assert "".join(read.label for read in read_numbers(scans, reader)) == "01234578" * 3


@pytest.mark.filterwarnings("error")
def test_any_picture_or_drawing_gets_an_answer_or_none():
    rng = np.random.default_rng(0)
    for _try in range(150):
        size = rng.choice([1, 3, 9, 28, 40, 70, 200], 2)
        strokes = [
            np.rint(rng.random((rng.integers(1, 4), 2)) * size) for _stroke in range(rng.integers(1, 7))
        ]
        image = page(strokes, tuple(size.tolist()), (0, 0), pen=int(rng.integers(1, 6)))
        for writing in filter(None, (on_page(image), on_pad(strokes))):
            read = read_number(writing, cocksure)
            assert set(read.label) == {"3"} and 0 < read.confidence <= 1
            assert writing.prepared(part=read.digits[0].part).picture.shape == (28, 28, 1)
