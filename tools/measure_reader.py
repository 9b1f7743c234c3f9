"""Measure a digit reader on what it did not train on: python -m tools.measure_reader --pen FILE"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import resources
from core.arrays import Array
from core.data.handwriting.digits import SIDE, from_picture, picture_of, pictures_of
from core.data.handwriting.pen import size_of
from core.data.handwriting.strokes import Drawing, read_strokes
from core.engine.predictor import Predictor
from core.files import project_file
from core.jobs.digit_reader import FILE
from core.project.project import Project
from core.project.tasks.classification import NO_CLASS, is_unsure
from core.samples import dataset
from tools.handwriting import samples, scribbles
from tools.handwriting.curves import Rng
from tools.handwriting.photos import TROUBLES, photo


def jittered(drawing: Drawing, rng: Rng) -> Array:
    """As a mouse gives a digit 100 pixels high: whole pixels, each off by about 1.5."""
    zoom = 100 / size_of(np.concatenate(drawing.strokes))
    return picture_of([np.rint(rng.normal(np.array(stroke) * zoom, 1.5)) for stroke in drawing.strokes])


def photographed(drawing: Drawing, rng: Rng) -> Array:
    prepared = from_picture(photo(drawing.strokes, set(rng.choice(TROUBLES, 2).tolist()), rng))
    return prepared.picture if prepared else np.zeros((SIDE, SIDE, 1), np.uint8)


def trials(project: Project, pen: Path, photos: int) -> Iterator[tuple[str, Array, Array]]:
    rng = np.random.default_rng(1)
    mnist = dataset.load(project)
    _taught, drawings = samples.by_writer(read_strokes(pen))
    labels = np.array([drawing.label for drawing in drawings])
    yield "MNIST", mnist.inputs[mnist.test], mnist.labels[mnist.test]
    yield "unseen writers", pictures_of(drawings), labels
    yield "  with jitter", np.array([jittered(drawing, rng) for drawing in drawings]), labels
    yield "  distorted", *samples.pen_digits(drawings, len(drawings), rng)
    if photos:
        rows = rng.permutation(len(drawings))[:photos]
        yield (
            "  in imitation photos",
            np.array([photographed(drawings[row], rng) for row in rows]),
            labels[rows],
        )
    yield "generated forms", *samples.forms(1000, rng)
    yield "scribbles, taught families", *samples.scribbles(scribbles.TAUGHT, 1100, rng)
    yield "scribbles, other families", *samples.scribbles(scribbles.UNTAUGHT, 600, rng)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pen", type=Path, required=True, help="the strokes file that it was trained with")
    parser.add_argument("--model", type=Path, default=resources.path(FILE))
    parser.add_argument("--photos", type=int, default=300)
    options = parser.parse_args()
    run = project_file.load(options.model).run
    assert run and run.checkpoint
    predictor = Predictor(run.project, run.checkpoint)
    print(f"{'':28}{'count':>7}{'right':>9}{'not sure':>10}")
    for name, pictures, labels in trials(run.project, options.pen, options.photos):
        probabilities = predictor.predict(pictures)
        right = "" if labels[0] == NO_CLASS else f"{np.mean(probabilities.argmax(axis=1) == labels):.2%}"
        print(f"{name:28}{len(labels):7}{right:>9}{np.mean([is_unsure(row) for row in probabilities]):10.2%}")


if __name__ == "__main__":
    main()
