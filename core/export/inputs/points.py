"""Points on a plane: two columns, from which the code makes any hand-made inputs."""

from core.data.hand_made import HAND_MADE
from core.data.preparation import Preparation
from core.export.inputs.columns import ColumnsWriter
from core.export.syntax import Lines, comment
from core.export.tasks.writer import TaskWriter
from core.i18n import _


class PointsWriter(ColumnsWriter):
    def _function(self) -> Lines:
        language, names = self.language, self.project.source.derived
        why = _("The network gets these inputs, which are made from x1 and x2.")
        # An input's name is its formula as R writes it.
        formulas = ", ".join(language.pick(python=HAND_MADE[name].code, r=name) for name in names)
        body, result = language.pick(
            python=(["x1, x2 = x.T"], f"np.stack([{formulas}], axis=-1)"),
            r=(["x1 <- x[, 1]", "x2 <- x[, 2]"], f"cbind({formulas.replace('*', ' * ')})"),
        )
        return [*language.gap, *language.function("hand_made", "x", [*comment(why), *body], result)]

    def load(self, path: str, task: TaskWriter) -> Lines:
        lines = super().load(path, task)
        if self.project.source.derived:
            lines += [*self._function(), *self.language.gap, self.language.assign("x", "hand_made(x)")]
        return lines

    def predict_imports(self) -> Lines:
        return ["import numpy as np"] if self.project.source.derived else []

    def definitions(self, preparation: Preparation) -> Lines:
        return [*super().definitions(preparation), *(self._function() if preparation.derived else [])]

    def read(self) -> Lines:
        return [*super().read(), *(["x = hand_made(x)"] if self.project.source.derived else [])]
