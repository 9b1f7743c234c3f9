"""The two ways to open one neuron: as a sum, or as a window that slides over a picture."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from core.i18n import _, number
from core.inside.look import Look
from core.inside.neuron import Softmax, sum_of
from core.inside.windows import KernelWindow, receptive_field, window_of
from core.project.activations import ACTIVATIONS
from gui.style import theme
from gui.widgets.basics import Choice, column, row, scrolling
from gui.widgets.inside import ink, units
from gui.widgets.inside.bend import Bend, Faces
from gui.widgets.inside.sliding import Sliding, SlidingScene
from gui.widgets.inside.terms import SoftmaxTable, Terms


def output_names(look: Look, depth: int) -> list[str]:
    return look.source.class_names if depth == look.last else []


class Neuron(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.terms, self.softmax = Terms(), SoftmaxTable("inside-neuron-softmax")
        self._bend, self._faces = Bend(), Faces()
        area = scrolling(column(self.terms))
        self.terms.moved.connect(lambda y: area.ensureVisible(0, round(y), 0, theme.px(40)))
        beside = column((self._faces, 2), (self._bend, 3), (self.softmax, 5))
        self.setLayout(row((area, 3), (beside, 2), gap=16))

    def show_unit(self, look: Look, depth: int, unit: int, editable: bool) -> str:
        """Returns the sentence to go under it."""
        self.terms.editable = editable
        self.terms.show_sum(sum_of(look, depth, unit), look.source.input_names if depth == 1 else ())
        activation, total, output = look.activation(depth), look.sums[depth][unit], look.outputs[depth][unit]
        self._bend.setVisible(activation != "softmax")
        self.softmax.setVisible(activation == "softmax")
        if activation == "softmax":
            self.softmax.show_scores(depth, Softmax(look.sums[depth]), output_names(look, depth), unit)
        else:
            self._bend.show_point(activation, float(total), float(output))
        self._faces.show_faces(_faces(look, depth, unit), smooth=look.maps is not None)
        said = _("The terms add up to {sum}, and {activation} turns that into {output}.").format(
            sum=ink.short(total), activation=_(ACTIVATIONS[activation].label), output=ink.short(output)
        )
        if depth == look.last and not look.source.classes:
            said += " " + _("Scaled back to the target’s own units, that is {value}.").format(
                value=ink.short(look.answer[0])
            )
        if editable:
            said += " " + _(
                "Drag a weight or the bias sideways, or use the arrow keys, and watch the answer move."
            )
        return said


def _faces(look: Look, depth: int, unit: int) -> list[tuple[str, QImage]]:
    face, pictures = units.face(look, depth, unit), look.weight_pictures(depth)
    if face is None:
        return []
    if pictures is None:
        return [(_("Its output over the plane"), face)]
    products = (look.outputs[0] * pictures[..., unit]).sum(axis=-1)
    return [
        (_("input"), ink.photo(look.outputs[0])),
        (_("weights"), face),
        (_("products"), ink.heat(products)),
    ]


class Pixel(QWidget):
    """One map, and how the pixel under the mouse came about."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._sliding = Sliding("inside-window")
        self.channels = Choice(_("Which map of the layer before is written out")).fitted()
        self.channels.setObjectName("inside-channel")
        self.channels.activated.connect(self.moved)
        self._sliding.pointed.connect(self._point)
        self.setFocusProxy(self._sliding)
        self.setLayout(column(self._sliding))
        self._pixel: tuple[int, int] | None = None

    def forget(self) -> None:
        self._pixel = None
        self.channels.clear()

    def _point(self, row: int, column: int) -> None:
        self._pixel = row, column
        self.moved.emit()

    def show_unit(self, look: Look, depth: int, unit: int) -> str:
        """Returns its arithmetic. Until one is pointed at, the brightest pixel is shown."""
        result, before = look.outputs[depth][..., unit], look.outputs[depth - 1]
        row, column = self._pixel or divmod(int(np.nan_to_num(result).argmax()), result.shape[1])
        mixes = look.kernel(depth) is not None and before.shape[-1] > 1
        if mixes and not self.channels.count():
            maps = [(i, _("From map {number}").format(number=i + 1)) for i in range(before.shape[-1])]
            self.channels.offer([(None, _("From the strongest map")), *maps])
        window = window_of(look, depth, unit, row, column, self.channels.currentData())
        field = receptive_field(look, depth, row, column)
        source = _("Input") if depth == 1 and before.shape[-1] == 1 else _("From map {number}")
        self._sliding.show_scene(
            SlidingScene(
                source.format(number=number(window.channel + 1)),
                before[..., window.channel],
                look.project.layers[depth - 1].slide,
                units.unit_title(look, depth, unit),
                result,
                (row, column),
                window,
                (ink.photo(look.outputs[0]), field) if field and depth > 1 else None,
            )
        )
        return _written_out(window, look.activation(depth), float(result[row, column]))


def _written_out(window: KernelWindow, activation: str, output: float) -> str:
    if window.kernel is None:
        return _("Max pooling keeps the largest number in the window: {value}.").format(
            value=ink.short(output)
        )
    terms = [_("products {sum}").format(sum=ink.short(window.own))]
    if window.others is not None:
        terms.append(_("other maps {sum}").format(sum=ink.short(window.others)))
    if window.bias is not None:
        terms.append(_("bias {value}").format(value=ink.short(window.bias)))
    said = f"{'  +  '.join(terms)}  =  {ink.short(window.total)}"
    if activation == "linear":
        return said
    return f"{said}   →   {_(ACTIVATIONS[activation].label)}   →   {ink.short(output)}"
