"""From a user's file or folder to a project that is ready to train."""

import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from core.data.images.image_set import DEFAULT_SIZE, ImageSet
from core.data.shared import Shared
from core.data.sources import Source
from core.data.sources.photos import OwnPhotos
from core.data.sources.tables import OwnTable
from core.data.tables.guesses import with_use
from core.data.tables.spelling import name_key
from core.data.tables.table import Table, Use, layout
from core.data.tables.usable import require_classes, require_rows
from core.i18n import _
from core.problems import Problem
from core.project.data import Data
from core.project.project import Project
from core.samples.input_kinds import suggested

# One of these is in every xlsx, xlsb and ods file, which are zips too.
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_image_set(path: Path) -> bool:
    """Whether `read_data` takes it for pictures, so that a size and a colour are worth asking for."""
    with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        if path.is_dir():
            return True
        with zipfile.ZipFile(path) as archive:
            return not _WORKBOOK_MEMBERS & set(archive.namelist())
    return path.suffix.lower() == ".zip"


def read_data(
    path: Path,
    size: int = DEFAULT_SIZE,
    colour: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Table | ImageSet:
    """Any thread may call this. The last three arguments are those of `read_image_set`."""
    if is_image_set(path):
        from core.data.images.folder_reader import read_image_set

        return read_image_set(path, size, colour, progress)
    from core.data.tables.table_reader import read_table

    return read_table(path)


def with_imported(project: Project, data: Table | ImageSet, target: str | None = None) -> Project:
    """Use `data`, with a network that suits it. Only what no change of a guess could mend is refused."""
    if isinstance(data, ImageSet):
        require_classes(data.labels, data.classes)
        uses_for_target(data, target)
        source: Source = OwnPhotos(contents=Shared(data))
    else:
        require_rows(data.rows)
        if len(data.columns) == 1:
            cause = _("It needs one to predict and one to predict from. Check how its cells are separated.")
            raise Problem(_("The table has only one column."), cause)
        source = OwnTable(contents=Shared(data), columns=uses_for_target(data, target))
    switched = project.switched_to(Data.of(source, split_seed=project.data.split_seed))
    return suggested(switched.without_other_own_data())


def uses_for_target(table: Table | ImageSet, target: str | None) -> tuple[Use, ...]:
    """The target is a column's name, however it is spelled, or its place counting from 1."""
    if target is None:
        return ()
    if isinstance(table, ImageSet):
        raise Problem(_("Pictures have no target column."), _("Their classes are their folders."))
    names = [column.name for column in table.columns]
    known = {str(place): name for place, name in enumerate(names, 1)} | {
        name_key(name): name for name in names
    }
    name = target if target in names else known.get(name_key(target))
    if name is None:
        cause = _("The columns are: {names}.").format(names=", ".join(names[:50]))
        raise Problem(_("There is no column called “{name}”.").format(name=target), cause)
    return with_use(table, (), name, role="target")


def report(data: Table | ImageSet, uses: tuple[Use, ...] = ()) -> dict[str, Any]:
    """How the data was read, as plain values for JSON."""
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
    target = used.target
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
        "notes": list(data.notes),
    }


def _counts(labels: np.ndarray, classes: tuple[str, ...]) -> dict[str, int]:
    counts = np.bincount(labels.astype(np.int64)).tolist() if classes else []
    return dict(zip(classes, counts + [0] * len(classes), strict=False))
