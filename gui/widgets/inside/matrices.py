"""Each layer's matrix product, as pictures of the real matrices with their sizes."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent

from core.i18n import _
from core.inside.formula import Matrix, Product
from core.project.activations import ACTIVATIONS
from core.project.layers import shape_text
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.inside.spots import Canvas
from gui.widgets.inside.terms import cells

_LOWEST_ROW, _TALLEST_ROW, _CAPTION = 74, 190, 22
# A matrix with sides up to this long is drawn cell by cell, in case its numbers fit.
_LEGIBLE_SIDE = 8


def sizes(product: Product) -> str:
    """Such as 100×784 · 784×256 → 100×256."""
    given, kernel, made = (
        shape_text(each.shape) for each in (product.inputs, product.kernel, product.result)
    )
    return f"{given} {product.sign} {kernel} → {made}"


class Matrices(Canvas):
    def __init__(self) -> None:
        super().__init__("inside-products", _("The matrices of each layer"), interactive=False)
        self._products: Sequence[Product] = ()

    def show_products(self, products: Sequence[Product]) -> None:
        self._products = products
        self.setMinimumHeight(theme.px(_LOWEST_ROW) * len(products))
        self.setAccessibleDescription("\n".join(map(sizes, products)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch = min(theme.px(_TALLEST_ROW), self.height() / max(1, len(self._products)))
        top = (self.height() - pitch * len(self._products)) / 2
        with paint.painting(self) as painter:
            for index, product in enumerate(self._products):
                line = QRectF(0, top + index * pitch, self.width(), pitch).adjusted(0, 4, 0, -4)
                if line.intersects(QRectF(event.rect())):
                    self._paint_product(painter, line, product)

    def _paint_product(self, painter: QPainter, line: QRectF, product: Product) -> None:
        cell = cells(line, (5, 0.6, 5, 0.6, 3.4, 2.2, 5))
        matrices = (product.inputs, product.kernel, product.bias, product.result)
        for box, matrix in zip(cell[::2], matrices, strict=True):
            if matrix:
                self._paint_matrix(painter, box, matrix)
        for box, sign in zip(cell[1::2], (product.sign, "+" if product.bias else "", "→"), strict=True):
            paint.write(painter, box.adjusted(-8, 0, 8, -theme.px(_CAPTION)), sign, size=20, bold=True)
        above = cell[5].adjusted(-12, 0, 12, -theme.px(_CAPTION + 32))
        paint.write(
            painter, above, _(ACTIVATIONS[product.activation].label), colour=theme.now.accent, bold=True
        )

    def _paint_matrix(self, painter: QPainter, cell: QRectF, matrix: Matrix) -> None:
        room = cell.adjusted(6, 0, -6, -theme.px(_CAPTION))
        rows, columns = matrix.excerpt.shape
        # Sides grow with the logarithm of the size, so that 784 and 10 both show.
        wide, high = (min(1, 0.1 + math.log2(side) / 7) for side in (columns, rows))
        box = QRectF(0, 0, room.width() * wide, room.height() * high)
        if max(rows, columns) <= _LEGIBLE_SIDE:
            box = QRectF(
                0, 0, min(room.width(), columns * theme.px(42)), min(room.height(), rows * theme.px(26))
            )
        box.moveCenter(room.center())
        if max(rows, columns) <= _LEGIBLE_SIDE:
            ink.draw_grid(painter, box, matrix.excerpt)
        else:
            ink.draw_tile(painter, box, ink.heat(matrix.excerpt, ink.reach(matrix.excerpt) * 0.6))
        under = QRectF(cell.left() - 10, box.bottom() + 2, cell.width() + 20, theme.px(_CAPTION - 4))
        paint.write(painter, under, f"{matrix.name}   {shape_text(matrix.shape)}", bold=True)
