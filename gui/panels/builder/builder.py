"""Step 2 in the sidebar: the stack of layers. It also makes the edits that the overview asks for."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox

from core.i18n import _, ngettext, number
from core.project.checks import Mistake, mistakes
from core.project.editing import place_for
from core.project.kept_weights import keeping, kept_stages
from core.project.layers import KINDS, Layer
from core.project.project import MOST_LAYERS
from core.project.stages import stages
from core.settings import settings_of
from gui.files.dialogs import Dialogs
from gui.panels.builder.overview import Overview
from gui.panels.builder.starting_point import StartingPoint
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import (
    Line,
    button,
    column,
    configured,
    describe,
    icon_button,
    row,
    scrolling,
    step_heading,
)
from gui.widgets.diagram.nodes import Node, nodes_of
from gui.widgets.dragging import DropTarget
from gui.widgets.layer_card import Heading, LayerCard
from gui.widgets.message import Message
from gui.widgets.restraints import set_shown
from gui.widgets.view import View

# More than fill the sidebar. Each takes a moment to build, so the rest follow once the window has had a turn.
_NEW_CARDS_AT_ONCE = 8


class _Stack(DropTarget):
    """Holds the cards."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="layers")
        self.cards: list[LayerCard] = []
        self.input, self.mistake = Heading(), Message("mistake", narrow=True)
        self.input.setContentsMargins(theme.px(7), 0, theme.px(9), 0)
        self.column = column(self.input, self.mistake, None, gap=3)
        self.column.setContentsMargins(theme.px(12), 0, theme.px(12), theme.px(4))
        self.setLayout(self.column)

    def gap_at(self, point: QPoint) -> tuple[int, QRect]:
        place = sum(card.y() + card.heading.height() / 2 < point.y() for card in self.cards)
        above = [self.input, *self.cards][place].geometry()
        return place, QRect(above.left(), above.bottom() + 1, above.width(), theme.px(3))


