"""Forecasting the next step of a series."""

from core.data.preparation import Preparation
from core.export.syntax import Lines, comment, indented
from core.export.tasks.regression import RegressionWriter
from core.i18n import _


class ForecastWriter(RegressionWriter):
    libraries = ()

    def evaluate(self) -> Lines:
        language = self.language
        last_rmse, mae, rmse = language.pick(
            python=(
                "np.sqrt(np.mean(last_errors**2))",
                "np.mean(np.abs(errors))",
                "np.sqrt(np.mean(errors**2))",
            ),
            r=("sqrt(mean(last_errors^2))", "mean(abs(errors))", "sqrt(mean(errors^2))"),
        )
        return [
            *comment(_("The errors are one step ahead, in the series’ own units.")),
            language.assign("errors", f"{self._predicted()} - y_test"),
            language.assign("last_errors", "same_as_last - y_test"),
            language.report(_("RMSE of the same as last time:"), last_rmse, ".5g"),
            language.report(_("Test MAE:"), mae, ".5g"),
            language.report(_("Test RMSE:"), rmse, ".5g"),
        ]

    def network(self, preparation: Preparation) -> Lines:
        of_changes = self.project.source.meaning.of_changes
        changes = _("The model takes a window of changes from step to step, and gives the next change.")
        values = _("The model takes a window of values, and gives the next value.")
        body = [*comment(changes if of_changes else values), *super().answer(preparation)]
        return [*super().network(preparation), "", "", "def one_step(x):", *indented(body)]

    def answer(self, preparation: Preparation) -> Lines:
        meaning = self.project.source.meaning
        shape = f"window={meaning.shape[0]}, of_changes={meaning.of_changes}"
        return [f"return run_on(values, ahead, {shape}, answer=one_step)"]
