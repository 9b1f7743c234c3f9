"""The photos of one class in a row that scrolls, from which several can be chosen."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from core.data.images.collection import PhotoBatch, PhotoClass
from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import configured

_TILE, _GAP, _UNDER = 48, 3, 6
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _PhotoList(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.places: list[tuple[PhotoBatch, int]] = []
        self.takes: list[PhotoBatch] = []

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.places)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        batch, row = self.places[index.row()]
        if batch.is_take:
            return _("Take {take}, frame {frame}").format(take=self.takes.index(batch) + 1, frame=row + 1)
        return _("Photo {number}").format(number=index.row() + 1)


class _PhotoPainter(QStyledItemDelegate):
    def __init__(self, photos: _PhotoList) -> None:
        super().__init__(photos)
        self._photos = photos

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(theme.px(_TILE + _GAP), theme.px(_TILE + _UNDER))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        batch, row = self._photos.places[index.row()]
        box = QRectF(option.rect.left(), option.rect.top(), theme.px(_TILE), theme.px(_TILE))
        paint.draw_picture(painter, box, paint.image_of(batch.pixels[row]))
        if batch.is_take:
            # One line runs under the frames of a take.
            width = box.width() * 0.7 if row == len(batch.pixels) - 1 else option.rect.width()
            line = QRectF(box.left(), box.bottom() + theme.px(2), width, theme.px(2))
            paint.fill(painter, line, theme.now.muted, 0)
        if option.state & QStyle.StateFlag.State_Selected:
            paint.fill(painter, box, theme.faded(theme.now.accent, 0.35), 0)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            paint.outline(painter, box.adjusted(1, 1, -1, -1), theme.now.accent, theme.stroke(2), 0)


class PhotoStrip(QListView):
    delete_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="class-photos", accessibleName=_("Photos"), uniformItemSizes=True)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(theme.px(_TILE + _UNDER + 12))
        self.viewport().setAutoFillBackground(False)
        self._photos = _PhotoList(self)
        self.setModel(self._photos)
        self.setItemDelegate(_PhotoPainter(self._photos))

    def show_class(self, shown: PhotoClass) -> None:
        before, scrolled = len(self._photos.places), self.horizontalScrollBar().value()
        self._photos.beginResetModel()
        self._photos.places, self._photos.takes = shown.places, shown.takes
        self._photos.endResetModel()
        if 0 < before < shown.size:
            self.scrollTo(self._photos.index(before), QListView.ScrollHint.PositionAtCenter)
        else:
            self.doItemsLayout()
            self.horizontalScrollBar().setValue(scrolled)

    @property
    def chosen(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    @property
    def chosen_takes(self) -> list[int]:
        """Every frame of the takes that have a chosen one."""
        places = self._photos.places
        takes = {places[each][0] for each in self.chosen if places[each][0].is_take}
        return [place for place, (batch, _row) in enumerate(places) if batch in takes]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_wanted.emit()
        else:
            super().keyPressEvent(event)
