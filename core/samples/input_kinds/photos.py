"""Photos, and any other pictures from a folder."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from core.arrays import Array, Rows
from core.data import preparation
from core.data.images.image_set import SMALLEST_PHOTO
from core.data.preparation import Preparation
from core.data.pretrained import weights_file
from core.i18n import _
from core.problems import unreadable
from core.project.layers import (
    Activation,
    BatchNormalization,
    Conv2D,
    Dropout,
    GlobalAveragePooling2D,
    Layer,
    MaxPooling2D,
    Pretrained,
)
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples, with_suggestion
from core.project.training import Augmentation, Training
from core.samples.input_kinds.kind import InputKind
from core.samples.suffixes import STROKES_SUFFIXES

if TYPE_CHECKING:
    from PIL.Image import Image


def can_use_pretrained(project: Project) -> bool:
    """Whether the data is the user's own photos, to be told apart."""
    source = project.source
    return source.is_own and source.kind == "photos" and source.task_name == "classification"


def suits_pretrained(project: Project) -> bool:
    """Whether they also have detail enough for it to see."""
    return can_use_pretrained(project) and min(project.source.shape[:2]) >= SMALLEST_PHOTO


def restarted(project: Project, on_pretrained: bool) -> Project:
    """With the suggested network of one sort or the other."""
    suggest = Photos().on_pretrained if on_pretrained else Photos().from_scratch
    return with_suggestion(project, suggest(project))


class Photos(InputKind):
    can_augment = True

    def prepare(self, inputs: Array, train: Rows, scaling: str) -> Preparation:
        return preparation.fit(inputs, train, scaling, fills_missing=False)

    def suggest(self, project: Project) -> Suggestion:
        if suits_pretrained(project) and weights_file.is_present():
            return self.on_pretrained(project)
        return self.from_scratch(project)

    def on_pretrained(self, project: Project) -> Suggestion:
        """Not Adam: it would scale up the steps of the rare, noisy features, and generalise worse."""
        return [Pretrained()], Training(
            optimizer="SGD",
            learning_rate=0.2,
            momentum=0.9,
            epochs=epochs_for(400, training_samples(project), 32, least=30, most=100),
            batch_size=32,
        )

    def from_scratch(self, project: Project) -> Suggestion:
        side, samples = min(project.source.shape[:2]), training_samples(project)
        layers: list[Layer] = []
        # The first layer strides over a large picture, so that time hardly grows with the size.
        strides = max(1, round(side / 32))
        side = math.ceil(side / strides)
        for block, filters in enumerate((16, 32, 64, 64)):
            if block and side >= 8:
                layers.append(MaxPooling2D())
                side //= 2
            step = 1 if block else strides
            window = max(3, step + 1)
            conv = Conv2D(filters=filters, kernel_size=window, strides=step, padding="same", use_bias=False)
            layers += [replace(conv, activation="linear"), BatchNormalization(), Activation()]
        layers += [GlobalAveragePooling2D(), Dropout(rate=0.2)]
        batch_size = 16 if samples < 2000 else 64
        return layers, Training(
            learning_rate=0.005,
            epochs=epochs_for(1600, samples, batch_size, least=8, most=100),
            batch_size=batch_size,
            schedule="warm-up",
            augmentation=Augmentation(shift=0.1, rotate=15, zoom=0.15),
        )

    def read(self, project: Project, path: Path) -> tuple[list[Array | None], list[str]]:
        from core.data.formats.reading import holds_numbers, pictures_to_predict

        if path.suffix.lower() in (*STROKES_SUFFIXES, ".json"):
            raise unreadable(path, _("This network was not trained on drawings, so it cannot read them."))
        if holds_numbers(path):
            return list(pictures_to_predict(path, project.source.shape)), []
        return [self.sample_of(project, self.open(project, path))], []

    def detail(self, project: Project) -> int:
        """The side, in pixels, beyond which `sample_of` has no use for a picture's detail."""
        return max(project.source.shape[:2])

    def open(self, project: Project, path: Path) -> "Image":
        from core.data.images.pictures import open_picture

        return open_picture(path, self.detail(project), project.source.white)

    def sample_of(self, project: Project, image: "Image") -> Array | None:
        from core.data.images.pixels import fit_picture

        return fit_picture(image, project.source.shape)
