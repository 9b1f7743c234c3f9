"""Changes to the user's photos and their classes. Each is one step of Undo."""

from collections.abc import Callable, Collection
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject

from core.arrays import Array
from core.data.images.collection import PhotoClass, PhotoCollection
from core.data.images.image_set import ImageSet
from core.data.sources.collected import CollectedPhotos
from core.data.sources.photos import FewScenes
from core.i18n import _
from core.problems import Problem
from core.samples.collecting import with_collection
from gui.state.document import Document
from gui.state.notices import Notices
from gui.threads.background import Background


class PhotoEdits(QObject):
    def __init__(self, document: Document, notices: Notices) -> None:
        super().__init__(document)
        self._document, self._notices = document, notices
        self.comparer = Background(self)
        # The takes that are still to be added, each with the name of its class.
        self._waiting: list[tuple[str, Array]] = []

    def add_class(self) -> None:
        self._edit(PhotoCollection.with_new_class, _("Add a class"))

    def rename(self, label: int, name: str) -> None:
        self._edit(lambda photos: photos.renamed(label, name), _("Rename a class"))

    def delete_class(self, label: int) -> None:
        self._edit(lambda photos: photos.without_class(label), _("Delete a class"))

    def delete_photos(self, label: int, places: Collection[int]) -> None:
        self._edit(
            lambda photos: photos.with_class(label, photos.classes[label].without(places)), _("Delete photos")
        )

    def add_images(self, images: ImageSet) -> bool:
        def added(photos: PhotoCollection) -> PhotoCollection:
            _require_shape(photos, images.pixels)
            return photos.with_images(images)

        return self._edit(added, _("Add photos"))

    def add_photos(self, name: str, pixels: Array) -> bool:
        return self._add(name, pixels, PhotoClass.with_photos, _("Add photos"))

    def add_take(self, name: str, frames: Array) -> None:
        """It is added in a moment, once it has been compared with the earlier takes."""
        self._waiting.append((name, frames))
        self._document.pending.mark(self, True)
        if len(self._waiting) == 1:
            self._compare_next()

    def close(self) -> None:
        """No take is lost to closing the window."""
        for name, frames in self._waiting:
            self._keep_take(name, frames, self._class_called(name).scenes_like(frames))
        # Last, since every edit gives it a job.
        self.comparer.close()

    def _class_called(self, name: str) -> PhotoClass:
        photos = self._document.project.source.collection
        label = photos.place_of(name) if photos else None
        return photos.classes[label] if photos and label is not None else PhotoClass(name=name)

    def _compare_next(self) -> None:
        name, frames = self._waiting[0]
        compared = self._class_called(name)

        def keep(alike: set[int]) -> None:
            # If its takes were edited meanwhile, it is compared again.
            if self._class_called(name).takes == compared.takes:
                self._keep_take(*self._waiting.pop(0), alike)
            if self._waiting:
                self._compare_next()
            self._document.pending.mark(self, bool(self._waiting))

        self.comparer.run(self, partial(compared.scenes_like, frames), keep, lambda _problem: keep(set()))

    def _keep_take(self, name: str, frames: Array, alike: set[int]) -> None:
        is_added = self._add(name, frames, partial(PhotoClass.with_take, alike=alike), _("Record a take"))
        if is_added and alike:
            self._notices.tell(
                _("This take looks like an earlier one, so the two count as one."),
                _("For the next, move to another place, or change the background and the light."),
            )

    def _add(
        self, name: str, pixels: Array, add: Callable[[PhotoClass, Array], PhotoClass], step: str
    ) -> bool:
        """The class goes by its name, since the list may have changed while these were recorded or read."""

        def added(photos: PhotoCollection) -> PhotoCollection:
            _require_shape(photos, pixels)
            label = photos.place_of(name)
            if label is None:
                return added(photos.with_new_class(name))
            return photos.with_class(label, add(photos.classes[label], pixels))

        return self._edit(added, step)

    def _edit(self, change: Callable[[PhotoCollection], PhotoCollection], step: str) -> bool:
        project = self._document.project
        try:
            if project.source.collection is None:
                raise _other_data()
            changed = change(project.source.collection)
        except Problem as problem:
            self._notices.report(problem)
            return False
        self._document.edit(with_collection(project, changed), step)
        self._count_scenes()
        return True

    def _count_scenes(self) -> None:
        """An edit can leave too few scenes for a score, or bring enough."""
        document, edited = self._document, self._document.project.source
        assert isinstance(edited, CollectedPhotos)

        def compare() -> FewScenes | None:
            # Of many quick edits, only the last is worth the time.
            return edited.compared() if document.project.source.is_same(edited) else None

        def keep(few: FewScenes | None) -> None:
            source = document.project.source
            if few not in (None, edited.few_scenes) and source.is_same(edited):
                document.amend(document.project.with_data(source=replace(source, few_scenes=few)))

        self.comparer.run(self, compare, keep, self._notices.report)


def _require_shape(photos: PhotoCollection, pixels: Array) -> None:
    if pixels.shape[1:] != photos.shape:
        raise _other_data()


def _other_data() -> Problem:
    return Problem(_("The photos were not added."), _("Other data was chosen while they were being read."))
