"""The training rows: how fast LayerLab learns beside the others, and in how much memory."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.contest import PEERS, Contest, Result, Timing
from benchmarks.stacks import random_stacks
from core.project.examples import example
from core.project.project import Project

# The engine was tuned on the stacks of lower seeds.
_UNSEEN_STACKS = 10
_GOAL = 0.99
_ROUNDS = 200
_DIFFERENT_NETWORKS, _SETTLED_AFTER = 120, 50
_OURS, _FIT = "LayerLab", "`fit`"
_DENSE_PEERS = ("PyTorch", "JAX", "scikit-learn")
_CYCLED = (
    *("blobs", "xor", "circles", "moons", "spiral", "iris"),
    *("mnist-flat", "mnist-conv", "mnist-convnet", "digits"),
)


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.2 else f"{seconds * 1000:.2f} ms"


def _race(work: str, seconds: dict[str, float]) -> Result:
    """Against the fastest of the others."""
    measured = ", ".join(f"{name} {_time(each)}" for name, each in seconds.items())
    fastest = min(each for name, each in seconds.items() if name != _OURS)
    return Result(work, measured, f"{fastest / seconds[_OURS]:.1f}×")


def _in_turns(contest: Contest, project: Project, peers: tuple[str, ...]) -> dict[str, list[Timing]]:
    """A machine's speed drifts by tens of percent, so the contestants take turns, several times over."""
    turns: dict[str, list[Timing]] = {name: [] for name in (_OURS, _FIT, *(peers if contest.peers else ()))}
    for _round in range(contest.turns):
        for name, timings in turns.items():
            if name in PEERS:
                timings.append(contest.peer(name, project))
            else:
                timings += contest.keras(project) if name == _FIT else contest.ours(project)
    return turns


def _medians(turns: dict[str, list[Timing]], figure: str) -> dict[str, float]:
    return {name: statistics.median(getattr(each, figure) for each in own) for name, own in turns.items()}


def _steady(name: str, turns: dict[str, list[Timing]]) -> Result:
    return _race(f"`{name}`, steady epoch", _medians(turns, "steady"))


def _small(name: str, contest: Contest) -> Iterator[Result]:
    turns = _in_turns(contest, example(name).project, _DENSE_PEERS)
    yield _race(f"`{name}`, whole run", _medians({each: turns[each] for each in (_OURS, _FIT)}, "whole"))
    yield _steady(name, turns)


def _mlp(contest: Contest) -> Iterator[Result]:
    project = example("mnist-mlp").project.with_training(epochs=4)
    yield _steady("mnist-mlp", _in_turns(contest, project, _DENSE_PEERS))


def _convolutional(name: str, contest: Contest) -> Iterator[Result]:
    peers = ("PyTorch", "tuned PyTorch", "JAX") if contest.has_bfloat16 else ("PyTorch", "JAX")
    yield _steady(name, _in_turns(contest, example(name).project.with_training(epochs=2), peers))


def _digits(contest: Contest) -> Iterator[Result]:
    # A process for each seed, so that each pays for its tracing.
    runs = [contest.ours(example("digits").project.with_seed(seed))[0] for seed in range(5)]
    seconds = statistics.mean(run.whole for run in runs)
    (fit,) = contest.keras(example("mnist-convnet").project, until=_GOAL)
    rival = f"`mnist-convnet` under `fit` ({fit.accuracy:.2%} in {len(fit.ends)} epochs)"
    yield _race("`digits`, whole run, mean of 5 seeds", {_OURS: seconds, rival: fit.whole})
    each = ", ".join(f"{run.accuracy:.2%}" for run in runs)
    yield Result("`digits`, test accuracy", each, f"{statistics.mean(run.accuracy for run in runs):.2%}")


def _stacks(contest: Contest) -> Iterator[Result]:
    projects = random_stacks(_UNSEEN_STACKS)
    fits = contest.keras(*projects)
    for path, timings in (("", contest.ours(*projects)), (", general path", contest.general_path(*projects))):
        pairs = list(zip(timings, fits, strict=True))
        for what, ratios in (
            ("steady epoch", sorted(fit.steady / ours.steady for ours, fit in pairs)),
            ("whole run of 4 epochs", sorted(fit.whole / ours.whole for ours, fit in pairs)),
        ):
            yield Result(
                f"Ten random stacks against `fit`, {what}{path}",
                ", ".join(f"{ratio:.1f}×" for ratio in ratios),
                f"worst {ratios[0]:.1f}×, median {statistics.median(ratios):.1f}×",
            )


def _memory(contest: Contest) -> Iterator[Result]:
    peak = contest.ours(example("mnist-convnet").project.with_training(epochs=1))[0].peak_bytes / 1e9
    yield Result("Peak memory, no window", "`mnist-convnet`", f"{peak:.2f} GB")
    projects = tuple(example(name).project.with_training(epochs=1).with_data(limit=256) for name in _CYCLED)
    rounds = (projects[seed % len(projects)].with_training(seed=seed) for seed in range(_ROUNDS))
    (sizes,) = contest.ask_layerlab("grow", tuple(rounds))
    first, grown = (sizes[len(projects)] - sizes[0]) / 1e6, (sizes[-1] - sizes[0]) / 1e6
    work, measured = "Memory growth, 200 rounds over ten networks", f"{first:.0f} MB in the first ten"
    yield Result(work, measured, f"{grown:.0f} MB")


def _networks(contest: Contest) -> Iterator[Result]:
    (sizes,) = contest.ask_layerlab("grow", different_networks(_DIFFERENT_NETWORKS))
    each = slope(sizes[_SETTLED_AFTER:]) / 1e6
    work = f"Memory for each of {_DIFFERENT_NETWORKS} different networks, after the first {_SETTLED_AFTER}"
    measured = f"{(sizes[_SETTLED_AFTER] - sizes[0]) / 1e6:.0f} MB in the first {_SETTLED_AFTER}"
    yield Result(work, measured, f"{each:.2f} MB")


def slope(sizes: list[float]) -> float:
    """Garbage is collected in bursts, so a line through all the sizes says more than the two at its ends."""
    return statistics.linear_regression(range(len(sizes)), sizes).slope


def different_networks(count: int) -> tuple[Project, ...]:
    """Two on points or a table for each one on pictures, and no two of the same width."""
    projects = []
    for number in range(count):
        name, width = (("spiral", "units"), ("iris", "units"), ("mnist-conv", "filters"))[number % 3]
        project = example(name).project.with_training(epochs=1).with_data(limit=256)
        # Out of order, so that later networks are no larger than earlier ones.
        projects.append(project.with_layer(0, **{width: 2 + number // 3 * 17 % (count // 3)}))
    return tuple(projects)


ROWS: dict[str, Callable[[Contest], Iterator[Result]]] = {
    "iris": partial(_small, "iris"),
    "spiral": partial(_small, "spiral"),
    "mnist-mlp": _mlp,
    "mnist-conv": partial(_convolutional, "mnist-conv"),
    "mnist-convnet": partial(_convolutional, "mnist-convnet"),
    "digits": _digits,
    "stacks": _stacks,
    "memory": _memory,
    "networks": _networks,
}
