"""Fit the costs that divide a number into digits: python -m tools.fit_costs --pen FILE --symbols FILE

They must serve the shipped reader, a network that knows only MNIST, and one that is sure of everything.
The numbers are made from MNIST's validation part, the taught writers and generated forms.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import resources
from core.arrays import Array
from core.data.handwriting.candidates import PAD_COSTS, PAPER_COSTS, Shape, WrittenLine
from core.data.handwriting.digits import Writing, on_pad, on_page
from core.data.handwriting.marks import lines_of
from core.data.handwriting.strokes import read_strokes
from core.data.handwriting.whole_numbers import DOUBT_COST, Classifier, doubt
from core.files import project_file
from core.jobs.digit_reader import FILE
from core.jobs.training import train
from core.jobs.weights import model_of
from core.project.examples import example
from core.runs.run import Run
from core.samples import dataset
from tools.handwriting import hard_samples, samples
from tools.handwriting.curves import Rng
from tools.handwriting.written_numbers import amount, bold_scan, on_paper, on_the_pad

# The digits, or None for a character that should stay in one piece; the writing; and how much it counts.
Example = tuple[list[int] | None, Writing | None, float]
# For each of the cheapest divisions: its summed features, and whether it is right. Then the weight.
Choice = tuple[Array, Array, float]

_PATHS = 40
# How firmly each cost is held to a first guess, which matters for what the examples seldom show.
_PRIOR = 1.5
_FIRST_GUESS = np.array([3, 5, 12, 14, 2.5, 2.5, 3, 3, 1.5, 0.3, 3, 0, 1])


def examples(hands: hard_samples.Hands, characters: hard_samples.Characters, rng: Rng) -> Iterator[Example]:
    for _turn in range(300):
        digits = rng.integers(0, 10, rng.integers(2, 6)).tolist()
        yield digits, on_pad(on_the_pad([*map(hands.made_up, digits)], rng)), 1
        digits = amount(rng)
        yield digits, on_page(on_paper(digits, hands.any(), rng).image), 1
    # Splitting a lone digit is the worst mistake.
    for row in range(1500):
        stretch = rng.choice([1, 1, 1.4]), 1
        yield [row % 10], on_pad([stroke * stretch for stroke in hands.made_up(row % 10)]), 3
    for row in range(250):
        yield [row % 10], on_page(on_paper([row % 10], hands.any(), rng, boxed=True).image), 3
        yield [row % 10], on_page(bold_scan(hands.any()(row % 10), rng)), 3
    for drawings in characters.values():
        yield None, on_pad(drawings[0]), 0.3


def choices(found: Example, networks: list[Classifier]) -> Iterator[Choice]:
    digits, writing, weight = found
    if writing is None or len(lines := lines_of(writing.marks)) > 1:
        return
    line = WrittenLine(lines[0])
    asked = [each for each in line.candidates if each.sign is None]
    if len(asked) < 2:
        return
    pictures = np.array([writing.picture(each.ink) for each in asked])
    answers = [dict(zip(asked, network(pictures), strict=True)) for network in networks]
    is_paper, count = asked[0].ink.cover is not None, len(Shape._fields)
    # The last network sees the reader's guesses with no doubt at all.
    for place, answer in enumerate([*answers, answers[0]]):
        paths: dict[int, list[tuple[Array, list[int]]]] = {0: [(np.zeros(2 * count + 1), [])]}
        for each in line.candidates:
            features, guess = np.zeros(2 * count + 1), []
            features[is_paper * count :][:count] = each.shape
            if each.sign is None:
                features[-1] = doubt(answer[each]) if place < len(answers) else 0
                guess = [int(answers[0][each].argmax())]
            paths[each.start] = _cheapest(paths.get(each.start, []))
            longer = [(so_far + features, guesses + guess) for so_far, guesses in paths[each.start]]
            paths.setdefault(each.end, []).extend(longer)
        whole = _cheapest(paths[line.length])
        is_lone = digits is None or len(digits) == 1
        right = np.array([len(guesses) == 1 if is_lone else guesses == digits for _sum, guesses in whole])
        if right.any() and (digits or place == 0):
            yield np.array([summed for summed, _guesses in whole]), right, weight * (1, 0.6, 0.3)[place]


def _cheapest(paths: list[tuple[Array, list[int]]]) -> list[tuple[Array, list[int]]]:
    if len(paths) <= _PATHS:
        return paths
    costs = np.array([summed for summed, _guesses in paths]) @ [*PAD_COSTS, *PAPER_COSTS, DOUBT_COST]
    return [paths[row] for row in np.argsort(costs)[:_PATHS]]


def fit(found: list[Choice]) -> Array:
    """The costs that make the right divisions likeliest."""
    features = np.concatenate([each[0] for each in found])
    right = np.concatenate([each[1] for each in found])
    owners = np.repeat(np.arange(len(found)), [len(each[1]) for each in found])
    weights, first = np.array([each[2] for each in found])[owners], np.r_[_FIRST_GUESS, _FIRST_GUESS, 1]
    costs, speed = first.copy(), np.zeros_like(first)
    for _step in range(600):
        likely = np.exp(-np.clip(features @ costs, -50, 300))
        anyhow, if_right = (each / np.bincount(owners, each)[owners] for each in (likely, likely * right))
        slope = (weights * (if_right - anyhow)) @ features + _PRIOR * (costs - first)
        speed = 0.9 * speed - 0.004 * slope
        costs += speed
        # Only the cost of one more digit may be a reward.
        costs = np.where(first == 0, costs, np.maximum(costs, 0))
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pen", type=Path, required=True)
    parser.add_argument("--symbols", type=Path, required=True)
    parser.add_argument("--model", type=Path, default=resources.path(FILE))
    options, rng = parser.parse_args(), np.random.default_rng(3)
    project = example("digits").project
    mnist = dataset.load(project)
    runs = (
        project_file.load(options.model).runs[0],
        train(Run(project=project), mnist, "CPU", lambda _share: None),
    )
    networks: list[Classifier] = [
        model_of(run.project, run.checkpoint).answers for run in runs if run.checkpoint
    ]
    drawings, _held_out = samples.by_writer(read_strokes(options.pen))
    hands = hard_samples.Hands(mnist.inputs[mnist.validation], mnist.labels[mnist.validation], drawings, rng)
    made = examples(hands, hard_samples.characters_in(options.symbols)[0], rng)
    costs = fit([choice for each in made for choice in choices(each, networks)]).round(1).tolist()
    count = len(Shape._fields)
    print("PAD_COSTS =", Shape(*costs[:count]))
    print("PAPER_COSTS =", Shape(*costs[count:-1]))
    print("DOUBT_COST =", costs[-1])


if __name__ == "__main__":
    main()
