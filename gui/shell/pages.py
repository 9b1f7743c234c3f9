"""The pages of the tabs. Each is imported when it is first built, so that opening one waits for no other."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gui.files.files import Files
from gui.state.lab import Lab


def _data(lab: Lab, files: Files) -> QWidget:
    from gui.panels.data.page import DataPage

    return DataPage(lab, files)


def _train(lab: Lab, _files: Files) -> QWidget:
    from gui.panels.train.page import TrainPage

    return TrainPage(lab)


def _try_it(lab: Lab, files: Files) -> QWidget:
    from gui.panels.try_it.page import TryPage

    return TryPage(lab, files)


def _results(lab: Lab, files: Files) -> QWidget:
    from gui.panels.results.scores import ResultsPage

    return ResultsPage(lab, files.dialogs)


def _runs(lab: Lab, files: Files) -> QWidget:
    from gui.panels.results.runs import RunsPage

    return RunsPage(lab, files.dialogs)


def _inside(lab: Lab, _files: Files) -> QWidget:
    from gui.panels.inside.page import InsidePage

    return InsidePage(lab)


def _code(lab: Lab, files: Files) -> QWidget:
    from gui.panels.code import CodePage

    return CodePage(lab, files)


# In the order of the tabs.
PAGE_BUILDERS: dict[str, Callable[[Lab, Files], QWidget]] = {
    "data": _data,
    "train": _train,
    "try": _try_it,
    "results": _results,
    "runs": _runs,
    "inside": _inside,
    "code": _code,
}
