"""Measure learning ten symbols from five drawings each: python -m tools.measure_symbols FILE ALPHABET..."""

import argparse
from pathlib import Path

import numpy as np

from core.data.handwriting.strokes import Drawing, read_strokes
from core.data.sources.drawn_classes import symbol_picture
from core.jobs.training import begin
from core.project.project import Project
from core.samples.dataset import load
from core.samples.drawing_classes import with_drawings

SYMBOLS, WRITERS = 10, 5


def accuracies(drawings: tuple[Drawing, ...], alphabets: list[str], rounds: int) -> list[float]:
    """Each round takes ten symbols of one alphabet from five writers, and asks about the other writers'."""
    rng, found = np.random.default_rng(0), []
    for alphabet in alphabets * rounds:
        letters = [each for each in drawings if each.class_name.startswith(alphabet)]
        names = rng.choice(sorted({each.class_name for each in letters}), SYMBOLS, replace=False).tolist()
        writers = rng.choice(sorted({each.writer for each in letters}), WRITERS, replace=False).tolist()
        chosen = [each for each in letters if each.class_name in names]
        project = with_drawings(Project(), tuple(each for each in chosen if each.writer in writers))
        trainer = begin(project, load(project), "CPU", None)
        while not trainer.done:
            trainer.advance()
        others = [each for each in chosen if each.writer not in writers]
        guesses = trainer.predict(np.array([symbol_picture(each) for each in others])).argmax(axis=1)
        truth = [project.source.classes.index(each.class_name) for each in others]
        found.append(float(np.mean(guesses == truth)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a strokes file whose labels start with their alphabet")
    parser.add_argument("alphabets", nargs="+")
    parser.add_argument("--rounds", type=int, default=5, help="for each alphabet")
    options = parser.parse_args()
    found = accuracies(read_strokes(options.file), options.alphabets, options.rounds)
    print(f"mean {np.mean(found):.1%}, from {min(found):.1%} to {max(found):.1%}, in {len(found)} rounds")


if __name__ == "__main__":
    main()
