"""Measure how well whole numbers are read: python -m tools.measure_numbers --pen FILE --symbols FILE"""

import argparse
import io
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import resources
from core.data.handwriting.digits import PAGE_DETAIL, Writing, on_pad, on_page
from core.data.handwriting.strokes import read_strokes
from core.data.handwriting.whole_numbers import Classifier, read_number
from core.data.images.pictures import decode_picture, open_picture
from core.files import project_file
from core.jobs.digit_reader import FILE
from core.jobs.weights import model_of
from core.project.project import Project
from core.samples import dataset
from core.samples.number_answers import is_doubtful
from tools.handwriting import hard_samples, samples
from tools.handwriting.photos import photo
from tools.handwriting.written_numbers import Hand, amount, bold_scan, on_paper, on_the_pad

# The right digits, or "" for what is no number, and the writing.
Trial = tuple[str, Writing | None]


def trials(options: argparse.Namespace) -> Iterator[tuple[str, list[Trial]]]:
    rng, count = np.random.default_rng(11), options.count
    mnist = dataset.load(Project().with_source("mnist"))
    _taught, drawings = samples.by_writer(read_strokes(options.pen))
    hands = hard_samples.Hands(mnist.inputs[mnist.test], mnist.labels[mnist.test], drawings, rng)

    def hand() -> Hand:
        return hands.mnist if rng.random() < 0.5 else hands.pen

    def made(numbers: list[list[int]], write: Callable[[list[int]], Writing | None]) -> list[Trial]:
        return [("".join(map(str, digits)), write(digits)) for digits in numbers]

    singles = [[row % 10] for row in range(count)]
    several = [rng.integers(0, 10, rng.integers(2, 6)).tolist() for _number in range(count)]
    amounts = [amount(rng) for _number in range(count // 2)]
    yield "pad, one digit", [(str(drawing.label), on_pad(drawing.strokes)) for drawing in drawings]
    yield "pad, 2 to 5 digits", made(several, lambda ds: on_pad(on_the_pad([*map(hands.pen, ds)], rng)))
    yield "imitation forms", made(singles, lambda ds: on_page(on_paper(ds, hand(), rng, boxed=True).image))
    yield "imitation bold scans", made(singles, lambda ds: on_page(bold_scan(hand()(ds[0]), rng)))
    yield "imitation cheques", made(amounts, lambda ds: on_page(on_paper(ds, hand(), rng).image))
    _taught_characters, characters = hard_samples.characters_in(options.symbols)
    for alphabet in hard_samples.HELD_OUT_ALPHABETS:
        own = [strokes for name in characters if name.startswith(alphabet) for strokes in characters[name]]
        yield alphabet, [("", on_pad(strokes)) for strokes in own]
    if options.amounts:
        paths = [path for path in sorted(options.amounts.iterdir()) if path.name[0].isdigit()]
        labels = [re.split(r"\D", path.name)[0] for path in paths]
        yield (
            "real cheques",
            [*zip(labels, (on_page(open_picture(p, PAGE_DETAIL)) for p in paths), strict=True)],
        )


def score(found: list[Trial], classify: Classifier) -> str:
    outcomes = []
    for label, writing in found:
        read = read_number(writing, classify) if writing else None
        is_right, is_sure = bool(read and read.label == label), bool(read and not is_doubtful(read))
        is_split = bool(read and label and len(read.label) > len(label))
        outcomes.append((is_right, not is_sure, is_sure and not is_right, is_split))
    return f"{len(found):7}" + "".join(f"{share:12.2%}" for share in np.mean(outcomes, axis=0))


def timings(pen: Path, classify: Classifier) -> Iterator[tuple[str, float]]:
    """The median seconds of processor time from ink to answer."""
    rng = np.random.default_rng(0)
    digits = [[np.array(stroke) for stroke in drawing.strokes] for drawing in read_strokes(pen)[:100]]
    numbers = [on_the_pad(digits[first : first + 5], rng) for first in range(0, 100, 5)]
    file = io.BytesIO()
    photo(numbers[0], {"ruled"}, rng, (640, 480)).resize((4000, 3000)).save(file, "JPEG", quality=92)
    jobs: dict[str, Callable[[int], Writing | None]] = {
        "one digit": lambda turn: on_pad(digits[turn]),
        "five digits": lambda turn: on_pad(numbers[turn]),
        "12 megapixels": lambda _turn: on_page(decode_picture(io.BytesIO(file.getvalue()), PAGE_DETAIL)),
    }
    for name, job in jobs.items():
        seconds = []
        for turn in range(11):
            began = time.process_time()
            writing = job(turn)
            assert writing
            writing.prepared(part=read_number(writing, classify).digits[-1].part)
            seconds.append(time.process_time() - began)
        yield name, float(np.median(seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pen", type=Path, required=True, help="the strokes file that it was trained with")
    parser.add_argument("--symbols", type=Path, required=True, help="the alphabets that it was trained with")
    parser.add_argument(
        "--amounts", type=Path, help="a folder of pictures whose names start with their digits"
    )
    parser.add_argument("--model", type=Path, default=resources.path(FILE))
    parser.add_argument("--count", type=int, default=600)
    options = parser.parse_args()
    run = project_file.load(options.model).run
    assert run and run.checkpoint
    classify = model_of(run.project, run.checkpoint).answers
    print(f"{'':22}{'count':>7}{'right':>12}{'not sure':>12}{'sure, wrong':>12}{'too many':>12}")
    for name, found in trials(options):
        print(f"{name:22}{score(found, classify)}", flush=True)
    for name, seconds in timings(options.pen, classify):
        print(f"{name:22}{seconds * 1000:7.1f} ms")


if __name__ == "__main__":
    main()
