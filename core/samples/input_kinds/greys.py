"""Small grey pictures of one centred thing, light on black, as in Fashion-MNIST."""

from typing import TYPE_CHECKING

from core.arrays import Array
from core.project.layers import Conv2D, Dense, Flatten, Layer, MaxPooling2D
from core.project.project import Project
from core.project.suggestions import Suggestion, epochs_for, training_samples
from core.project.training import Augmentation, Training
from core.samples.input_kinds.photos import Photos

if TYPE_CHECKING:
    from PIL.Image import Image


class SmallGreys(Photos):
    def suggest(self, project: Project) -> Suggestion:
        """Digits and clothes are centred, so where a pattern lies matters and Flatten keeps that."""
        samples = training_samples(project)
        batch_size = 128 if samples > 5000 else 16
        layers: list[Layer] = [
            *(Conv2D(filters=16, kernel_size=5), MaxPooling2D()),
            *(Conv2D(filters=32, kernel_size=5), MaxPooling2D()),
            *(Flatten(), Dense(units=128)),
        ]
        return layers, Training(
            learning_rate=0.004,
            epochs=epochs_for(1300, samples, batch_size, least=3, most=100),
            batch_size=batch_size,
            schedule="warm-up",
            augmentation=Augmentation() if samples > 5000 else Augmentation(shift=0.1, rotate=10, zoom=0.1),
        )

    def sample_of(self, project: Project, image: "Image") -> Array | None:
        """A shop's photos are dark on white, so they are inverted."""
        from core.data.images.pixels import fit_picture, light_on_black

        return light_on_black(fit_picture(image, project.source.shape))
