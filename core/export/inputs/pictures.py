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
            return lines + self.language.pick(
                python=["scale = layers.Normalization()", "scale.adapt(x_train)"],
                r=["scaling <- layer_normalization()", "scaling |> adapt(x_train)"],
            )
        return [*lines, *self._min_max()]

    def _min_max(self) -> Lines:
        return self.language.pick(
            python=[
                "low, high = x_train.min(axis=(0, 1, 2)), x_train.max(axis=(0, 1, 2))",
                "spread = np.maximum(high - low, 1)",
                "scale = layers.Rescaling((1 / spread).tolist(), offset=(low / spread * -1).tolist())",
            ],
            r=[
                "low <- apply(x_train, 4, min)",
                "spread <- pmax(apply(x_train, 4, max) - low, 1)",
                "scaling <- layer_rescaling(scale = 1 / spread, offset = -low / spread)",
            ],
        )

    def scale_as_kept(self) -> Lines:
        return [
            *self.language.assign_both("factor", 'kept["factor"]', "offset", 'kept["offset"]'),
            self.language.pick(
                python="scale = layers.Rescaling(factor.tolist(), offset=(-offset * factor).tolist())",
                r="scaling <- layer_rescaling(scale = c(factor), offset = c(-offset * factor))",
            ),
        ]

    def first_layers(self) -> Lines:
        if self.project.has_encoder:
            return []
        language, augmentation = self.language, self.project.training.augmentation
        edges, shift = language.argument("fill_mode", '"nearest"'), augmentation.shift
        chosen = [
            (augmentation.flip, "RandomFlip", '"horizontal"'),
            (augmentation.rotate, "RandomRotation", f"{augmentation.rotate} / 360, {edges}"),
            (augmentation.zoom, "RandomZoom", f"{augmentation.zoom}, {edges}"),
            (shift, "RandomTranslation", f"{shift}, {shift}, {edges}"),
        ]
        lines = [
            language.call(language.layer_function(kind), arguments)
            for amount, kind, arguments in chosen
            if amount and input_kind(self.project).can_augment
        ]
        if self.project.data.scaling != "none" or kept_stages(self.project):
            # R has a function called scale.
            lines.append(language.pick(python="scale", r="scaling()"))
        return lines

    def read(self) -> Lines:
        shape = self.project.source.shape
        return [
            *comment(_("The same steps as in LayerLab: upright, on white, and squeezed to size.")),
            *self._open(str(max(shape[:2]))),
            f"x = fit_picture(picture, {shape})",
        ]

    def _open(self, at_least: str) -> Lines:
        white = self.project.source.white
        options = "" if white is None else f", white={white}"
        return [
            'with open(path, "rb") as file:',
            f"{INDENT}picture = upright_picture(file, at_least={at_least}{options})",
        ]

    def example(self, preparation: Preparation) -> Lines:
        return [f"print(predict(input({literal(_('Path of a picture:') + ' ')})))"]
