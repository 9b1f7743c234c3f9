"""The network as one formula, with the matrices of a real batch."""

from PySide6.QtCore import Qt

from core.arrays import Array
from core.i18n import _, number
from core.inside import formula
from core.inside.formula import Product
from core.jobs.weights import Model
from core.project.activations import ACTIVATIONS
from core.project.layers import shape_text
from core.project.project import Project
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.widgets.basics import column, label, scrolling
from gui.widgets.inside import ink
from gui.widgets.inside.matrices import Matrices
from gui.widgets.message import Message

# A collapsed kernel with up to this many numbers is written out.
_MOST_WRITTEN = 6

Found = tuple[Project, list[Product], tuple[Array, Array] | None]


class MatrixPart(Part):
    takes_input = False

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "matrices", _("Matrices"))
        self._formula, self._bends = label(look="door", wrap=True), label(look="small")
        self._formula.setObjectName("inside-formula")
        for each in (self._formula, self._bends):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._matrices, self._collapse = Matrices(), Message("inside-collapse")
        self.fill(
            column(self._formula, self._bends, gap=0), self._collapse, (scrolling(column(self._matrices)), 1)
        )
        self.follow(self._ask, subject.changed)

    def suits(self, project: Project) -> bool:
        return not project.source.vocabulary

    def _ask(self) -> None:
        if not (dataset := self.subject.dataset):
            return
        training = self.lab.document.project.training
        rows = dataset.train[: 1 if training.optimizer == "Perceptron" else training.batch_size]

        def question(model: Model) -> Found:
            project, checkpoint = model.project, model.checkpoint()
            products = formula.products(project, checkpoint, dataset.inputs[rows])
            return project, products, formula.collapsed(project, checkpoint)

        self.subject.ask(self, question, self._show)

    def _show(self, found: Found) -> None:
        project, products, collapsed = found
        self._formula.setText(f"Y = {formula.formula(project)}")
        bends = ", ".join(_(ACTIVATIONS[name].label) for name in formula.hidden_activations(project))
        self._bends.setText(f"φ = {bends}")
        self._bends.setVisible(bool(bends))
        self._matrices.show_products(products)
        if collapsed:
            self._say_collapsed(*collapsed)
        else:
            self._collapse.hide()
        said = _(
            "X has one row for each sample in a batch of {size}, so one matrix product works out a whole "
            "layer for all of them. Green is positive and purple negative."
        )
        self.say(said.format(size=number(products[0].inputs.shape[0] if products else 0)))

    def _say_collapsed(self, kernel: Array, bias: Array) -> None:
        cause = _(
            "With no bend between them, the matrices multiply into one of {size}: XW + b does the same."
        )
        cause = cause.format(size=shape_text(kernel.shape))
        if kernel.size <= _MOST_WRITTEN:
            rows = "; ".join("  ".join(map(ink.short, row)) for row in kernel)
            cause += f"   W = [{rows}]   b = [{'  '.join(map(ink.short, bias))}]"
        self._collapse.say("info", _("These linear layers collapse into one."), cause)
