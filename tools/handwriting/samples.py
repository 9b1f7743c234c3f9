"""The pictures that the reader trains on, and the writers who are kept out of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Array
from core.data.handwriting.digits import MNIST_PEN, picture_of
from core.data.handwriting.strokes import Drawing
from core.data.identity import each_alone
from core.project.project import Project
from core.project.tasks.classification import NO_CLASS
from core.samples import dataset
from core.samples.dataset import Dataset
from tools.handwriting.curves import Rng
from tools.handwriting.forms import any_form
from tools.handwriting.hands import distorted, redrawn
from tools.handwriting.scribbles import TAUGHT, Family

Samples = tuple[Array, Array]
Drawings = Sequence[Drawing]

# How many pictures of each kind join MNIST's 55,000.
REDRAWN, PEN, FORMS, SCRIBBLES = 55_000, 30_000, 45_000, 25_000


def by_writer(drawings: Drawings) -> tuple[Drawings, Drawings]:
    """Training and test: every sixth writer, in order of name, is held out."""
    held_out = sorted({drawing.writer for drawing in drawings})[::6]
    return [d for d in drawings if d.writer not in held_out], [d for d in drawings if d.writer in held_out]


def painted(labels: Array, strokes_of: Callable[[int], list[Array]], rng: Rng) -> Samples:
    """Half have the pad's line width. The rest have any that a scan may leave."""
    pens = np.where(rng.random(len(labels)) < 0.5, MNIST_PEN, rng.uniform(1.4, 3.6, len(labels)))
    return np.array([picture_of(strokes_of(row), pen) for row, pen in enumerate(pens)]), labels


def pen_digits(drawings: Drawings, count: int, rng: Rng) -> Samples:
    strokes = [[np.array(stroke) for stroke in drawing.strokes] for drawing in drawings]
    labels = np.resize([drawing.label for drawing in drawings], count)
    return painted(labels, lambda row: distorted(strokes[row % len(strokes)], rng), rng)


def forms(count: int, rng: Rng) -> Samples:
    return painted(np.arange(count) % 10, lambda row: distorted(any_form(row % 10, rng), rng), rng)


def scribbles(families: Sequence[Family], count: int, rng: Rng) -> Samples:
    def scribble(row: int) -> list[Array]:
        strokes = families[row % len(families)](rng)
        # Distorting leaves few points in a stroke, which would wipe out a long one's loops.
        return distorted(strokes, rng) if max(map(len, strokes)) < 80 else strokes

    return painted(np.full(count, NO_CLASS), scribble, rng)


def training_set(project: Project, drawings: Drawings, share: float = 1) -> Dataset:
    """The project's MNIST, with a `share` of the usual extra pictures added to its training part."""
    mnist, rng = dataset.load(project), np.random.default_rng(project.training.seed)
    rows = mnist.train[: round(share * REDRAWN)]
    kinds = [
        (mnist.inputs, mnist.labels),
        (np.array([redrawn(mnist.inputs[row], rng) for row in rows]), mnist.labels[rows]),
        pen_digits(drawings, round(share * PEN), rng),
        forms(round(share * FORMS), rng),
        scribbles(TAUGHT, round(share * SCRIBBLES), rng),
    ]
    inputs, labels = (np.concatenate(arrays) for arrays in zip(*kinds, strict=True))
    train = np.concatenate([mnist.train, np.arange(len(mnist.labels), len(labels))])
    samples = replace(mnist.samples, inputs=inputs, labels=labels, identity=each_alone(inputs))
    return replace(mnist, samples=samples, train=train)
