"""Timing `layerlab`'s commands, for `bench_waits`."""

import io
import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

MAIN = Path(__file__).resolve().parent.parent / "main.py"


class Cost(NamedTuple):
    seconds: float
    # Of all cores together.
    processor_seconds: float
    # How far the process's peak rose, where that is known.
    megabytes: float | None = None


def cost_of(work: Callable[[], object]) -> Cost:
    def now() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    before = now()
    work()
    after = now()
    return Cost(after[0] - before[0], after[1] - before[1])


def from_the_start(*arguments: object) -> Cost:
    """In a new Python, as a user runs it."""
    command = [sys.executable, str(MAIN), *map(str, arguments)]
    return cost_of(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))


def after_the_imports(*arguments: object) -> Cost:
    """In a new copy of a process that has only imported TensorFlow and the commands, so nothing is cached."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["__main__", "core.cli.commands", "tensorflow", "keras"])
    with context.Pool(1) as pool:
        return pool.apply(_run, ([str(each) for each in arguments],))


def _run(arguments: list[str]) -> Cost:
    from core.cli.arguments import run
    from gui.shell.launch import open_window, write_report

    def command() -> None:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
            if run(arguments, open_window, write_report):
                raise RuntimeError(f"layerlab {' '.join(arguments)} failed: {errors.getvalue()}")

    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    cost = cost_of(command)
    return cost._replace(megabytes=(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024)
