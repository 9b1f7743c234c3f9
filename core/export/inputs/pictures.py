"""Pictures: a NumPy archive of pixels, which a layer of the network scales."""

from typing import ClassVar

from core.data.preparation import Preparation
from core.export.inputs.archive import ArchiveWriter
from core.export.syntax import INDENT, Lines, Uses, comment, literal
from core.i18n import _
from core.project.kept_weights import kept_stages
from core.samples.input_kinds import input_kind


class PicturesWriter(ArchiveWriter):
    reads = "photos"
    uses: ClassVar[Uses] = {"core.data.images.pixels": ["fit_picture", "upright_picture"]}
    argument = "path"

    def scale(self) -> Lines:
        if self.project.data.scaling == "none":
            return []
        lines = comment(_("This layer scales the pixels inside the network."))
        if self.project.data.scaling == "standard":
            return [*lines, "scale = layers.Normalization()", "scale.adapt(x_train)"]
        return [*lines, *self._min_max()]

    def _min_max(self) -> Lines:
        return [
            "low, high = x_train.min(axis=(0, 1, 2)), x_train.max(axis=(0, 1, 2))",
            "spread = np.maximum(high - low, 1)",
            "scale = layers.Rescaling((1 / spread).tolist(), offset=(low / spread * -1).tolist())",
        ]

    def scale_as_kept(self) -> Lines:
        return [
            'factor, offset = kept["factor"], kept["offset"]',
            "scale = layers.Rescaling(factor.tolist(), offset=(-offset * factor).tolist())",
        ]

    def first_layers(self) -> Lines:
        if self.project.has_encoder:
            return []
        augmentation, edges = self.project.training.augmentation, 'fill_mode="nearest"'
        shift = augmentation.shift
        chosen = [
            (augmentation.flip, 'layers.RandomFlip("horizontal")'),
            (augmentation.rotate, f"layers.RandomRotation({augmentation.rotate} / 360, {edges})"),
            (augmentation.zoom, f"layers.RandomZoom({augmentation.zoom}, {edges})"),
            (shift, f"layers.RandomTranslation({shift}, {shift}, {edges})"),
        ]
        lines = [code for amount, code in chosen if amount and input_kind(self.project).can_augment]
        is_scaled = self.project.data.scaling != "none" or kept_stages(self.project)
        return [*lines, "scale"] if is_scaled else lines

    def read(self) -> Lines:
        shape = self.project.source.shape
        return [
            *comment(_("The same steps as in LayerLab: upright, on white, and squeezed to size.")),
            *self._open(str(max(shape[:2]))),
            f"x = fit_picture(picture, {shape})",
        ]

    def _open(self, at_least: str) -> Lines:
        return [
            'with open(path, "rb") as file:',
            f"{INDENT}picture = upright_picture(file, at_least={at_least})",
        ]

    def example(self, preparation: Preparation) -> Lines:
        return [f"print(predict(input({literal(_('Path of a picture:') + ' ')})))"]
