"""Drawing a picture again."""

from core.data.preparation import Preparation
from core.export.syntax import INDENT, Lines, comment, report, splits_of
from core.export.tasks.writer import TaskWriter
from core.i18n import _


class ReconstructionWriter(TaskWriter):
    def labels(self, column: str) -> str:
        raise NotImplementedError("A table holds no pictures.")

    def targets(self) -> Lines:
        return [
            *comment(_("The targets are the clean pictures, with pixels from 0 to 1.")),
            *(f'y_{name} = y_{name}.astype("float32") / 255' for name in splits_of(self.project)),
        ]

    def report_validation(self, metric: str) -> str:
        return report(_("Validation squared error:"), metric, ".5f")

    def evaluate(self) -> Lines:
        return [
            "drawn = model.predict(x_test, verbose=0)",
            "figure, axes = plt.subplots(2, 8)",
            "for place, picture in zip(axes.flat, [*x_test[:8] / 255, *drawn[:8]]):",
            f'{INDENT}place.imshow(picture, cmap="gray", vmin=0, vmax=1)',
            f'{INDENT}place.axis("off")',
            "plt.figure()",
            report(_("Test squared error:"), "np.mean((drawn - y_test) ** 2)", ".5f"),
        ]

    def answer(self, preparation: Preparation) -> Lines:
        return [
            *comment(_("The model gives pixels from 0 to 1, and these become 0 to 255.")),
            "drawn = model.predict_on_batch(x[None])[0, ..., 0]",
            'return (255 * drawn.clip(0, 1)).round().astype("uint8")',
        ]
