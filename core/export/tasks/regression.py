"""Predicting a number."""

from typing import ClassVar

from core.data.preparation import Preparation
from core.export.syntax import Lines, comment, literal, report
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.project.kept_weights import kept_stages


class RegressionWriter(TaskWriter):
    libraries: ClassVar[tuple[str, ...]] = ("r2_score",)

    @property
    def _is_scaled(self) -> bool:
        return self.project.data.scaling != "none" or bool(kept_stages(self.project))

    def labels(self, column: str) -> str:
        return f"{column}.to_numpy(float)"

    def targets(self) -> Lines:
        if not self._is_scaled:
            return []
        measured, kept = "y_train.mean(), y_train.std()", 'kept["target_offset"], kept["target_spread"]'
        return [
            *comment(_("The network learns the target as a distance from its mean.")),
            f"y_mean, y_std = {kept if kept_stages(self.project) else measured}",
            "y_train, y_val = (y_train - y_mean) / y_std, (y_val - y_mean) / y_std"
            if self.project.data.has_validation
            else "y_train = (y_train - y_mean) / y_std",
        ]

    def report_validation(self, metric: str) -> str:
        return report(_("Validation MAE:"), f"{metric} * y_std" if self._is_scaled else metric, ".5g")

    def evaluate(self) -> Lines:
        own_units = ".astype(float) * y_std + y_mean" if self._is_scaled else ""
        return [
            *comment(_("The errors are in the target’s own units.")),
            f"predicted = model.predict(x_test, verbose=0)[:, 0]{own_units}",
            report(_("Test R²:"), "r2_score(y_test, predicted)", ".4f"),
            report(_("Test MAE:"), "mean_absolute_error(y_test, predicted)", ".5g"),
            report(_("Test RMSE:"), "mean_squared_error(y_test, predicted) ** 0.5", ".5g"),
        ]

    def network(self, preparation: Preparation) -> Lines:
        if not _ends_in_own_units(preparation):
            return []
        why = _("The last layer gives the target’s own units to only 7 digits, so Python does that step.")
        return [
            *comment(why),
            "network = keras.Sequential(model.layers[:-1])",
            f"y_mean, y_std = {literal(preparation.target_offset)}, {literal(preparation.target_spread)}",
        ]

    def answer(self, preparation: Preparation) -> Lines:
        if not _ends_in_own_units(preparation):
            return ["return float(model.predict_on_batch(x[None])[0, 0])"]
        return ["return float(network.predict_on_batch(x[None])[0, 0]) * y_std + y_mean"]


def _ends_in_own_units(preparation: Preparation) -> bool:
    """Whether the exported model has a last layer that undoes the target's scaling."""
    return (preparation.target_spread, preparation.target_offset) != (1, 0)
