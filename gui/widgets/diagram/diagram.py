"""The whole network at once. It takes the mouse; the keyboard reaches the same layers through their cards."""

from PySide6.QtCore import QEvent, QPoint, QRect, QSizeF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QMouseEvent, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QToolTip

from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import configured, tooltip
from gui.widgets.diagram.drawing import draw_network
from gui.widgets.diagram.layout import Cell, lay_out
from gui.widgets.diagram.nodes import Node
from gui.widgets.dragging import Draggable, DropTarget, Grip


class Diagram(DropTarget):
    # The node of a layer, or of the output layer that is missing.
    clicked = Signal(Node)
    rescaled = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="diagram", accessibleName=_("The whole network"), mouseTracking=True)
        self.setMinimumHeight(theme.px(120))
        self._nodes = [Node(_("Input"))]
        self._sample: QImage | None = None
        self._selected: int | None = None
        self._hovered: Cell | None = None
        self._lay_out()
        Draggable(self, self._grip)

    def show_network(self, nodes: list[Node], sample: QImage | None, selected: int | None) -> None:
        """`sample` goes on the front of the input, and `selected` is a layer's id."""
        self._sample, self._selected = sample, selected
        if nodes != self._nodes:
            self._nodes = nodes
            self._lay_out()
        self.update()

    def _lay_out(self) -> None:
        self.drawn = lay_out(self._nodes, QSizeF(self.size()))
        self._hovered = None
        self.rescaled.emit()

    def box_of(self, cell: Cell) -> QRect:
        return QTransform.fromScale(self.drawn.zoom, self.drawn.zoom).mapRect(cell.box).toRect()

    def _cell_at(self, point: QPoint) -> Cell | None:
        """Of those that answer a click, which the input does not."""
        return next((cell for cell in self.drawn.cells[1:] if self.box_of(cell).contains(point)), None)

    def _grip(self, point: QPoint) -> Grip | None:
        cell = self._cell_at(point)
        return (str(cell.node.layer.id), self.box_of(cell)) if cell and cell.node.layer else None

    def gap_at(self, point: QPoint) -> tuple[int, QRect]:
        # A gap at the end of a line is also at the start of the next.
        first, *others = self.drawn.cells
        gaps = [(0, self._edge(first, is_right=True))]
        for index, cell in enumerate(cell for cell in others if cell.node.layer):
            gaps += [(index, self._edge(cell, is_right=False)), (index + 1, self._edge(cell, is_right=True))]

        def distance(gap: tuple[int, QRect]) -> tuple[int, int]:
            away = gap[1].center() - point
            return abs(away.y()), abs(away.x())

        return min(gaps, key=distance)

    def _edge(self, cell: Cell, is_right: bool) -> QRect:
        box = self.box_of(cell)
        return QRect((box.right() if is_right else box.left()) - 1, box.top(), theme.px(3), box.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            draw_network(painter, self.drawn, self._sample, self._selected, self._hovered)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (cell := self._cell_at(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(cell.node.description), self, self.box_of(cell))
            return True
        return super().event(event)

    def _hover(self, cell: Cell | None) -> None:
        if cell is not self._hovered:
            self._hovered = cell
            self.setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._cell_at(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            cell := self._cell_at(event.position().toPoint())
        ):
            self.clicked.emit(cell.node)