class Builder(View):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__()
        self.setObjectName("network-step")
        self._lab, self._document, self._building = lab, lab.document, lab.building
        # The workspace gives it its place, beside the sidebar.
        self.overview = Overview(lab)
        self.overview.kinds.chosen.connect(self._append)
        self.overview.diagram.dropped.connect(self._drop)
        self.overview.diagram.clicked.connect(self._open)
        self._enlarge = icon_button("expand", _("Show the whole network"), self._toggle_room, "show-network")
        self._enlarge.setCheckable(True)
        self._add = button(_("Add layer"), look="link", symbol="plus", name="add-layer")
        self._add.setCheckable(True)
        self._add.setShortcut(QKeySequence("Ctrl+L"))
        describe(self._add, _("Add layer"), _("Click a layer kind or drag it into the stack (Ctrl+L)"))
        self._add.clicked.connect(self._show_palette)
        self._stack = _Stack()
        self._stack.dropped.connect(self._drop)
        self._starting_point = StartingPoint(lab, dialogs)
        self._stack.column.insertWidget(self._stack.column.count() - 1, self._starting_point)
        self._more_cards = QTimer(self, singleShot=True, interval=1)
        self._more_cards.timeout.connect(self._add_more_cards)
        self._scroll = scrolling(column(self._stack))
        self._keep = configured(QCheckBox(), objectName="keep-weights")
        self._keep.clicked.connect(lab.document.keep_weights)
        self._totals = Line(look="small")
        self._totals.setObjectName("totals")
        top = row(step_heading(2, _("Network")), None, self._add, self._enlarge, gap=2)
        bottom = column(self._keep, self._totals, gap=2)
        top.setContentsMargins(theme.px(12), theme.px(8), theme.px(12), 0)
        bottom.setContentsMargins(theme.px(12), 0, theme.px(12), theme.px(6))
        self.setLayout(column(top, (self._scroll, 1), bottom, gap=4))
        self.follow(self._redraw, lab.document.changed, lab.building.changed)
        self.follow(
            self._offer_weights, lab.document.changed, lab.document.runs.changed, lab.training.changed
        )
        self.installEventFilter(self)
        self._add.installEventFilter(self)

    # The room

    def _toggle_room(self) -> None:
        if self._building.has_room:
            self._building.end()
        else:
            self._building.begin()

    def _show_palette(self, shown: bool) -> None:
        self._building.show_palette(shown)
        if shown and not self._add.underMouse():
            self.overview.kinds.focus_first()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """What a lesson hides or locks here must not stay open in the overview."""
        if event.type() in (QEvent.Type.EnabledChange, QEvent.Type.HideToParent, QEvent.Type.ShowToParent):
            can_edit = self.isEnabled() and not self.isHidden()
            self.overview.allow(can_edit, can_edit and self._add.isEnabled() and not self._add.isHidden())
        return False

    # Showing

    def _redraw(self) -> None:
        project, stack = self._document.project, self._stack
        found = mistakes(project)
        working, nodes = stages(project), nodes_of(project, found)
        self._stack_cards(project.layers)
        for card, node in zip(stack.cards, nodes[1:], strict=False):
            card.show_layer(node, card.layer.id == self._building.opened)
            card.mark(self._building.has_room and card.layer.id == self._building.selected)
        stack.input.show_node(nodes[0])
        if whole := next((mistake for mistake in found if mistake.index is None), None):
            stack.mistake.say(
                "warning", whole.headline, whole.cause, [(whole.fix_label, partial(self._fix, whole))]
            )
        else:
            stack.mistake.hide()
        self._starting_point.redraw()
        total, trainable = sum(node.parameters for node in nodes), sum(s.trainable for s in working)
        text = _("Parameters: {total} in all, {trainable} trainable")
        self._totals.setText(text.format(total=number(total), trainable=number(trainable)))
        self._add.setChecked(self._building.shows_palette)
        self._enlarge.setChecked(self._building.has_room)

    def _stack_cards(self, layers: Sequence[Layer]) -> None:
        stack = self._stack
        spare = {card.layer.id: card for card in stack.cards}
        lacking = [index for index, layer in enumerate(layers) if layer.id not in spare]
        if len(lacking) > _NEW_CARDS_AT_ONCE:
            layers = layers[: lacking[_NEW_CARDS_AT_ONCE]]
            self._more_cards.start()
        stack.cards = [spare.pop(layer.id) if layer.id in spare else self._card(layer) for layer in layers]
        for card in spare.values():
            card.hide()
            stack.column.removeWidget(card)
            card.deleteLater()
        for place, card in enumerate(stack.cards, 1):
            if stack.column.indexOf(card) != place:
                stack.column.removeWidget(card)
                stack.column.insertWidget(place, card)
                card.show()

    def _add_more_cards(self) -> None:
        self._redraw()
        self._reveal_soon()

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

    def _open(self, node: Node) -> None:
        if node.layer:
            self._select(node.layer.id, opened=node.layer.id)
        elif node.mistake:
            self._fix(node.mistake)

    def _select(self, id: int | None, opened: int | None = None) -> None:
        self._building.select(id, opened)
        self._lab.layer_selected.emit(id)
        if card := self._selected_card():
            card.setFocus()
        self._reveal_soon()

    def came_into_view(self) -> None:
        self._reveal_soon()

    def _selected_card(self) -> LayerCard | None:
        return next((card for card in self._stack.cards if card.layer.id == self._building.selected), None)

    def _reveal_soon(self) -> None:
        """A card's height is known only once the layout has settled."""
        QTimer.singleShot(30, self, self._reveal)

    def _reveal(self) -> None:
        """All of the selected card if it fits, and its top if not."""
        if not (card := self._selected_card()):
            return
        is_last = card in self._stack.cards[-1:] and self._stack.mistake.isVisible()
        for y in ((self._stack.mistake if is_last else card).geometry().bottom(), card.y()):
            self._scroll.ensureVisible(0, y, 0, theme.px(4))

    # Editing

    def _index(self, id: int | None) -> int | None:
        return next(
            (index for index, layer in enumerate(self._document.project.layers) if layer.id == id), None
        )

    def _fix(self, mistake: Mistake) -> None:
        self._document.edit(mistake.fixed, mistake.fix_label)

    def _append(self, kind: str) -> None:
        layer = KINDS[kind]()
        self._insert(place_for(self._document.project, layer, self._index(self._building.selected)), layer)

    def _insert(self, place: int, layer: Layer) -> None:
        project = self._document.project
        if len(project.layers) >= MOST_LAYERS:
            self._lab.notices.tell(_("A network can have up to {most} layers.").format(most=MOST_LAYERS))
            return
        self._document.edit(project.insert(place, layer), _("Add {kind}").format(kind=layer.kind))
        self._select(self._document.project.layers[place].id)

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
            self._select(project.layers[index].id, self._building.opened)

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
                self._select(id, opened=None if id == self._building.opened else id)
            case "previous" | "next":
                neighbour = index + (1 if command == "next" else -1)
                self._select(ids[min(max(0, neighbour), len(ids) - 1)])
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
                self._select(ids[min(index, len(ids) - 1)] if ids else None)
                if not ids:
                    self._building.show_palette(True)
