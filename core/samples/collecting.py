"""Editing a project's photos, with a network that keeps fitting them."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from core.arrays import Array
from core.data.images.collection import PhotoCollection
from core.data.images.image_set import LARGEST_SIZE, Skipped
from core.data.shared import Shared
from core.data.sources.collected import CollectedPhotos
from core.data.sources.photos import FewScenes, OwnPhotos
from core.problems import Problem, reading
from core.project.checks import blocking
from core.project.data import Data
from core.project.project import Project
from core.samples.input_kinds import suggested


def empty_project() -> Project:
    """Two classes that wait for their names and their photos."""
    collection = PhotoCollection(shape=(LARGEST_SIZE, LARGEST_SIZE, 3)).filled_up()
    return suggested(Project(data=Data.of(CollectedPhotos(contents=Shared(collection)))))


def with_collection(project: Project, collection: PhotoCollection) -> Project:
    """A suggested network follows the photos. In the user's own, only the number of outputs does."""
    source = CollectedPhotos(contents=Shared(collection), few_scenes=_few_scenes_kept(project, collection))
    edited = project.with_data(source=source)
    if project == suggested(project):
        return suggested(edited)
    mistake = blocking(edited)
    return mistake.fixed if mistake and mistake.name == "wrong-outputs" and not blocking(project) else edited


def _few_scenes_kept(project: Project, edited: PhotoCollection) -> FewScenes:
    """What was known before the edit stands until the photos are compared again."""
    source = project.source
    if not isinstance(source, OwnPhotos | CollectedPhotos):
        return ()
    few = dict(source.few_scenes)
    short = [each for each in source.collection.classes if each.name in few]
    return tuple(
        (now.name, few[then.name])
        for now in edited.classes
        for then in short
        if now.name == then.name or (now.batches and now.batches == then.batches)
    )


def read_photos(
    paths: Sequence[Path], shape: tuple[int, ...], white: float | None, progress: Callable[[int, int], None]
) -> tuple[Array, list[Skipped]]:
    """Photos of one class: these files, and all that is in these folders. Any thread may call this."""
    from core.data.images.jpeg import as_stored
    from core.data.images.listing import folder_files
    from core.data.images.pictures import open_picture
    from core.data.images.pixels import fit_picture

    files: list[Path] = []
    skipped: list[Skipped] = []
    for path in paths:
        with reading(path):
            files += sorted(map(Path, folder_files(path, skipped).values())) if path.is_dir() else [path]
    photos = []
    for done, file in enumerate(filter(Path.is_file, files)):
        progress(done, len(files))
        try:
            photos.append(as_stored(fit_picture(open_picture(file, max(shape[:2]), white), shape)))
        except Problem as problem:
            skipped.append(Skipped(file.name, problem.cause))
    return np.array(photos, np.uint8).reshape(-1, *shape), skipped
