"""Measure learning ten symbols from five drawings each: python -m tools.measure_symbols FILE ALPHABET..."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.data.handwriting.digits import picture_of
from core.data.handwriting.strokes import Drawing, read_strokes
from core.data.sources.drawn_classes import symbol_picture
from core.jobs.explaining import unfamiliar
from core.jobs.training import begin
from core.jobs.weights import Model, model_of
from core.project.project import Project
from core.project.tasks.classification import is_unsure
from core.samples.dataset import load
from core.samples.drawing_classes import with_drawings
from tools.handwriting.scribbles import UNTAUGHT

SYMBOLS, WRITERS, SCRIBBLES = 10, 5, 120


class Shares(NamedTuple):
    right: float
    # Those that get “not sure”: of the classes' new drawings, of the alphabet's other symbols, of scribbles.
    new_doubted: float
    others_doubted: float
    scribbles_doubted: float


def _pictures(drawings: list[Drawing]) -> Array:
    return np.array([symbol_picture(each) for each in drawings])


def _doubted(model: Model, pictures: Array) -> float:
    return float(np.mean(unfamiliar(model, pictures) | [*map(is_unsure, model.answers(pictures))]))


def measured(drawings: tuple[Drawing, ...], alphabets: list[str], rounds: int) -> list[Shares]:
    """Each round takes ten symbols of one alphabet from five writers, and asks about the other writers'."""
    rng, found = np.random.default_rng(0), []
    families = UNTAUGHT * (SCRIBBLES // len(UNTAUGHT))
    scribbler = np.random.default_rng(2)
    scribbles = np.array([picture_of(family(scribbler), keeps_dots=True) for family in families])
    for alphabet in alphabets * rounds:
        letters = [each for each in drawings if each.class_name.startswith(alphabet)]
        names = rng.choice(sorted({each.class_name for each in letters}), SYMBOLS, replace=False).tolist()
        writers = rng.choice(sorted({each.writer for each in letters}), WRITERS, replace=False).tolist()
        chosen = [each for each in letters if each.class_name in names]
        project = with_drawings(Project(), tuple(each for each in chosen if each.writer in writers))
        trainer = begin(project, load(project), "CPU", None)
        while not trainer.done:
            trainer.advance()
        model = model_of(project, trainer.checkpoint())
        new = [each for each in chosen if each.writer not in writers]
        truth = [project.source.classes.index(each.class_name) for each in new]
        right = float(np.mean(model.answers(_pictures(new)).argmax(axis=1) == truth))
        others = [each for each in letters if each.class_name not in names]
        doubted = (_doubted(model, each) for each in (_pictures(new), _pictures(others), scribbles))
        found.append(Shares(right, *doubted))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a strokes file whose labels start with their alphabet")
    parser.add_argument("alphabets", nargs="+")
    parser.add_argument("--rounds", type=int, default=5, help="for each alphabet")
    options = parser.parse_args()
    found = measured(read_strokes(options.file), options.alphabets, options.rounds)
    for name, shares in zip(Shares._fields, np.transpose(found), strict=True):
        print(f"{name:18}mean {shares.mean():.1%}, from {shares.min():.1%} to {shares.max():.1%}")


if __name__ == "__main__":
    main()
