"""Forecasting the next step of a series."""

from core.data.preparation import Preparation
from core.export.syntax import Lines, comment, indented, report
from core.export.tasks.regression import RegressionWriter
from core.i18n import _


class ForecastWriter(RegressionWriter):
    libraries = ()

    def evaluate(self) -> Lines:
        own_units = ".astype(float) * y_std + y_mean" if self._is_scaled else ""
        return [
            *comment(_("The errors are one step ahead, in the series’ own units.")),
            f"errors = model.predict(x_test, verbose=0)[:, 0]{own_units} - y_test",
            "last_errors = same_as_last - y_test",
            report(_("RMSE of the same as last time:"), "np.sqrt(np.mean(last_errors**2))", ".5g"),
            report(_("Test MAE:"), "np.mean(np.abs(errors))", ".5g"),
            report(_("Test RMSE:"), "np.sqrt(np.mean(errors**2))", ".5g"),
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
