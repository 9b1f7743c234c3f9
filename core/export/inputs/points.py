"""Points on a plane: two columns, from which the code makes any hand-made inputs."""

from core.data.hand_made import HAND_MADE
from core.data.preparation import Preparation
from core.export.inputs.columns import ColumnsWriter
from core.export.syntax import Lines, comment, indented
from core.export.tasks.writer import TaskWriter
from core.i18n import _


class PointsWriter(ColumnsWriter):
    def _function(self) -> Lines:
        formulas = ", ".join(HAND_MADE[name].code for name in self.project.source.derived)
        why = _("The network gets these inputs, which are made from x1 and x2.")
        body = [*comment(why), "x1, x2 = x.T", f"return np.stack([{formulas}], axis=-1)"]
        return ["", "", "def hand_made(x):", *indented(body)]

    def load(self, path: str, task: TaskWriter) -> Lines:
        making = [*self._function(), "", "", "x = hand_made(x)"] if self.project.source.derived else []
        return [*super().load(path, task), *making]

    def predict_imports(self) -> Lines:
        return ["import numpy as np"] if self.project.source.derived else []

    def definitions(self, preparation: Preparation) -> Lines:
        return [*super().definitions(preparation), *(self._function() if preparation.derived else [])]

    def read(self) -> Lines:
        return [*super().read(), *(["x = hand_made(x)"] if self.project.source.derived else [])]
