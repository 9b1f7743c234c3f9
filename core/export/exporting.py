"""Taking a project out of LayerLab: as a Keras model, or as the code that trains one. See docs/export.md."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from core.atomic_write import Contents, replace_all
from core.export.data_file import write_data
from core.export.prediction import prediction_script
from core.export.script import data_suffix, notebook, script
from core.i18n import N_, _
from core.jobs.training import dataset_of
from core.jobs.transfer import starting_checkpoint
from core.problems import Problem
from core.project.checks import require_trainable
from core.project.project import Project
from core.runs.run import Run
from core.samples import dataset

# Python looks in a script's own folder first, so a script with such a name would import itself.
_LIBRARIES = {"keras", "tensorflow", "numpy", "pandas", "scipy", "sklearn", "matplotlib", "h5py", "PIL"}


@dataclass(frozen=True)
class Format:
    # In English; `label` translates it.
    title: str
    suffix: str
    needs_weights: bool

    @property
    def label(self) -> str:
        return _(self.title)


FORMATS = {
    "keras": Format(N_("Keras model"), ".keras", needs_weights=True),
    "h5": Format(N_("HDF5 model"), ".h5", needs_weights=True),
    "weights": Format(N_("Weights alone"), ".weights.h5", needs_weights=True),
    "json": Format(N_("Architecture as JSON"), ".json", needs_weights=False),
    "python": Format(N_("Python script"), ".py", needs_weights=False),
    "notebook": Format(N_("Notebook for Jupyter or Colab"), ".ipynb", needs_weights=False),
}


def export(project: Project, run: Run | None, to: str, path: Path) -> list[Path]:
    """Write `path` and the files that go beside it, and list them with `path` first.

    The model formats use the engine, so only the thread that owns it may ask for them.
    """
    if path.is_dir():
        raise _unsaved(path, _("That is a folder. Give the name of a file."))
    contents = _code(project, to, path) if to in ("python", "notebook") else _model(project, run, to, path)
    replace_all(contents)
    return list(contents)


def _unsaved(path: Path, cause: str) -> Problem:
    return Problem(_("“{name}” could not be saved.").format(name=path.name), cause)


def _beside(path: Path, to: str, ending: str) -> Path:
    """The format is in the name too, so that iris.py and iris.ipynb never share a file."""
    return path.with_name(f"{path.stem}_{to}_{ending}")


def _text(text: str) -> Callable[[BinaryIO], object]:
    return lambda file: file.write(text.encode())


def _code(project: Project, to: str, path: Path) -> Contents:
    if path.suffix == ".py" and path.stem in _LIBRARIES | sys.stdlib_module_names:
        cause = _("Python would mistake it for its own “{name}” and fail to run it. Choose another name.")
        raise _unsaved(path, cause.format(name=path.stem))
    loaded = dataset_of(project, starting_checkpoint(project, dataset.load(project)))
    require_trainable(project)
    data = _beside(path, to, f"data{data_suffix(project)}")
    code = script(project, data.name).text if to == "python" else notebook(project, data.name)
    return {path: _text(code), data: lambda file: write_data(file, project, loaded)}


def _model(project: Project, run: Run | None, to: str, path: Path) -> Contents:
    checkpoint = run.checkpoint if run else None
    if run and checkpoint:
        project = run.project
    elif FORMATS[to].needs_weights:
        raise Problem(_("There are no trained weights to export."), _("Train the network first."))
    else:
        require_trainable(project)
    from core.engine.model_export import write_model

    contents: Contents = {path: lambda file: write_model(file, project, checkpoint, to)}
    if checkpoint and to in ("keras", "h5"):
        if path.suffix not in ((".keras",) if to == "keras" else (".h5", ".hdf5")):
            cause = _("Keras only opens this kind of model when its name ends in {suffix}.")
            raise _unsaved(path, cause.format(suffix=FORMATS[to].suffix))
        code = prediction_script(project, checkpoint.preparation, path.name)
        contents[_beside(path, to, "predict.py")] = _text(code)
        if classes := project.source.class_names:
            contents[_beside(path, to, "classes.json")] = _text(json.dumps(classes))
    return contents
