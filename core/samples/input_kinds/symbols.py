"""Anything drawn with lines, in classes that the user named."""

from core.i18n import N_
from core.project.layers import BatchNormalization, Conv2D, GlobalAveragePooling2D, Layer, MaxPooling2D
from core.project.project import Project
from core.project.suggestions import Suggestion
from core.project.training import Training
from core.samples.input_kinds.drawn import DrawnPictures


class Symbols(DrawnPictures):
    keeps_dots = True
    invitation = N_("Draw one of your classes here")

    def suggest(self, project: Project) -> Suggestion:
        """Averaging over the picture forgives a part that another hand puts in another place."""
        layers: list[Layer] = [
            *(Conv2D(filters=16, kernel_size=5), MaxPooling2D(), BatchNormalization()),
            *(Conv2D(filters=32), BatchNormalization()),
            *(Conv2D(filters=64), MaxPooling2D(), BatchNormalization()),
            *(Conv2D(filters=96), BatchNormalization(), GlobalAveragePooling2D()),
        ]
        # The distorted copies are all different, so it is enough to see each one once.
        return layers, Training(learning_rate=0.008, epochs=1, batch_size=64, schedule="warm-up")
