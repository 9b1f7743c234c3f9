"""The training rows: how fast LayerLab learns beside the others, and in how much memory."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.contest import PEERS, Contest, Result, Timing
from benchmarks.stacks import random_stacks
from core.project.examples import example
from core.project.project import Project

# The engine was tuned on the stacks of seeds 0 and 1.
_UNSEEN_STACKS = 2
_GOAL = 0.99
_GENERAL_TARGET = 1.5
_ROUNDS = 200
_DIFFERENT_NETWORKS, _SETTLED_AFTER = 120, 50
_OURS, _PINNED, _FIT = "LayerLab", "LayerLab in float32", "`fit`"
_GENERAL = "general path"
_DENSE_PEERS = ("PyTorch", "scikit-learn")
_CYCLED = (
    *("blobs", "xor", "circles", "moons", "spiral", "iris"),
    *("mnist-flat", "mnist-conv", "mnist-convnet", "digits"),
)


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.2 else f"{seconds * 1000:.2f} ms"


def _race(work: str, ours: float, theirs: dict[str, float], target: float | None) -> Result:
    """Against the fastest of `theirs`."""
    measured = ", ".join(f"{name} {_time(seconds)}" for name, seconds in {_OURS: ours, **theirs}.items())
    ratio = min(theirs.values()) / ours
    if target is None:
        return Result(work, measured, f"{ratio:.2f}×")
    return Result(work, measured, f"{ratio:.2f}×", f"{target:g}×", ratio >= target)


def _in_turns(contest: Contest, project: Project, names: tuple[str, ...]) -> dict[str, list[Timing]]:
    """A machine's speed drifts by tens of percent, so the contestants take turns, several times over."""

    def turn(name: str) -> Timing:
        if name in PEERS:
            return contest.peer(name, project)
        if name == _GENERAL:
            return contest.general_path(project)[0]
        if name == _FIT:
            return contest.keras(project)[0]
        return contest.ours(project.with_training(precision="float32") if name == _PINNED else project)[0]

    turns = {name: [] for name in (_OURS, _GENERAL, _FIT, *names) if contest.peers or name not in PEERS}
    for _round in range(contest.turns):
        for name, timings in turns.items():
            timings.append(turn(name))
    return turns


def _median(timings: list[Timing], figure: str) -> float:
    return statistics.median(getattr(timing, figure) for timing in timings)


def _steady(
    work: str, turns: dict[str, list[Timing]], names: tuple[str, ...], target: float | None, ours: str = _OURS
) -> Result:
    seconds = {name: _median(timings, "steady") for name, timings in turns.items()}
    if not set(names) <= set(seconds):
        return Result(work, f"{_OURS} {_time(seconds[ours])}", f"needs --peers for {' and '.join(names)}")
    return _race(work, seconds[ours], {name: seconds[name] for name in names}, target)


def _general(work: str, turns: dict[str, list[Timing]], figure: str) -> Result:
    ours, fit = (_median(turns[each], figure) for each in (_GENERAL, _FIT))
    return _race(f"{work}, {_GENERAL}", ours, {_FIT: fit}, _GENERAL_TARGET)


def _dense(name: str, whole_target: float, contest: Contest) -> Iterator[Result]:
    turns = _in_turns(contest, example(name).project, _DENSE_PEERS)
    ours, fit = (_median(turns[each], "whole") for each in (_OURS, _FIT))
    yield _race(f"`{name}`, whole run", ours, {_FIT: fit}, whole_target)
    yield _steady(f"`{name}`, steady epoch", turns, _DENSE_PEERS, 2)
    yield _general(f"`{name}`, whole run", turns, "whole")


def _mlp(contest: Contest) -> Iterator[Result]:
    turns = _in_turns(contest, example("mnist-mlp").project.with_training(epochs=4), _DENSE_PEERS)
    yield _steady("`mnist-mlp`, steady epoch", turns, _DENSE_PEERS, 2)
    yield _steady("`mnist-mlp`, steady epoch", turns, (_FIT,), None)
    yield _general("`mnist-mlp`, steady epoch", turns, "steady")


def _convolutional(name: str, contest: Contest) -> Iterator[Result]:
    project, work = example(name).project.with_training(epochs=2), f"`{name}`, steady epoch"
    turns = _in_turns(contest, project, ("PyTorch", "tuned PyTorch", _PINNED))
    yield _steady(work, turns, ("PyTorch",), 2)
    yield _steady(work, turns, ("tuned PyTorch",), 1)
    yield _steady(work, turns, (_FIT,), 2.3)
    yield _steady(f"{work}, pinned to float32", turns, (_FIT,), None, ours=_PINNED)
    yield _general(work, turns, "steady")


