"""The training rows: how fast LayerLab learns beside the others, and in how much memory."""

import statistics
from collections.abc import Callable, Iterator
from functools import cache, partial

from benchmarks.contest import Contest, Result, Timing
from benchmarks.stacks import random_stacks
from core.examples import example
from core.project import Project

# The engine was tuned on the stacks of seeds 0 and 1.
_UNSEEN_STACKS = 2
_GOAL = 0.99
_CYCLED = (
    *("blobs", "xor", "circles", "moons", "spiral", "iris"),
    *("mnist-flat", "mnist-conv", "mnist-convnet", "digits"),
)


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.2 else f"{seconds * 1000:.2f} ms"


def _race(work: str, ours: float, theirs: dict[str, float], target: float | None) -> Result:
    """Against the fastest of `theirs`."""
    measured = ", ".join(f"{name} {_time(seconds)}" for name, seconds in {"LayerLab": ours, **theirs}.items())
    ratio = min(theirs.values()) / ours
    if target is None:
        return Result(work, measured, f"{ratio:.2f}×")
    return Result(work, measured, f"{ratio:.2f}×", f"{target:g}×", ratio >= target)


def _against_peers(
    contest: Contest, work: str, project: Project, ours: Timing, names: tuple[str, ...], target: float
) -> Result:
    if contest.peers is None:
        return Result(work, f"LayerLab {_time(ours.steady)}", f"needs --peers for {' and '.join(names)}")
    return _race(work, ours.steady, {name: contest.peer(name, project).steady for name in names}, target)


def _dense(name: str, whole_target: float, contest: Contest) -> Iterator[Result]:
    project = example(name).project
    (ours,), (fit,) = contest.ours(project), contest.keras(project)
    yield _race(f"`{name}`, whole run", ours.whole, {"`fit`": fit.whole}, whole_target)
    yield _against_peers(contest, f"`{name}`, steady epoch", project, ours, ("PyTorch", "scikit-learn"), 2)


def _mlp(contest: Contest) -> Iterator[Result]:
    project, work = example("mnist-mlp").project.with_training(epochs=4), "`mnist-mlp`, steady epoch"
    (ours,) = contest.ours(project)
    yield _against_peers(contest, work, project, ours, ("PyTorch", "scikit-learn"), 2)
    yield _race(work, ours.steady, {"`fit`": contest.keras(project)[0].steady}, None)


@cache
def _convnet_under_fit(contest: Contest) -> Timing:
    return contest.keras(example("mnist-convnet").project, until=_GOAL)[0]


def _convolutional(name: str, contest: Contest) -> Iterator[Result]:
    project, work = example(name).project.with_training(epochs=2), f"`{name}`, steady epoch"
    ours, pinned = contest.ours(project, project.with_training(precision="float32"))
    yield _against_peers(contest, work, project, ours, ("PyTorch",), 2)
    yield _against_peers(contest, work, project, ours, ("tuned PyTorch",), 1)
    fit = _convnet_under_fit(contest) if name == "mnist-convnet" else contest.keras(project)[0]
    yield _race(work, ours.steady, {"`fit`": fit.steady}, 2.3)
    yield _race(f"{work}, pinned to float32", pinned.steady, {"`fit`": fit.steady}, None)


def _digits(contest: Contest) -> Iterator[Result]:
    # A process for each seed, so that each pays for its tracing.
    runs = [contest.ours(example("digits").project.with_seed(seed))[0] for seed in range(5)]
    seconds, accuracy = (
        statistics.mean(values) for values in zip(*((r.whole, r.accuracy) for r in runs), strict=True)
    )
    fit = _convnet_under_fit(contest)
    rival = f"`mnist-convnet` under `fit` ({fit.accuracy:.2%} in {len(fit.ends)} epochs)"
    yield _race("`digits`, whole run, mean of 5 seeds", seconds, {rival: fit.whole}, 15)
    each = ", ".join(f"{run.accuracy:.2%}" for run in runs)
    yield Result("`digits`, test accuracy", each, f"{accuracy:.2%}", f"{_GOAL:.1%}", accuracy >= _GOAL)


def _stacks(contest: Contest) -> Iterator[Result]:
    projects = random_stacks(_UNSEEN_STACKS)
    pairs = list(zip(contest.ours(*projects), contest.keras(*projects), strict=True))
    for what, ratios in (
        ("steady epoch", sorted(fit.steady / ours.steady for ours, fit in pairs)),
        ("whole run of 4 epochs", sorted(fit.whole / ours.whole for ours, fit in pairs)),
    ):
        median = statistics.median(ratios)
        yield Result(
            f"Ten random stacks against `fit`, {what}",
            ", ".join(f"{ratio:.1f}×" for ratio in ratios),
            f"worst {ratios[0]:.2f}×, median {median:.2f}×",
            "1×, 2×",
            ratios[0] >= 1 and median >= 2,
        )


def _memory(contest: Contest) -> Iterator[Result]:
    peak = contest.ours(example("mnist-convnet").project.with_training(epochs=1))[0].peak_bytes / 1e9
    yield Result("Peak memory, no window", "`mnist-convnet`", f"{peak:.2f} GB", "1.2 GB", peak <= 1.2)
    projects = tuple(example(name).project.with_training(epochs=1).with_data(limit=256) for name in _CYCLED)
    (sizes,) = contest.ask_layerlab("grow", projects)
    first, grown = (sizes[len(projects)] - sizes[0]) / 1e6, (sizes[-1] - sizes[0]) / 1e6
    work, measured = "Memory growth, 200 rounds over ten networks", f"{first:.0f} MB in the first ten"
    yield Result(work, measured, f"{grown:.0f} MB", "200 MB", grown < 200)


ROWS: dict[str, Callable[[Contest], Iterator[Result]]] = {
    "iris": partial(_dense, "iris", 20),
    "spiral": partial(_dense, "spiral", 12),
    "mnist-mlp": _mlp,
    "mnist-conv": partial(_convolutional, "mnist-conv"),
    "mnist-convnet": partial(_convolutional, "mnist-convnet"),
    "digits": _digits,
    "stacks": _stacks,
    "memory": _memory,
}
