"""Step 2 in the sidebar: the stack of layers."""

from functools import partial

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from core.i18n import _, ngettext, number
from core.project.checks import Mistake, mistakes
from core.project.editing import place_for
from core.project.kept_weights import keeping, kept_stages
from core.project.layers import KINDS, Layer
from core.project.project import MOST_LAYERS
from core.project.stages import stages
from core.settings import settings_of
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, button, column, configured, describe, row, scrolling, step_heading
from gui.widgets.layer_card import LAYER_MIME, Draggable, Heading, LayerCard
from gui.widgets.message import Message
from gui.widgets.restraints import set_shown
from gui.widgets.view import View

_PALETTE_LETTERS = 46


class _Stack(QWidget):
    """Holds the cards, and shows where a dragged one would land."""

    # (a kind's name or a layer's id, the place between the cards)
    dropped = Signal(str, int)

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="layers", acceptDrops=True)
        self.cards: list[LayerCard] = []
        self.input, self.mistake = Heading(_("Input")), Message("mistake", narrow=True)
        self.input.setContentsMargins(theme.px(7), 0, theme.px(9), 0)
        self.column = column(self.input, self.mistake, None, gap=3)
        self.column.setContentsMargins(theme.px(12), 0, theme.px(12), theme.px(4))
        self.setLayout(self.column)
        self._mark = configured(QFrame(self), visible=False, styleSheet=f"background: {theme.now.accent}")

    def _place(self, event: QDropEvent) -> int:
        return sum(card.y() + card.heading.height() / 2 < event.position().y() for card in self.cards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(LAYER_MIME))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        above = [self.input, *self.cards][self._place(event)].geometry()
        self._mark.setGeometry(above.left(), above.bottom() + 1, above.width(), theme.px(3))
        self._mark.show()
        self._mark.raise_()

    def dragLeaveEvent(self, event: QEvent) -> None:
        self._mark.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark.hide()
        event.accept()
        self.dropped.emit(bytes(event.mimeData().data(LAYER_MIME).data()).decode(), self._place(event))