def _digits(contest: Contest) -> Iterator[Result]:
    # A process for each seed, so that each pays for its tracing.
    runs = [contest.ours(example("digits").project.with_seed(seed))[0] for seed in range(5)]
    seconds, accuracy = (
        statistics.mean(values) for values in zip(*((r.whole, r.accuracy) for r in runs), strict=True)
    )
    (fit,) = contest.keras(example("mnist-convnet").project, until=_GOAL)
    rival = f"`mnist-convnet` under `fit` ({fit.accuracy:.2%} in {len(fit.ends)} epochs)"
    yield _race("`digits`, whole run, mean of 5 seeds", seconds, {rival: fit.whole}, 15)
    (general,) = contest.general_path(example("digits").project)
    yield _race(f"`digits`, whole run, {_GENERAL}", general.whole, {rival: fit.whole}, _GENERAL_TARGET)
    each = ", ".join(f"{run.accuracy:.2%}" for run in runs)
    yield Result("`digits`, test accuracy", each, f"{accuracy:.2%}", f"{_GOAL:.1%}", accuracy >= _GOAL)


def _stacks(contest: Contest) -> Iterator[Result]:
    projects = random_stacks(_UNSEEN_STACKS)
    fits = contest.keras(*projects)
    for path, timings, (for_worst, for_median) in (
        ("", contest.ours(*projects), (1, 2)),
        (f", {_GENERAL}", contest.general_path(*projects), (_GENERAL_TARGET, _GENERAL_TARGET)),
    ):
        pairs = list(zip(timings, fits, strict=True))
        for what, ratios in (
            ("steady epoch", sorted(fit.steady / ours.steady for ours, fit in pairs)),
            ("whole run of 4 epochs", sorted(fit.whole / ours.whole for ours, fit in pairs)),
        ):
            median = statistics.median(ratios)
            yield Result(
                f"Ten random stacks against `fit`, {what}{path}",
                ", ".join(f"{ratio:.1f}×" for ratio in ratios),
                f"worst {ratios[0]:.2f}×, median {median:.2f}×",
                f"{for_worst:g}×, {for_median:g}×",
                ratios[0] >= for_worst and median >= for_median,
            )


def _memory(contest: Contest) -> Iterator[Result]:
    peak = contest.ours(example("mnist-convnet").project.with_training(epochs=1))[0].peak_bytes / 1e9
    yield Result("Peak memory, no window", "`mnist-convnet`", f"{peak:.2f} GB", "1.2 GB", peak <= 1.2)
    projects = tuple(example(name).project.with_training(epochs=1).with_data(limit=256) for name in _CYCLED)
    rounds = (projects[seed % len(projects)].with_training(seed=seed) for seed in range(_ROUNDS))
    (sizes,) = contest.ask_layerlab("grow", tuple(rounds))
    first, grown = (sizes[len(projects)] - sizes[0]) / 1e6, (sizes[-1] - sizes[0]) / 1e6
    work, measured = "Memory growth, 200 rounds over ten networks", f"{first:.0f} MB in the first ten"
    yield Result(work, measured, f"{grown:.0f} MB", "200 MB", grown < 200)


def _networks(contest: Contest) -> Iterator[Result]:
    (sizes,) = contest.ask_layerlab("grow", different_networks(_DIFFERENT_NETWORKS))
    each = slope(sizes[_SETTLED_AFTER:]) / 1e6
    work = f"Memory for each of {_DIFFERENT_NETWORKS} different networks, after the first {_SETTLED_AFTER}"
    measured = f"{(sizes[_SETTLED_AFTER] - sizes[0]) / 1e6:.0f} MB in the first {_SETTLED_AFTER}"
    yield Result(work, measured, f"{each:.2f} MB", "1 MB", each < 1)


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
    "iris": partial(_dense, "iris", 20),
    "spiral": partial(_dense, "spiral", 12),
    "mnist-mlp": _mlp,
    "mnist-conv": partial(_convolutional, "mnist-conv"),
    "mnist-convnet": partial(_convolutional, "mnist-convnet"),
    "digits": _digits,
    "stacks": _stacks,
    "memory": _memory,
    "networks": _networks,
}
