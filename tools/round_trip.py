"""Checks that the window's work saves, and comes back from its file the same in every value."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
import numpy as np

from core.data.shared import Shared
from core.files import project_file
from core.files.work import Work
from gui.widgets.form import commit_typing
from tools.driver import Driver


def differences(saved: object, opened: object, place: str) -> Iterator[str]:
    """It walks the values themselves, so that it shares no mistake with the file's writer."""
    if isinstance(saved, Shared) and isinstance(opened, Shared):
        yield from differences(saved.value, opened.value, place)
    elif isinstance(saved, msgspec.Struct) and type(saved) is type(opened):
        for name in saved.__struct_fields__:
            yield from differences(getattr(saved, name), getattr(opened, name), f"{place}.{name}")
    elif isinstance(saved, Mapping) and isinstance(opened, Mapping) and saved.keys() == opened.keys():
        for key in saved:
            yield from differences(saved[key], opened[key], f"{place}[{key!r}]")
    elif isinstance(saved, tuple) and isinstance(opened, tuple) and len(saved) == len(opened):
        for index, (ours, theirs) in enumerate(zip(saved, opened, strict=True)):
            yield from differences(ours, theirs, f"{place}[{index}]")
    elif isinstance(saved, np.ndarray) and isinstance(opened, np.ndarray):
        if (saved.dtype, saved.shape, saved.tobytes()) != (opened.dtype, opened.shape, opened.tobytes()):
            yield f"{place}: another array"
    elif saved != opened:
        yield f"{place}: {saved!r:.80} became {opened!r:.80}"


def _relations(work: Work) -> tuple[object, ...]:
    """What rests on two projects holding the very same table or weights."""
    project = work.project
    runs = tuple(
        (run is work.run, run.can_continue(project), run.is_out_of_date(project)) for run in work.runs
    )
    return runs, tuple(data.source.is_same(run.project.source) for data in project.left for run in work.runs)


def require_same(saved: Work, opened: Work) -> None:
    found = [
        *differences(saved.project, opened.project, "project"),
        *differences(saved.runs, opened.runs, "runs"),
        *differences(_relations(saved), _relations(opened), "relations"),
    ]
    if found:
        raise AssertionError("\n".join(["The work changed on its way through the file:", *found[:20]]))


def save_and_compare(work: Work, path: Path) -> None:
    project_file.save(path, work)
    require_same(work, project_file.load(path))


def reopen_and_compare(app: Driver, path: Path) -> None:
    lab, files = app.lab, app.window.files
    commit_typing()
    # Whatever is under way would change the work between saving and opening.
    app.document.replaced.emit()
    app.wait(lambda: not lab.training.active)
    lab.worker.cancel_tasks()
    app.settle()
    work, opened = app.document.work(), app.document.opened
    files.saving.save_to(path, lambda: files.open(path), force=True)
    app.wait(lambda: lab.saver.idle and lab.loader.idle)
    if app.document.opened == opened:
        raise AssertionError(f"The work did not save and open again: {lab.notices.current}")
    require_same(work, app.document.work())
