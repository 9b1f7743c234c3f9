"""The worker imports what the launch left out, so that no later click waits for it.

None of these modules may make a Qt object as it is imported, because the worker would own it.
"""

import builtins
from importlib import import_module

from gui.threads.worker import Worker

# Every door leads to these. They open libraries too, which nothing can do while TensorFlow opens its own.
BEFORE_TENSORFLOW = ("gui.shell.workspace", "gui.panels.try_it.page")
AFTER_TENSORFLOW = (
    "gui.panels.train.page",
    "gui.panels.data.page",
    "gui.panels.results.scores",
    "gui.panels.results.runs",
    "gui.panels.inside.page",
    "gui.panels.code",
    "core.samples.importing",
    "core.data.sequences.text_reader",
)


def remove_pysides_import_hook() -> None:
    """It reads every module's source in search of `__feature__`: half a second and 80 MB for TensorFlow's."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def start_importing(worker: Worker) -> None:
    def before() -> None:
        for name in BEFORE_TENSORFLOW:
            import_module(name)

    def after() -> None:
        for name in AFTER_TENSORFLOW:
            worker.yield_to_requests()
            import_module(name)

    worker.before_loading = before
    # Whatever fails here fails again, and is reported, when it is needed.
    worker.submit(worker, "imports", after, lambda _none: None, lambda _problem: None, aside=True)
    worker.start()
