"""Taking a project out of LayerLab: as a Keras model, or as the code that trains one. See docs/export.md."""

import io
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from core.atomic_write import replace_all
from core.export import checksums, encoder, kept, own_code
from core.export.languages import LANGUAGES
from core.export.prediction import own_code_used, prediction_script
from core.export.script import WEIGHTS_FILE, data_file, notebook, script
from core.export.writers import input_writer, task_writer
from core.i18n import N_, _, ngettext
from core.jobs.training import dataset_of
from core.jobs.transfer import starting_checkpoint
from core.problems import Problem
from core.project.checks import require_trainable
from core.project.project import Project
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.samples import dataset

# Python looks in a script's own folder first, so a script with such a name would import itself.
_LIBRARIES = {"keras", "tensorflow", "numpy", "pandas", "scipy", "sklearn", "matplotlib", "h5py", "PIL"}
_CODE = (*LANGUAGES, "notebook")


@dataclass(frozen=True)
class Format:
    # In English; `label` translates it.
    title: str
    suffix: str
    needs_weights: bool
    # The menu keeps those that few people need one level down.
    is_common: bool = True

    @property
    def label(self) -> str:
        return _(self.title)


FORMATS = {
    "keras": Format(N_("Keras model"), ".keras", needs_weights=True),
    "h5": Format(N_("HDF5 model"), ".h5", needs_weights=True, is_common=False),
    "weights": Format(N_("Weights alone"), ".weights.h5", needs_weights=True, is_common=False),
    "json": Format(N_("Architecture as JSON"), ".json", needs_weights=False, is_common=False),
    "python": Format(N_("Python script"), ".py", needs_weights=False),
    "r": Format(N_("R script"), ".R", needs_weights=False),
    "notebook": Format(N_("Notebook for Jupyter or Colab"), ".ipynb", needs_weights=False),
}


class EditedFiles(Problem):
    """An export would replace files beside it that hold somebody's work. Nothing has been written."""

    def __init__(self, names: list[str]) -> None:
        headline = ngettext(
            "{names} was edited, or is not from an earlier export.",
            "{names} were edited, or are not from an earlier export.",
            len(names),
        )
        quoted = ", ".join(f"“{name}”" for name in names)
        cause = _("Nothing was replaced. Export under another name, or move what you want to keep.")
        super().__init__(headline.format(names=quoted), cause)


@dataclass(frozen=True)
class _Export:
    # The one that the user named comes first.
    files: dict[Path, bytes]
    # The one with a place for checksums, if there are side files.
    keeper: Path | None = None


def needs_engine(project: Project, to: str) -> bool:
    return to not in _CODE or project.has_encoder


def private_contents(project: Project, run: Run | None, to: str) -> str:
    """What the exported files hold of the user's own samples, as a sentence, if they hold any."""
    source = (run.project if run and FORMATS[to].needs_weights else project).source
    if not source.is_private:
        return ""
    if to in _CODE:
        return _("The data file holds your samples.")
    if source.meaning.tokens:
        return _("The export lists the words, pieces or characters that are in two or more of your texts.")
    return ""


def export(
    project: Project, run: Run | None, to: str, path: Path, replace_edited: bool = False
) -> list[Path]:
    """Write `path` and the files that go beside it, and list them with `path` first.

    Where it `needs_engine`, only the thread that owns Keras may call this.
    """
    if path.is_dir():
        raise _unsaved(path, _("That is a folder. Give the name of a file."))
    made = _code(project, to, path) if to in _CODE else _model(project, run, to, path)
    files, side_files = made.files, list(made.files)[1:]
    if made.keeper:
        files[made.keeper] = checksums.recorded(made.keeper, files, side_files)
        if not replace_edited and (edited := checksums.edited(made.keeper, files, side_files)):
            raise EditedFiles([str(each.relative_to(path.parent)) for each in edited])
    with ExitStack() as undo:
        for folder in {each.parent for each in side_files} - {path.parent}:
            # If it cannot be made, writing into it says why.
            with suppress(OSError):
                folder.mkdir()
                undo.callback(folder.rmdir)
        replace_all({each: partial(_write, contents) for each, contents in files.items()})
        undo.pop_all()
    return list(files)


def _write(contents: bytes, file: BinaryIO) -> None:
    file.write(contents)


def _written(write: Callable[..., None], *arguments: object) -> bytes:
    file = io.BytesIO()
    write(file, *arguments)
    return file.getvalue()


def _unsaved(path: Path, cause: str) -> Problem:
    return Problem(_("“{name}” could not be saved.").format(name=path.name), cause)


def _prefix(path: Path, to: str) -> str:
    """Starts each side file's name. With the format in it, iris.py and iris.ipynb never share a file."""
    return f"{path.stem}_{to}_"


def _code(project: Project, to: str, path: Path) -> _Export:
    if path.suffix == ".py" and path.stem in _LIBRARIES | sys.stdlib_module_names:
        cause = _("Python would mistake it for its own “{name}” and fail to run it. Choose another name.")
        raise _unsaved(path, cause.format(name=path.stem))
    start = starting_checkpoint(project, dataset.load(project))
    loaded = dataset_of(project, start)
    require_trainable(project)
    prefix = _prefix(path, to)
    if to == "notebook":
        code = notebook(project, prefix, loaded.task)
    else:
        code = checksums.with_label(script(project, prefix, LANGUAGES[to], loaded.task).text)
    files = {path: code.encode()}
    files[path.with_name(prefix + data_file(project))] = _written(input_writer(project).write_data, loaded)
    if start:
        files[path.with_name(prefix + WEIGHTS_FILE)] = _written(kept.write_weights, project, start)
    if project.has_encoder:
        from core.engine.model_export import write_encoder

        files[path.with_name(prefix + encoder.FILE)] = _written(write_encoder, project)
    return _Export(files, keeper=path)


def _model(project: Project, run: Run | None, to: str, path: Path) -> _Export:
    project, checkpoint = _network(project, run, to)
    is_whole = to in ("keras", "h5")
    if is_whole and path.suffix not in ((".keras",) if to == "keras" else (".h5", ".hdf5")):
        cause = _("Keras only opens this kind of model when its name ends in {suffix}.")
        raise _unsaved(path, cause.format(suffix=FORMATS[to].suffix))
    from core.engine.model_export import write_model

    files = {path: _written(write_model, project, checkpoint, to)}
    if not (checkpoint and is_whole):
        return _Export(files)
    prefix = _prefix(path, to)
    package = own_code.package_name(prefix + input_writer(project).reads)
    code = prediction_script(project, checkpoint.preparation, path.name, package)
    predict_file = path.with_name(f"{prefix}predict.py")
    files[predict_file] = checksums.with_label(code).encode()
    for ending, text in (input_writer(project).side_files() | task_writer(project).side_files()).items():
        files[path.with_name(prefix + ending)] = text.encode()
    for name, text in own_code.package_files(own_code_used(project)).items():
        files[path.with_name(package) / name] = text.encode()
    return _Export(files, keeper=predict_file)


def _network(project: Project, run: Run | None, to: str) -> tuple[Project, Checkpoint | None]:
    """Weights come with their run's network. An architecture is the project's own, as it is now."""
    if FORMATS[to].needs_weights:
        if not (run and run.checkpoint):
            raise Problem(_("There are no trained weights to export."), _("Train the network first."))
        return run.project, run.checkpoint
    if run and run.checkpoint and run.can_continue(project):
        # With the run's scaling in it, the run's weights can be loaded into it.
        return project, run.checkpoint
    require_trainable(project)
    return project, None
