"""From a user's file or folder to a project that is ready to train."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from core.data.formats.finding import holds_tables, is_container
from core.data.formats.pixel_set import PixelSet
from core.data.images.image_set import DEFAULT_SIZE, ImageSet
from core.data.pretrained import weights_file
from core.data.sequences.corpus import Corpus, usual_context
from core.data.shared import Shared
from core.data.sources import Source
from core.data.sources.photos import OwnPhotos, classes_too_alike
from core.data.sources.pixels import OwnPixels
from core.data.sources.tables import OwnTable
from core.data.sources.texts import OwnText
from core.data.tables.guesses import with_use
from core.data.tables.missing_codes import missing_code_uses
from core.data.tables.spelling import name_key
from core.data.tables.table import Table, Use, layout
from core.data.tables.table_notes import table_notes
from core.data.tables.usable import require_classes, require_rows
from core.i18n import _
from core.problems import Problem
from core.project.data import Data
from core.project.project import Project
from core.samples.input_kinds import suggested
from core.samples.table_jobs import Job, TableHolder, source_for, uses_in

OwnData = Table | ImageSet | Corpus


def is_image_set(path: Path) -> bool:
    """Whether `read_data` takes it for pictures, so that a size and a colour are worth asking for."""
    return is_container(path) and not holds_tables(path)


def read_data(
    path: Path,
    size: int | None = None,
    colour: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
    target: str | None = None,
    may_be_text: bool = True,
) -> OwnData:
    """Any thread may call this. `size`, `colour` and `progress` are those of `read_image_set`."""
    if is_image_set(path):
        from core.data.images.folder_reader import read_image_set

        if size is None and not weights_file.is_present():
            # From scratch, a network learns no more from larger pictures, and takes far longer.
            size = DEFAULT_SIZE
        return read_image_set(path, size, colour, progress)
    from core.data.formats.reading import read_numbers
    from core.data.sequences.text_reader import read_if_text

    if may_be_text and target is None and (corpus := read_if_text(path)):
        return corpus
    return read_numbers(path, target)


def with_imported(
    project: Project, data: OwnData, target: str | None = None, job: Job | None = None
) -> Project:
    """Use `data`, with a network that suits it. Only what no change of a guess could mend is refused."""
    source: Source
    if isinstance(data, Corpus):
        source = OwnText(contents=Shared(data), context=usual_context(data))
    elif isinstance(data, ImageSet):
        require_classes(data.labels, data.classes)
        uses_for_target(data, target)
        source = (
            OwnPixels(contents=Shared(data))
            if isinstance(data, PixelSet)
            else OwnPhotos(contents=Shared(data), too_alike=classes_too_alike(data))
        )
    else:
        require_rows(data.rows)
        uses = uses_for_target(data, target)
        source = source_for(data, uses, job, next((use.name for use in uses if use.role == "target"), ""))
        if len(data.columns) == 1 and isinstance(source, OwnTable):
            cause = _("It needs one to predict and one to predict from. Check how its cells are separated.")
            raise Problem(_("The table has only one column."), cause)
    switched = project.switched_to(Data.of(source, split_seed=project.data.split_seed))
    return suggested(switched.without_other_own_data())


def with_other_text_form(project: Project) -> Project:
    """The user's list of names as one long text, or the reverse."""
    from core.data.sequences.text_reader import corpus_of

    corpus = project.source.own_contents
    assert isinstance(corpus, Corpus)
    return with_imported(project, corpus_of(corpus.name, corpus.text, as_list=not corpus.is_list))


def with_columns(project: Project, uses: tuple[Use, ...]) -> Project:
    """A suggested network follows the data. One that the user has changed is left alone."""
    edited = project.with_data(columns=uses)
    untouched = min(edited.source.shape) and min(project.source.shape) and project == suggested(project)
    return suggested(edited) if untouched else edited


def uses_for_target(table: OwnData, target: str | None) -> tuple[Use, ...]:
    """How its columns are used at first.

    The target is a column's name, however it is spelled, or its place counting from 1. None keeps the guess.
    """
    if isinstance(table, Corpus):
        return ()
    if isinstance(table, ImageSet):
        if target is None or isinstance(table, PixelSet):
            return ()
        raise Problem(_("Pictures have no target column."), _("Their classes are their folders."))
    uses = missing_code_uses(table.columns)
    if target is None:
        return uses
    names = [column.name for column in table.columns]
    known = {str(place): name for place, name in enumerate(names, 1)} | {
        name_key(name): name for name in names
    }
    name = target if target in names else known.get(name_key(target))
    if name is None:
        cause = _("The columns are: {names}.").format(names=", ".join(names[:50]))
        raise Problem(_("There is no column called “{name}”.").format(name=target), cause)
    return with_use(table, uses, name, role="target")


def guess_notes(data: OwnData, job: Job | None = None) -> list[str]:
    """What the command line says when the guess of the target is weak."""
    if not (isinstance(data, Table) and data.runners_up and (target := layout(data, ()).target)):
        return []
    if job is None and source_for(data, missing_code_uses(data.columns)).task_name == "forecast":
        return []
    note = _("The target “{name}” is a guess. Runners-up: {others}. Choose with --target.")
    return [note.format(name=target.name, others=", ".join(f"“{name}”" for name in data.runners_up))]


def report(data: OwnData, uses: tuple[Use, ...] = ()) -> dict[str, Any]:
    """How the data was read, as plain values for JSON."""
    if isinstance(data, Corpus):
        return {
            "rows": data.text.count("\n") if data.is_list else len(data.text) // (usual_context(data) + 1),
            "columns": [],
            "classes": {},
            "skipped": [],
            "text": "names" if data.is_list else "book",
            "characters": len(data.text),
            "vocabulary": list(data.vocabulary),
            "notes": OwnText(contents=Shared(data), context=usual_context(data)).notes,
        }
    if isinstance(data, ImageSet):
        return {
            "rows": len(data.labels),
            "columns": [],
            "classes": _counts(data.labels, data.classes),
            "skipped": [{"path": file.path, "reason": file.reason} for file in data.skipped],
            "shape": list(data.pixels.shape[1:]),
            "duplicates": int((data.original != np.arange(len(data.original))).sum()),
            "notes": list(data.notes),
        }
    used = layout(data, uses)
    target, chosen = used.target, [use.name for use in uses if use.role == "target"]
    return {
        "rows": data.rows,
        "columns": [
            {
                "name": column.name,
                "type": column.type,
                "missing": int(np.isnan(column.values).sum()),
                "role": column.role,
                "left_out": column.left_out or None,
                "likely_gap": column.likely_missing_code,
            }
            for column in used.columns
        ],
        "classes": _counts(target.values[~np.isnan(target.values)], target.categories) if target else {},
        "skipped": [],
        "target": target.name if target else None,
        "rows_without_target": int(np.isnan(target.values).sum()) if target else 0,
        "runners_up": list(data.runners_up) if target and target.name not in chosen else [],
        "notes": table_notes(data, uses),
    }


def job_report(source: Source) -> dict[str, Any]:
    """What the job that a table was put to changes in its `report`."""
    found: dict[str, Any] = {"task": source.task_name}
    if isinstance(source, TableHolder) and not isinstance(source, OwnTable):
        settings = {name: getattr(source, name) for name in source.own_settings}
        found |= report(source.table, uses_in(source)) | settings | {"notes": source.notes}
    return found


def _counts(labels: np.ndarray, classes: tuple[str, ...]) -> dict[str, int]:
    counts = np.bincount(labels.astype(np.int64)).tolist() if classes else []
    return dict(zip(classes, counts + [0] * len(classes), strict=False))
