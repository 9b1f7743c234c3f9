"""Predicting a number."""

from typing import ClassVar

from core.data.preparation import Preparation
from core.export.syntax import Lines, comment, literal, splits_of
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.project.kept_weights import kept_stages


class RegressionWriter(TaskWriter):
    libraries: ClassVar[tuple[str, ...]] = ("r2_score",)

    @property
    def _is_scaled(self) -> bool:
        return self.project.data.scaling != "none" or bool(kept_stages(self.project))

    def labels(self, column: str) -> str:
        return self.language.pick(python=f"{column}.to_numpy(float)", r=f"as.numeric({column})")

    def targets(self) -> Lines:
        if not self._is_scaled:
            return []
        language = self.language
        if kept_stages(self.project):
            mean, spread = 'kept["target_offset"]', 'kept["target_spread"]'
        else:
            mean, spread = language.pick(
                python=("y_train.mean()", "y_train.std()"),
                r=("mean(y_train)", "sqrt(mean((y_train - y_mean)^2))"),
            )
        learned = [f"y_{name}" for name in splits_of(self.project) if name != "test"]
        return [
            *comment(_("The network learns the target as a distance from its mean.")),
            language.assign("y_mean", mean),
            language.assign("y_std", spread),
            *(language.assign(name, f"({name} - y_mean) / y_std") for name in learned),
        ]

    def report_validation(self, metric: str) -> str:
        value = f"{metric} * y_std" if self._is_scaled else metric
        return self.language.report(_("Validation MAE:"), value, ".5g")

    def _predicted(self) -> str:
        """Code for the answers to the test part, in the target's own units."""
        outputs = self.language.predict("model", "x_test") + self.language.pick(python="[:, 0]", r="[, 1]")
        if not self._is_scaled:
            return outputs
        return self.language.pick(python=f"{outputs}.astype(float)", r=outputs) + " * y_std + y_mean"

    def evaluate(self) -> Lines:
        language = self.language
        r2, mae, rmse = language.pick(
            python=(
                "r2_score(y_test, predicted)",
                "mean_absolute_error(y_test, predicted)",
                "mean_squared_error(y_test, predicted) ** 0.5",
            ),
            r=(
                "1 - sum((predicted - y_test)^2) / sum((y_test - mean(y_test))^2)",
                "mean(abs(predicted - y_test))",
                "sqrt(mean((predicted - y_test)^2))",
            ),
        )
        return [
            *comment(_("The errors are in the target’s own units.")),
            language.assign("predicted", self._predicted()),
            language.report(_("Test R²:"), r2, ".4f"),
            language.report(_("Test MAE:"), mae, ".5g"),
            language.report(_("Test RMSE:"), rmse, ".5g"),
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