class Builder(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.setObjectName("network-step")
        self._lab, self._document = lab, lab.document
        # The layer whose card is open, and the one last touched, under which a new layer goes.
        self._selected: int | None = None
        self._touched: int | None = None
        self._add = button(_("Add layer"), look="link", symbol="plus", name="add-layer")
        self._add.setCheckable(True)
        self._add.setShortcut(QKeySequence("Ctrl+L"))
        describe(self._add, _("Add layer"), _("Click a layer kind or drag it into the stack (Ctrl+L)"))
        self._palette = self._make_palette()
        self._add.toggled.connect(self._show_palette)
        self._stack = _Stack()
        self._stack.dropped.connect(self._drop)
        self._scroll = scrolling(column(self._stack))
        self._keep = configured(QCheckBox(), objectName="keep-weights")
        self._keep.clicked.connect(lab.document.keep_weights)
        self._totals = Line(look="small")
        self._totals.setObjectName("totals")
        top = column(row(step_heading(2, _("Network")), None, self._add), self._palette, gap=4)
        bottom = column(self._keep, self._totals, gap=2)
        top.setContentsMargins(theme.px(12), theme.px(8), theme.px(12), 0)
        bottom.setContentsMargins(theme.px(12), 0, theme.px(12), theme.px(6))
        self.setLayout(column(top, (self._scroll, 1), bottom, gap=4))
        self.follow(self._redraw, lab.document.changed)
        self.follow(
            self._offer_weights, lab.document.changed, lab.document.runs.changed, lab.training.changed
        )
        lab.document.replaced.connect(self._deselect)

    def _make_palette(self) -> QWidget:
        """Each kind goes into the first line that has room, which keeps the palette low."""
        lines: list[list[str]] = []
        for name in KINDS:
            roomy = next(
                (line for line in lines if len("    ".join([*line, name])) <= _PALETTE_LETTERS), None
            )
            if roomy is None:
                lines.append([name])
            else:
                roomy.append(name)
        palette = configured(QWidget(), objectName="palette", visible=False)
        palette.setLayout(
            column(*(row(*((self._chip(n), len(n) + 4) for n in line), gap=4) for line in lines), gap=4)
        )
        return palette

    def _chip(self, name: str) -> QWidget:
        chip = button(name, partial(self._append, name), "chip", name=f"add-{name}")
        describe(chip, name, _(KINDS[name].help))
        Draggable(chip, name)
        return chip

    def _show_palette(self, shown: bool) -> None:
        self._palette.setVisible(shown)
        if shown and not self._add.underMouse():
            self._palette.findChildren(QWidget)[0].setFocus()

    # Showing

    def _redraw(self) -> None:
        project, stack = self._document.project, self._stack
        working, found = stages(project), {each.index: each for each in reversed(mistakes(project))}
        spare = {(card.layer.id, card.layer.kind): card for card in stack.cards}
        stack.cards = [
            spare.pop(key) if (key := (layer.id, layer.kind)) in spare else self._card(layer)
            for layer in project.layers
        ]
        for card in spare.values():
            card.hide()
            stack.column.removeWidget(card)
            card.deleteLater()
        for index, (card, layer) in enumerate(zip(stack.cards, project.layers, strict=True)):
            if stack.column.indexOf(card) != 1 + index:
                stack.column.removeWidget(card)
                stack.column.insertWidget(1 + index, card)
                card.show()
            card.show_layer(
                layer,
                working[index] if index < len(working) else None,
                found.get(index),
                layer.id == self._selected,
            )
        stack.input.show_figures("", project.source.shape if min(project.source.shape) else None, 0)
        if whole := found.get(None):
            stack.mistake.say(
                "warning", whole.headline, whole.cause, [(whole.fix_label, partial(self._fix, whole))]
            )
        else:
            stack.mistake.hide()
        total, trainable = sum(s.parameters for s in working), sum(s.trainable for s in working)
        text = _("Parameters: {total} in all, {trainable} trainable")
        self._totals.setText(text.format(total=number(total), trainable=number(trainable)))
        if not project.layers:
            self._add.setChecked(True)

    def _card(self, layer: Layer) -> LayerCard:
        card = LayerCard(layer, self._fix)
        card.edited.connect(self._set)
        card.commanded.connect(self._command)
        return card

    def _offer_weights(self) -> None:
        """Of the weights that Train keeps, or could keep now that the network or the data is another."""
        project, run = self._document.project, self._document.run
        offered = project
        if not project.keeps_weights and run and not run.active and not run.can_continue(project):
            offered = keeping(project, self._document.trained_weights)
        kept = len(kept_stages(offered)) if offered.keeps_weights else 0
        text = ngettext(
            "Keep the trained weights of {count} layer", "Keep the trained weights of {count} layers", kept
        )
        self._keep.setText(text.format(count=kept))
        self._keep.setChecked(project.keeps_weights)
        set_shown(self._keep, kept > 0)

    def _select(self, id: int | None, focus: int | None = None) -> None:
        self._selected, self._touched = id, focus or id
        self._redraw()
        self._lab.layer_selected.emit(self._touched)
        if card := next((card for card in self._stack.cards if card.layer.id == self._touched), None):
            card.setFocus()
            # Its height is known only once the layout has settled.
            QTimer.singleShot(30, card, lambda: self._reveal(card))

    def _reveal(self, card: LayerCard) -> None:
        """All of it if it fits, and its top if not."""
        is_last = card in self._stack.cards[-1:] and self._stack.mistake.isVisible()
        for y in ((self._stack.mistake if is_last else card).geometry().bottom(), card.y()):
            self._scroll.ensureVisible(0, y, 0, theme.px(4))

    def _deselect(self) -> None:
        self._selected = self._touched = None

    # Editing

    def _index(self, id: int | None) -> int | None:
        return next(
            (index for index, layer in enumerate(self._document.project.layers) if layer.id == id), None
        )

    def _fix(self, mistake: Mistake) -> None:
        self._document.edit(mistake.fixed, mistake.fix_label)

    def _append(self, kind: str) -> None:
        layer = KINDS[kind]()
        self._insert(place_for(self._document.project, layer, self._index(self._touched)), layer)

    def _insert(self, place: int, layer: Layer) -> None:
        project = self._document.project
        if len(project.layers) >= MOST_LAYERS:
            self._lab.notices.tell(_("A network can have up to {most} layers.").format(most=MOST_LAYERS))
            return
        self._document.edit(project.insert(place, layer), _("Add {kind}").format(kind=layer.kind))
        self._select(None, focus=self._document.project.layers[place].id)

    def _drop(self, what: str, place: int) -> None:
        if what in KINDS:
            self._insert(place, KINDS[what]())
        elif what.isdigit() and (index := self._index(int(what))) is not None:
            self._move(index, place - (place > index))

    def _move(self, index: int, to: int) -> None:
        project = self._document.project
        if 0 <= to < len(project.layers):
            self._document.edit(
                project.move(index, to), _("Move {kind}").format(kind=project.layers[index].kind)
            )
            self._select(self._selected, focus=project.layers[index].id)

    def _set(self, id: int, name: str, value: object) -> None:
        if (index := self._index(id)) is not None:
            project = self._document.project
            label = _(settings_of(type(project.layers[index]))[name].label)
            self._document.edit(project.with_layer(index, **{name: value}), label, merge=(id, name))

    def _command(self, id: int, command: str) -> None:
        project, index = self._document.project, self._index(id)
        if index is None:
            return
        layer, ids = project.layers[index], [other.id for other in project.layers]
        match command:
            case "toggle":
                self._select(None if id == self._selected else id, focus=id)
            case "previous" | "next":
                self._select(
                    None, focus=ids[min(max(0, index + (1 if command == "next" else -1)), len(ids) - 1)]
                )
            case "up" | "down":
                self._move(index, index + (1 if command == "down" else -1))
            case "reveal":
                card = self._stack.cards[index]
                QTimer.singleShot(
                    30, card, lambda: self._scroll.ensureVisible(0, card.geometry().bottom(), 0, 4)
                )
            case "duplicate":
                self._insert(index + 1, layer)
            case "lock":
                self._document.edit(
                    project.with_layer(index, trainable=not layer.trainable), _("Lock a layer")
                )
            case "delete":
                self._document.edit(project.remove(index), _("Delete {kind}").format(kind=layer.kind))
                ids.remove(id)
                self._select(None, focus=ids[min(index, len(ids) - 1)] if ids else None)
