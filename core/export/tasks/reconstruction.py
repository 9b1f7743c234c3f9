"""Drawing a picture again."""

from core.data.preparation import Preparation
from core.export.syntax import INDENT, Lines, comment, splits_of
from core.export.tasks.writer import TaskWriter
from core.i18n import _


class ReconstructionWriter(TaskWriter):
    def labels(self, column: str) -> str:
        raise NotImplementedError("A table holds no pictures.")

    def targets(self) -> Lines:
        scaling = self.language.pick(python='.astype("float32") / 255', r=" / 255")
        return [
            *comment(_("The targets are the clean pictures, with pixels from 0 to 1.")),
            *(self.language.assign(f"y_{name}", f"y_{name}{scaling}") for name in splits_of(self.project)),
        ]

    def report_validation(self, metric: str) -> str:
        return self.language.report(_("Validation squared error:"), metric, ".5f")

    def evaluate(self) -> Lines:
        language = self.language
        showing = language.pick(
            python=[
                "figure, axes = plt.subplots(2, 8)",
                "for place, picture in zip(axes.flat, [*x_test[:8] / 255, *drawn[:8]]):",
                f'{INDENT}place.imshow(picture, cmap="gray", vmin=0, vmax=1)',
                f'{INDENT}place.axis("off")',
                "plt.figure()",
            ],
            r=[
                "usual <- par(mfcol = c(2, 8), mar = rep(0.2, 4))",
                "for (i in seq_len(min(8, nrow(x_test)))) {",
                "  plot(as.raster(x_test[i, , , 1] / 255))",
                "  plot(as.raster(pmin(pmax(drawn[i, , , 1], 0), 1)))",
                "}",
                "par(usual)",
            ],
        )
        error = language.pick(python="np.mean((drawn - y_test) ** 2)", r="mean((drawn - y_test)^2)")
        return [
            language.assign("drawn", language.predict("model", "x_test")),
            *showing,
            language.report(_("Test squared error:"), error, ".5f"),
        ]

    def answer(self, preparation: Preparation) -> Lines:
        return [
            *comment(_("The model gives pixels from 0 to 1, and these become 0 to 255.")),
            "drawn = model.predict_on_batch(x[None])[0, ..., 0]",
            'return (255 * drawn.clip(0, 1)).round().astype("uint8")',
        ]
